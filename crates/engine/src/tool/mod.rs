//! An action as an MCP tool, in the portable form that every client accepts.

mod abridged;
mod answer_outline;
mod defaults;
mod definition;
mod detail;
mod families;
mod fitting;
mod importance;
mod keywords;
mod left_out;
mod outer_types;
mod portable;
mod ranked;
mod samples;
mod schema;
mod shape;
mod sketch;
mod spelled;

pub(crate) use definition::size;
pub use definition::{Annotations, Tool};
pub(crate) use fitting::{Fitted, SHORTENED};
pub(crate) use shape::Shape;
pub use spelled::is_real_bound;
