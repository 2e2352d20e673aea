//! Why an edit cannot be made.

use footbridge_error::{Cause, ErrorKind, Remedy, did_you_mean};

use crate::reach::MAX_LISTED;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("there is no action {name:.80}{}", did_you_mean(nearest.as_deref()))]
pub struct NoSuchAction {
    pub name: String,
    /// The action whose name was most likely meant.
    pub nearest: Option<String>,
}

impl Cause for NoSuchAction {
    fn kind(&self) -> ErrorKind {
        ErrorKind::NotFound
    }
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum EditError {
    #[error(transparent)]
    NoSuchAction(#[from] NoSuchAction),
    #[error("no action matches {pattern:.200}")]
    NoMatch { pattern: String },
    #[error("a name, a description or a phrase is for one action, and {count} were chosen")]
    WordingOfSeveral { count: usize },
    #[error(
        "{action} cannot be listed, since {MAX_LISTED} actions are. Unlist another first, or set \
         the app's tools to list every action"
    )]
    ListIsFull { action: String },
    #[error("{action}: {cause}")]
    NoSuchPreview { action: String, cause: NoSuchAction },
    #[error("{action}: the answer of {read} has no field {field:.80}. It has: {fields:.600}")]
    NoSuchPreviewField {
        action: String,
        read: String,
        field: String,
        fields: String,
    },
    #[error("{action}: it has no input {input:.80}. Its inputs are: {inputs}")]
    NoSuchInput {
        action: String,
        input: String,
        inputs: String,
    },
    #[error("{action}: it has no input {input:.80}, nor any other")]
    NoInputs { action: String, input: String },
    #[error("{action} comes from the source, so it can be switched off but not removed")]
    NotRemovable { action: String },
    #[error("{field} is not hidden for the whole app")]
    NotHiddenEverywhere { field: String },
}

impl Cause for EditError {
    fn remedy(&self) -> Option<Remedy> {
        match self {
            Self::NotHiddenEverywhere { .. } => Some(Remedy::ShowInAction),
            _ => None,
        }
    }
}
