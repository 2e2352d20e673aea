//! Why something could not be done with an app.

use footbridge_error::{Cause, ErrorKind, Remedy};

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum AppError {
    #[error("there is no app {name:.80}{}", did_you_mean(.nearest.as_deref()))]
    NoSuchApp {
        name: String,
        nearest: Option<String>,
    },
    #[error("the app {name} exists already")]
    Exists { name: String, lost_edits: usize },
    #[error("the app {name} exists already")]
    RestoredAppExists { name: String },
    #[error("the short name {name} is taken")]
    NameTaken { name: String },
    #[error("this import was saved already, or has expired")]
    NoSuchStagedImport,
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
            Self::NoSuchApp { .. } | Self::NoSuchStagedImport => ErrorKind::NotFound,
            _ => ErrorKind::Invalid,
        }
    }

    fn remedy(&self) -> Option<Remedy> {
        match self {
            Self::Exists { lost_edits, .. } => Some(Remedy::ReplaceDraft {
                lost_edits: *lost_edits,
            }),
            Self::RestoredAppExists { .. } => Some(Remedy::RestoreOverDraft),
            _ => None,
        }
    }
}
