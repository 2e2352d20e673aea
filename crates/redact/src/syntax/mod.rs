//! Reads a text in any syntax into one kind of tree, whose values know where they were written.
//!
//! A text that is YAML from end to end is read as that. All other text is read line by line, and
//! wherever JSON, XML or a table begins, its reader takes over for as long as it can. So a prefix,
//! a callback, a log's timestamps or a cut in the middle cost only the part that they spoil.

mod aligned;
mod assignment;
mod escaping;
mod json;
mod lines;
mod mentions;
mod multipart;
mod node;
mod outline;
mod pairs;
mod program;
mod prose;
mod quoted;
mod signs;
mod source;
mod table;
mod whole;
mod xml;
mod yaml;

pub(crate) use node::{Node, Value};
pub(crate) use signs::{may_be_in, may_be_in_strings_of};
pub(crate) use source::Source;
pub(crate) use whole::read;
