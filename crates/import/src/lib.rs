//! Source bytes to [`Api`], with a module for each format.
//!
//! Importing does no I/O: other files come through the [`Loader`] that it is handed. It is lenient,
//! because real sources are sloppy: a flaw costs at most its own operation and leaves a warning
//! that says where it is. Only a source that is unreadable or past a limit is an error.

mod document;
mod error;
pub mod json_schema;
mod openapi;
pub mod yaml_file;

use footbridge_api::Api;
use url::Url;

pub use error::ImportError;

/// For a source and every file that it refers to, together.
pub const MAX_SOURCE_BYTES: usize = 64 << 20;
pub const MAX_OPERATIONS: usize = 20_000;
pub const MAX_FILES: usize = 5_000;

/// Reads the files that a source refers to, and decides which of them it may have.
pub trait Loader {
    /// The error says why not, in words that can follow "cannot be read:".
    fn load(&self, location: &Url) -> Result<Vec<u8>, String>;
}

/// For a source with no place of its own, such as standard input.
pub struct NoOtherFiles;

impl Loader for NoOtherFiles {
    fn load(&self, _: &Url) -> Result<Vec<u8>, String> {
        Err("this source did not come from a file or a link, so it cannot refer to others".into())
    }
}

/// `location` is the source's file or link. References and relative servers are resolved against it.
pub fn import(bytes: &[u8], location: Option<&Url>, loader: &dyn Loader) -> Result<Api, ImportError> {
    if bytes.len() > MAX_SOURCE_BYTES {
        return Err(ImportError::TooLarge);
    }
    let text = document::decode(bytes)?;
    let tree = document::parse(&text)?;
    let storage = document::Storage::default();
    openapi::read(document::Documents::new(&storage, &tree, bytes.len(), location, loader))
}
