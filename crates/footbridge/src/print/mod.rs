//! Results, on standard output.

mod drift;
mod layout;
mod out;
mod report;
mod stored;
mod tests;

pub use drift::{checked, findings, offer, offers, updated};
pub use layout::{count, section, table};
pub use out::{Demo, Joined, Out, harmless, joined, raw, text};
pub use report::{action, report};
pub use stored::{apps, call_log, edits, review, state};
pub use tests::run;
