//! Ties the removal of secrets and hidden fields to an action.

mod fields;
mod hidden;
mod likeness;
mod selectors;

pub(crate) use hidden::Hiding;
pub use hidden::without_secrets;
pub use likeness::is_filter_on;
