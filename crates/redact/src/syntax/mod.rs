//! Reads a text in any syntax into one kind of tree, whose values know where they were written.
//!
//! A text that is YAML from end to end is read as that. All other text is read line by line, and
//! wherever JSON, XML or a table begins, its reader takes over for as long as it can. So a prefix,
//! a callback, a log's timestamps or a cut in the middle cost only the part that they spoil.

mod assignment;
mod escaping;
mod json;
mod lines;
mod mentions;
mod node;
mod outline;
mod pairs;
mod quoted;
mod table;
mod xml;
mod yaml;

pub(super) use node::{Node, Value};

/// The name under which an element's own text stands among its attributes and children.
pub(super) const OWN_TEXT: &str = "#text";

/// How deep one reader goes. What is deeper is read as if it began anew.
const MAX_DEPTH: usize = 40;

#[derive(Clone, Copy)]
pub(super) struct Source<'t> {
    pub text: &'t str,
    /// The API calls the text CSV or the like.
    pub is_table: bool,
}

/// Says whether a name alone can make its value go.
type IsSuspect<'f> = &'f mut dyn FnMut(&str) -> bool;

pub(super) fn read<'t>(source: Source<'t>, is_suspect: IsSuspect<'_>) -> Node<'t> {
    let as_yaml = if source.is_table {
        None
    } else {
        yaml::read(source.text)
    };
    as_yaml.unwrap_or_else(|| lines::read(source, is_suspect))
}

/// Whether the text has any sign by which a syntax gives a value a name.
pub(super) fn may_be_in(text: &str) -> bool {
    has_sign(text, |byte| (byte == b'"') | (byte == b'\n'))
}

/// The same for all the strings of a JSON text at once. Their quotes and line breaks are escapes.
pub(super) fn may_be_in_strings_of(json: &str) -> bool {
    has_sign(json, |_| false)
}

/// Written with no branch and no early exit, so that it compiles to vector instructions.
#[inline]
fn has_sign(text: &str, is_further_sign: impl Fn(u8) -> bool) -> bool {
    let bytes = text.as_bytes();
    let middles = bytes.get(1..).unwrap_or_default();
    let ends = bytes.get(2..).unwrap_or_default();
    let triples = bytes.iter().zip(middles).zip(ends);
    triples.fold(false, |found, ((&before, &byte), &after)| {
        let is_time = before.is_ascii_digit() & after.is_ascii_digit();
        let is_address = ((before == b's') | (before == b'p')) & (after == b'/');
        let is_colon = (byte == b':') & (before != b'"') & !is_time & !is_address;
        let is_flag = (byte == b'-') & ((before == b' ') | (before == b'-'));
        let is_list = ((before == b'[') | (before == b'(')) & (byte == b'\'');
        let is_other = (byte == b'=') | (byte == b'\\') | (before == b'<') | is_further_sign(byte);
        found | is_colon | is_flag | is_list | is_other
    })
}
