//! What a model can add: a better draft, and a test of whether models pick the right action.
//!
//! Nothing here can reach an app's API, and nothing that a model says is trusted: `actions` holds it to its limits.

mod drafting;
mod judging;
mod model;
mod picking;
mod prompts;
mod writing;

pub use drafting::{Drafted, Problem, draft, reword};
pub use judging::{Outcome, Trial, Verdict, judge};
pub use model::{Answer, Message, Model, ModelError, Provider, Speaker, Tokens, ToolCall};
pub use writing::write_tests;

/// Told how far the work is, in words.
pub type Progress<'p> = &'p (dyn Fn(String) + Sync);

/// Questions that one model is asked at the same time.
const AT_ONCE: usize = 4;
