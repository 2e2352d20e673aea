//! Why something could not be done with an app.

use footbridge_error::{Cause, ErrorKind};

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum AppError {
    #[error("there is no app {name:.80}{}", did_you_mean(.nearest.as_deref()))]
    NoSuchApp {
        name: String,
        nearest: Option<String>,
    },
    #[error(transparent)]
    InvalidDraft(#[from] footbridge_actions::Mistake),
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
