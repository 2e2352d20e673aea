//! The owner's edits to a draft. [`crate::App::validate`] says whether the result may be kept.

mod action_edit;
mod apply;
mod error;
mod hiding;
mod selection;
mod undocumented;

pub use action_edit::ActionEdit;
pub use error::{EditError, NoSuchAction};
