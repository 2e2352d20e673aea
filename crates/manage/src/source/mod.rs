//! Reads a source, and the other files that it may refer to.

mod discover;
mod error;
mod files;
mod load;
mod web;

pub use error::SourceError;
pub use load::{Loaded, Reading, Source, yaml_as_json};
pub(crate) use web::shown;
