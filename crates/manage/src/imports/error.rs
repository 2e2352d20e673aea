//! Why an import could not be saved.

use footbridge_error::{Cause, ErrorKind, Remedy};

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ImportsError {
    #[error("the app {name} exists already")]
    Exists { name: String, lost_edits: usize },
    #[error("the app {name} exists already")]
    RestoredAppExists { name: String },
    #[error("the short name {name} is taken")]
    NameTaken { name: String },
    #[error("this import was saved already, or has expired")]
    NoSuchStagedImport,
}

impl Cause for ImportsError {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::NoSuchStagedImport => ErrorKind::NotFound,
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
