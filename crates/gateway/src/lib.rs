//! The use cases. Every door (MCP, the command line) goes through here, so each rule exists once.

mod access;
pub mod app_file;
mod approval;
mod call;
mod error;
mod hub;
mod journal;
mod live;
mod options;
mod seal;
mod source;
pub mod workspace;

pub use access::{Access, Admission, Caller, Denied, OneApp, Served, new_token};
pub use call::{Call, Consent, DEFAULT_CALLS_A_MINUTE, Gateway, MAX_ARGUMENT_BYTES, Outcome, Question};
pub use error::Error;
pub use footbridge_actions as actions;
pub use footbridge_api as api;
pub use footbridge_egress::Grants;
pub use footbridge_import::Hints;
pub use footbridge_store as store;
pub use hub::Hub;
pub use live::LiveApp;
pub use options::{Options, parse_address};
pub use source::{Loaded, Reading, Source};
pub use workspace::Workspace;
