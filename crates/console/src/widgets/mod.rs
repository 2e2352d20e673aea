//! The small parts that pages are made of. All text that goes in is escaped.

mod field;
mod form;
mod inline;
mod sections;
mod verbatim;

pub use field::*;
pub use form::*;
pub use inline::*;
pub use sections::*;
pub use verbatim::*;
