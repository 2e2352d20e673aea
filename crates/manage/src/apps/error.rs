//! Why something could not be done with an app.

use footbridge_error::{Cause, ErrorKind};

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

fn did_you_mean(nearest: Option<&str>) -> String {
    match nearest {
        Some(name) => format!(". Did you mean {name}?"),
        None => String::new(),
    }
}

impl Cause for AppError {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::NoSuchApp { .. } => ErrorKind::NotFound,
            _ => ErrorKind::Invalid,
        }
    }
}
