//! What an MCP address leads to.

use std::fmt;

use serde::{Deserialize, Serialize};

const AGENT_PREFIX: &str = "agents/";

/// An app or an agent, by its name. As text it is what follows `/mcp/` in its address, such as
/// `notes` or `agents/support`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum Target {
    App(String),
    Agent(String),
}

impl Target {
    pub fn name(&self) -> &str {
        match self {
            Self::App(name) | Self::Agent(name) => name,
        }
    }
}

impl From<&str> for Target {
    fn from(path: &str) -> Self {
        match path.strip_prefix(AGENT_PREFIX) {
            Some(name) => Self::Agent(name.to_owned()),
            None => Self::App(path.to_owned()),
        }
    }
}

impl From<String> for Target {
    fn from(path: String) -> Self {
        path.as_str().into()
    }
}

impl From<Target> for String {
    fn from(target: Target) -> Self {
        target.to_string()
    }
}

impl fmt::Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::App(name) => formatter.pad(name),
            Self::Agent(name) => formatter.pad(&format!("{AGENT_PREFIX}{name}")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_is_written_as_it_is_read() {
        assert_eq!(
            Target::from("agents/support"),
            Target::Agent("support".into())
        );
        for path in ["notes", "agents", "agents/support"] {
            assert_eq!(Target::from(path).to_string(), path);
        }
    }
}
