//! An app as one YAML file that is good to keep in git. It holds no secret and no grant.

mod error;
mod fault;
mod read;
mod write;

pub use error::{FileError, Problem};
pub use read::{AppFile, read, read_tests};
pub use write::write;
