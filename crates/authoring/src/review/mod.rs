//! What differs between two versions of an app, as a review with the risks first.

mod action_settings;
mod app_settings;
mod change;
mod comparison;
mod edits;
mod predecessors;
mod release;

pub use change::{Change, ChangeKind};
pub use edits::{edits_lost_in, edits_since};
pub use release::changes_from;
