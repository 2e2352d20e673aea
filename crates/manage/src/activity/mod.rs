//! What agents did with an app, what they could not do, and what admins changed.

mod call_log;
mod chart;
mod list_advice;
mod service;
#[cfg(test)]
mod tests;
mod usage;

pub use call_log::{CallLog, CallQuery, LoggedCall, WrongInput};
pub use chart::{Bar, Period};
pub use list_advice::{ListAdvice, SuggestedAction};
pub use service::{Activity, AuditLine, Relisting};
