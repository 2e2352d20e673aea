//! From an API's operations to actions that agents call, with no I/O.
//!
//! [`draft`] makes an [`App`], and a [`Release`] fixes it. A call then goes through one [`CompiledAction`]
//! action: `check` the arguments, `bind` a request, `sign` it, and `shape` the answer.

mod advice;
mod by_hand;
mod draft;
pub mod drift;
mod eval;
mod report;
mod review;
mod suggestion;

pub use advice::{Advice, advice};
pub use by_hand::{HandInput, add_by_hand};
pub use draft::{MAX_PICKED, draft};
pub use eval::{Eval, fitted, lacks_a_number, made_up_answer, passes};
pub use footbridge_api::words::nearest;
pub use footbridge_app::{
    Action, ActionEdit, ActionRef, App, AppSettings, Auth, CredentialMode, Decision, Guarded,
    InputSettings, LeftOut, Level, Mistake, OAuth, PAGE_TOKEN, Paging, PagingKind, Policy, Preview,
    REQUEST_CAPABILITY, RUN_ACTION, RUN_READ_ACTION, Reason, SEARCH_ACTIONS, Settings, SourceInfo,
    Switch, ToolMode, is_valid_action_name,
};
pub use footbridge_engine::{
    AgentApp, AgentCatalog, Annotations, Answer, Bookmark, Catalog, CheckedArguments,
    CompiledAction, Content, Credential, CredentialError, Cut, Exchange, FieldNode, InputOutline,
    MAX_RESULT_CHARS, MAY_HAVE_HAPPENED, Payload, PreviewRow, Previewed, Refusal, Release, Request,
    Shaped, Tool, ToolList, ToolResult, escape_invisible, free_prefix, without_secrets,
};
pub use footbridge_redact::FieldSet;
pub use footbridge_search::{DEFAULT_RESULTS, MAX_RESULTS};
pub use report::{ActionDetails, ActionReport, Report, action_report, report};
pub use review::{Change, ChangeKind, changes_from, edits_lost_in, edits_since};
pub use suggestion::{Suggestion, follow_renames, take_picks, take_suggestion};
