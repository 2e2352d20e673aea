//! From an API's operations to actions that agents call, with no I/O.
//!
//! [`draft`] makes an [`App`], and a [`Release`] fixes it. A call then goes through one [`CompiledAction`]
//! action: `check` the arguments, `bind` a request, `sign` it, and `shape` the answer.

mod advice;
mod agent_catalog;
mod app;
mod arguments;
mod bind;
mod compiled;
mod draft;
pub mod drift;
mod edit;
mod eval;
mod fallback;
mod fields;
mod habits;
mod inputs;
mod level;
mod listing;
mod outline;
mod paging;
mod preview;
mod release;
mod report;
mod request;
mod review;
mod route;
mod search;
mod secrets;
mod shape;
mod sign_in;
mod slot;
mod suggestion;
mod text;
mod tool;

pub use advice::Advice;
pub use agent_catalog::{AgentApp, AgentCatalog, free_prefix};
pub use app::{
    Action, ActionRef, App, AppSettings, CredentialMode, InputSettings, LeftOut, OAuth, Preview,
    Reason, Settings, SourceInfo, ToolMode,
};
pub use arguments::{CheckedArguments, Refusal};
pub use compiled::{CompiledAction, PAGE_TOKEN};
pub use draft::{MAX_PICKED, draft, is_valid_action_name};
pub use edit::{ActionEdit, HandInput, Mistake, Switch};
pub use eval::Eval;
pub use fields::FieldSet;
pub use footbridge_api::words::nearest;
pub use level::{Decision, Guarded, Level, Policy};
pub use listing::{Catalog, REQUEST_CAPABILITY, RUN_ACTION, RUN_READ_ACTION, SEARCH_ACTIONS};
pub use outline::{FieldNode, InputOutline};
pub use paging::{Bookmark, Paging, PagingKind};
pub use preview::{PreviewRow, Previewed};
pub use release::Release;
pub use report::{ActionDetails, ActionReport, Report, ToolList};
pub use request::{Payload, Request, escape_invisible};
pub use review::{Change, ChangeKind};
pub use search::{DEFAULT_RESULTS, MAX_RESULTS};
pub use secrets::without_secrets;
pub use shape::{
    Answer, Content, Cut, Exchange, MAX_RESULT_CHARS, MAY_HAVE_HAPPENED, Shaped, ToolResult,
};
pub use sign_in::{Auth, Credential, CredentialError};
pub use suggestion::Suggestion;
pub use tool::{Annotations, Tool};
