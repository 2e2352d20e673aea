//! Why something could not be done with an app.

use footbridge_error::{Cause, ErrorKind, did_you_mean};

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum AppError {
    #[error("there is no app {name:.80}{}", did_you_mean(.nearest.as_deref()))]
    NoSuchApp {
        name: String,
        nearest: Option<String>,
    },
    #[error(
        "the app cannot be deleted while agents use it. First take it out of: {}",
        .agents.join(", ")
    )]
    UsedByAgents { agents: Vec<String> },
}

impl Cause for AppError {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::NoSuchApp { .. } => ErrorKind::NotFound,
            _ => ErrorKind::Invalid,
        }
    }
}
