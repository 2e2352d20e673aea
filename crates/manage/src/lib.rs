//! The use cases. Every door (MCP, the console, the command line) goes through here, so each rule exists once.

mod access;
mod admitted;
pub mod app_file;
mod approval;
mod call;
pub mod chat;
pub mod clients;
mod desk;
mod error;
mod journal;
mod live;
mod metrics;
mod oauth_client;
mod permits;
mod rate;
mod registry;
mod seal;
mod source;
pub mod workspace;

pub mod activity;
pub mod agents;
pub mod apps;
pub mod credentials;
pub mod drift;
pub mod evals;
pub mod models;
pub mod releases;
pub mod storage;

pub use access::{Access, Admission, Caller, Denied, OneApp, Served};
pub use admitted::{Admitted, Changes, ServedAgent};
pub use apps::{AddressError, Options, parse_address};
pub use call::{Call, Consent, Gateway, MAX_ARGUMENT_BYTES, Outcome, Question};
pub use desk::{ApprovalRequest, LocalApprovals};
pub use error::Error;
pub use footbridge_actions as actions;
pub use footbridge_api as api;
pub use footbridge_assist as assist;
pub use footbridge_domain::new_token;
pub use footbridge_egress::{Grants, Network};
pub use footbridge_identity::Site;
pub use footbridge_import::Hints;
pub use footbridge_store as store;
pub use live::LiveApp;
pub use rate::DEFAULT_CALLS_A_MINUTE;
pub use registry::{NotReady, Registry};
pub use source::{Loaded, Reading, Source, SourceError, yaml_as_json};
pub use workspace::Workspace;

/// The target of the spans that are for OpenTelemetry, and not for the log.
pub const TRACES: &str = "traces";
