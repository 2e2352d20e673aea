//! Ties the removal of secrets and hidden fields to an action.

mod hidden;
mod selectors;

pub(crate) use hidden::Hiding;
pub use hidden::without_secrets;
pub use selectors::is_filter_on;
