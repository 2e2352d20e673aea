//! Dotted paths into an answer, and an agent's selection of fields.

mod path;
mod selection;
mod sieve;

pub(crate) use path::{at, at_mut, below, exists, take};
pub(crate) use selection::Selection;
pub(crate) use sieve::{Sieve, keep};
