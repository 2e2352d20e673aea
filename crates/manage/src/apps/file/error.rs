//! Why an app's file could not be read or written.

use footbridge_error::{Cause, Remedy};
use footbridge_import::ImportError;

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("cannot read {source_name}: {}", about_it(.cause))]
    Unreadable {
        source_name: String,
        cause: ImportError,
    },
    #[error("{source_name}, line {line}: {problem}")]
    Wrong {
        source_name: String,
        line: usize,
        problem: Problem,
    },
    #[error("the app cannot be written as a file: {cause}")]
    Unwritable { cause: String },
}

/// What is wrong at one place in a file.
#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error("this is not an exported app: it has no footbridge field")]
    NotAnExport,
    #[error(
        "the file has format {found}, and this Footbridge reads up to {known}. Upgrade Footbridge"
    )]
    UnknownFormat { found: u64, known: u64 },
    #[error(transparent)]
    Name(#[from] crate::apps::name::NameError),
    #[error("the file needs a list of actions, which may be []")]
    NoActions,
    #[error("an action needs an operation, with a method and a path")]
    NoOperation,
    #[error("{key}: {expected}")]
    WrongValue { key: String, expected: String },
    #[error("{flaw}")]
    Schema { flaw: String },
    #[error(transparent)]
    InvalidApp(#[from] footbridge_app::ValidationError),
}

/// The importer's messages are about "the source", which an app's file is not.
fn about_it(cause: &ImportError) -> String {
    cause.to_string().replacen("the source", "it", 1)
}

impl Cause for FileError {
    fn remedy(&self) -> Option<Remedy> {
        match self {
            Self::Wrong {
                problem: Problem::NotAnExport,
                ..
            } => Some(Remedy::ImportInstead),
            _ => None,
        }
    }
}
