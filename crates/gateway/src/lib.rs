//! The use cases. Every door (MCP, the command line) goes through here, so each rule exists once.

mod access;
mod approval;
mod call;
mod error;
mod live;
mod options;
mod seal;
mod source;

pub use access::{Access, Admission, Caller, Denied, OneApp, Served, new_token};
pub use call::{Call, Consent, DEFAULT_CALLS_A_MINUTE, Gateway, MAX_ARGUMENT_BYTES, Outcome, Question};
pub use error::Error;
pub use footbridge_actions as actions;
pub use footbridge_egress::Grants;
pub use live::LiveApp;
pub use options::{Options, parse_address};
pub use source::Source;
