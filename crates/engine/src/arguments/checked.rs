//! Arguments that have passed the check.

use footbridge_api::Json;
use footbridge_check::canonical;
use sha2::{Digest, Sha256};

use crate::fields::Selection;

/// Only [`crate::CompiledAction::check`] makes one, and only this can become a request.
#[derive(Debug)]
pub struct CheckedArguments<'a> {
    /// One for each slot; always `None` for a slot in the body.
    pub(crate) parameters: Vec<Option<Json<'a>>>,
    pub(crate) body: Option<Json<'a>>,
    pub(crate) selection: Option<Selection>,
    pub page_token: Option<String>,
}

impl CheckedArguments<'_> {
    /// The same for calls that ask the API for the same thing, however the arguments were spelled.
    pub fn fingerprint(&self) -> [u8; 32] {
        let mut hash = Sha256::new();
        for value in self.parameters.iter().chain([&self.body]) {
            if let Some(value) = value {
                hash.update(canonical(value).to_text());
            }
            hash.update("\n");
        }
        hash.finalize().into()
    }
}
