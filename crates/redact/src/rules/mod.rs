//! The rules that go by a value's name or place. They are the same for every syntax.

mod cells;
mod fate;
mod harmless;
mod kinds;
mod lists;
mod neighbours;
mod records;
mod tables;

pub(crate) use fate::Context;
