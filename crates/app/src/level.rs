//! How careful to be with an action, and what the owner lets agents do at each level.

use std::fmt;

use serde::{Deserialize, Serialize};

/// From the least careful to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    Read,
    Write,
    Confirm,
    Delete,
}

impl Level {
    pub const ALL: [Self; 4] = [Self::Read, Self::Write, Self::Confirm, Self::Delete];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Write => "write",
            Self::Confirm => "confirm",
            Self::Delete => "delete",
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    Allow,
    #[default]
    Ask,
    Block,
}

impl fmt::Display for Decision {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Allow => "allow",
            Self::Ask => "ask",
            Self::Block => "block",
        })
    }
}

/// The choices for the levels that can never run unasked.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Guarded {
    Ask,
    Block,
}

impl Guarded {
    fn decision(self) -> Decision {
        match self {
            Self::Ask => Decision::Ask,
            Self::Block => Decision::Block,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Policy {
    pub write: Decision,
    pub confirm: Guarded,
    pub delete: Guarded,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            write: Decision::Ask,
            confirm: Guarded::Ask,
            delete: Guarded::Block,
        }
    }
}

impl Policy {
    /// The loosest there is, which tightens nothing.
    pub const OPEN: Self = Self {
        write: Decision::Allow,
        confirm: Guarded::Ask,
        delete: Guarded::Ask,
    };

    pub fn decide(self, level: Level) -> Decision {
        match level {
            Level::Read => Decision::Allow,
            Level::Write => self.write,
            Level::Confirm => self.confirm.decision(),
            Level::Delete => self.delete.decision(),
        }
    }
}
