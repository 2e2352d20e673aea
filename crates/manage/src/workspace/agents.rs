//! Forwards to [`crate::agents::Agents`] and [`footbridge_identity::Permissions`].

use footbridge_domain::{Actor, AgentRecord, User};
use footbridge_identity::UsableApp;

use super::Workspace;
use crate::Error;

impl Workspace {
    pub async fn agent(&self, name: &str) -> Result<AgentRecord, Error> {
        Ok(self.agents().get(&Actor::Operator, name).await?)
    }

    pub async fn usable_agent(
        &self,
        name: &str,
        user: &User,
    ) -> Result<(AgentRecord, Vec<UsableApp>), Error> {
        let agent = self.permissions().usable_agent(user, name).await?;
        Ok((agent.record, agent.apps))
    }
}
