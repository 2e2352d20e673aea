//! What the owner and the front end add to a source.

use footbridge_error::{Remedy, for_operator};

/// What some formats need besides their own bytes.
#[derive(Debug, Clone, Default)]
pub struct Hints {
    /// Which of a recording's hosts is the API.
    pub host: Option<String>,
    /// A Postman environment file.
    pub environment: Option<Vec<u8>>,
    /// How the front end words a remedy. A warning is stored as text, so its remedy is worded
    /// during the import. Without this, it is worded for the operator.
    pub wording: Option<fn(&Remedy) -> String>,
}

impl Hints {
    /// The text of a warning, and after it the remedy.
    pub(crate) fn with_remedy(&self, message: &str, remedy: &Remedy) -> String {
        match self.wording {
            Some(in_words) => format!("{message}. {}", in_words(remedy)),
            None => for_operator(message, Some(remedy), None),
        }
    }
}
