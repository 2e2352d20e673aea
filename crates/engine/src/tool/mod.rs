//! An action as an MCP tool, in the portable form that every client accepts.

mod definition;
mod detail;
mod keywords;
mod portable;
mod schema;
mod spelled;

pub(crate) use definition::size;
pub use definition::{Annotations, Tool};
pub use spelled::is_real_bound;
