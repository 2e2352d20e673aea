//! What each action is about, how much that matters, and which actions fit a request.
//!
//! [`route`] reads an operation's path and name, and [`weights`] ranks the things that routes speak
//! of. The [`Index`] builds on both, and so does the choice of actions for a first draft.

mod bm25;
mod evidence;
mod index;
pub mod route;
mod terms;
mod topics;
pub mod weights;

pub use index::{DEFAULT_RESULTS, Index, MAX_RESULTS};
pub use topics::topics;
