//! The removal of secrets, through the crate's public functions.
#![allow(clippy::unwrap_used, clippy::indexing_slicing)]

mod checks;
mod kept;
mod planted;
mod syntaxes;
