//! The way to the other files that a source refers to.

use footbridge_error::Cause;
use url::Url;

/// Reads the files that a source refers to, and decides which of them it may have.
pub trait Loader {
    /// The error says why not, in words that can follow "cannot be read:".
    fn load(&self, location: &Url) -> footbridge_error::Result<Vec<u8>>;
}

/// For a source with no place of its own, such as standard input. It is its own error.
#[derive(Debug, thiserror::Error)]
#[error("this source did not come from a file or a link, so it cannot refer to others")]
pub struct NoOtherFiles;

impl Cause for NoOtherFiles {}

impl Loader for NoOtherFiles {
    fn load(&self, _: &Url) -> footbridge_error::Result<Vec<u8>> {
        Err(Self.into())
    }
}
