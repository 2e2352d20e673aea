//! The use cases. Every door (MCP, the console, the command line) goes through here, so each rule exists once.

pub mod clients;
mod error;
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

pub use apps::{AddressError, Options, file as app_file, parse_address};
pub use error::Error;
pub use footbridge_actions as actions;
pub use footbridge_api as api;
pub use footbridge_assist as assist;
pub use footbridge_domain::new_token;
pub use footbridge_egress::{Grants, Network};
pub use footbridge_identity::Site;
pub use footbridge_import::Hints;
use footbridge_runtime::seal;
pub use footbridge_runtime::{
    Access, Admission, Admitted, ApprovalRequest, Call, Caller, Changes, Consent,
    DEFAULT_CALLS_A_MINUTE, Denied, Gateway, LiveApp, LocalApprovals, MAX_ARGUMENT_BYTES, NotReady,
    OneApp, Outcome, Question, Registry, Served, ServedAgent, TRACES,
};
pub use footbridge_store as store;
pub use source::{Loaded, Reading, Source, SourceError, yaml_as_json};
pub use workspace::Workspace;
