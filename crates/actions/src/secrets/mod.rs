//! Ties the removal of secrets and hidden fields to an action.

mod hiding;
mod selectors;

pub(crate) use footbridge_redact::*;
pub(crate) use hiding::Hiding;
pub use hiding::without_secrets;
pub(crate) use selectors::is_filter_on;
