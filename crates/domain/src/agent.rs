//! Agents: named sets of apps.

use footbridge_actions::AgentApp;
use serde::{Deserialize, Serialize};

use crate::{Role, Target, User};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Agent {
    pub instructions: String,
    pub model: Option<String>,
    pub is_service: bool,
    pub apps: Vec<AgentApp>,
}

#[derive(Debug, Clone)]
pub struct AgentRecord {
    pub id: String,
    pub name: String,
    pub revision: i64,
    pub agent: Agent,
}

impl AgentRecord {
    /// What follows `/mcp/` in its address.
    pub fn path(&self) -> String {
        format!("agents/{}", self.name)
    }

    pub fn target(&self) -> Target {
        Target::Agent(self.name.clone())
    }

    /// Whom a service agent acts as.
    pub fn account(&self) -> Option<User> {
        self.agent.is_service.then(|| User {
            id: self.id.clone(),
            name: self.name.clone(),
            role: Role::Service,
        })
    }
}
