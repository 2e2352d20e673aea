//! An operation's inputs as one flat list: each parameter, and each property of an object body.

mod input;
mod list;
pub mod passwords;
mod shared;

pub use input::Input;
pub use list::{is_flat, is_upload, of};
pub use shared::{Inputs, SharedBodies};
