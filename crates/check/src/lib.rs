//! Checks a value against the full schema, and makes the conversions that clients rely on.
//!
//! The check walks the shared schema graph itself, so that nothing is copied or compiled for an
//! action, numbers are compared as written, and each message can say what would be right.

mod checker;
mod choice;
mod collections;
mod convert;
mod formats;
mod limits;
mod messages;
mod numbers;
mod patterns;
mod prepared;
mod problem;

pub use checker::Checker;
pub use convert::takes_null;
pub use formats::true_format;
pub use limits::MAX_PROBLEMS;
pub use numbers::{canonical, decimal};
pub use patterns::{Patterns, demands_slash};
pub use problem::{Fault, MAX_LISTED, Problem, Step, listed, quoted};
