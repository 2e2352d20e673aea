//! From an API's operations to actions that agents call, with no I/O.
//!
//! [`draft`] makes an [`App`], and a [`Release`] fixes it. A call then goes through one [`CompiledAction`]
//! action: `check` the arguments, `bind` a request, `sign` it, and `shape` the answer.

mod advice;
mod agent_catalog;
mod arguments;
mod bind;
mod by_hand;
mod compiled;
mod draft;
pub mod drift;
mod eval;
mod fallback;
mod fields;
mod habits;
mod hiding;
mod listing;
mod outline;
mod paging;
mod preview;
mod release;
mod report;
mod request;
mod review;
mod shape;
mod sign_in;
mod slot;
mod suggestion;
mod tool;

pub use advice::Advice;
pub use agent_catalog::{AgentApp, AgentCatalog, free_prefix};
pub use arguments::{CheckedArguments, Refusal};
pub use by_hand::{HandInput, add_by_hand};
pub use compiled::CompiledAction;
pub use draft::{MAX_PICKED, draft};
pub use eval::Eval;
pub use footbridge_api::words::nearest;
pub use footbridge_app::{
    Action, ActionEdit, ActionRef, App, AppSettings, Auth, CredentialMode, Decision, Guarded,
    InputSettings, LeftOut, Level, Mistake, OAuth, PAGE_TOKEN, Paging, PagingKind, Policy, Preview,
    REQUEST_CAPABILITY, RUN_ACTION, RUN_READ_ACTION, Reason, SEARCH_ACTIONS, Settings, SourceInfo,
    Switch, ToolMode, is_valid_action_name,
};
pub use footbridge_redact::FieldSet;
pub use footbridge_search::{DEFAULT_RESULTS, MAX_RESULTS};
pub use hiding::without_secrets;
pub use listing::Catalog;
pub use outline::{FieldNode, InputOutline};
pub use paging::Bookmark;
pub use preview::{PreviewRow, Previewed};
pub use release::Release;
pub use report::{ActionDetails, ActionReport, Report, ToolList};
pub use request::{Payload, Request, escape_invisible};
pub use review::{Change, ChangeKind, edits_lost_in, edits_since};
pub use shape::{
    Answer, Content, Cut, Exchange, MAX_RESULT_CHARS, MAY_HAVE_HAPPENED, Shaped, ToolResult,
};
pub use sign_in::{Credential, CredentialError};
pub use suggestion::{Suggestion, follow_renames, take_picks, take_suggestion};
pub use tool::{Annotations, Tool};
