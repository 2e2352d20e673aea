//! Names that a person would choose. They depend on the operations, never on their order.
//!
//! An operation offers candidates, best first: from its id, then from its path, then with a hash.
//! It gets the first that is free. Then a name that misleads or means nothing is replaced.

mod assign;
mod families;
mod flaws;
mod from_id;
mod from_path;
mod noun;
mod replacements;

pub(super) use assign::of;
