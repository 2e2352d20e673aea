//! What no draft may hold, whether it comes from an edit or from a file.

mod action;
mod address;
mod app;
mod error;
mod inputs;

pub use error::{MAX_INPUT_DESCRIPTION_BYTES, Misfit, ValidationError, Violation};
