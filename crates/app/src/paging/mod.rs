//! Recognises from the docs how an operation pages.

mod cursors;
mod detect;
mod documented;
pub mod field_names;
mod settings;

pub use cursors::{CursorInput, Likeness};
pub use detect::{detect, list_in};
pub use documented::{answer_schema, documents_way_on};
pub use settings::{Paging, PagingKind};
