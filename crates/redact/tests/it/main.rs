//! The removal of secrets, through the crate's public functions.
#![allow(clippy::unwrap_used, clippy::indexing_slicing)]

mod checks;
mod encoded;
mod kept;
mod layouts;
mod links;
mod planted;
mod records;
mod syntaxes;
