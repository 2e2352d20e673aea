//! Names that a person would choose. They depend on the operations, never on their order.
//!
//! An operation offers candidates, best first: from its id, then from its path, then with a hash.
//! It gets the first that is free.

mod assign;
mod from_id;
mod from_path;
mod noun;

pub(super) use assign::of;
