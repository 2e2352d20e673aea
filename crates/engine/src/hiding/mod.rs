//! Ties the removal of secrets and hidden fields to an action.

mod hidden;
mod likeness;

pub(crate) use hidden::Hiding;
pub use hidden::without_secrets;
pub use likeness::is_filter_on;
