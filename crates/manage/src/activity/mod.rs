//! What agents did with an app, what they could not do, and what admins changed.

mod call_log;
mod chart;
mod service;
#[cfg(test)]
mod tests;

pub use call_log::{CallLog, CallQuery, LoggedCall, WrongInput};
pub use chart::{Bar, Period};
pub use service::{Activity, AuditLine};
