//! Reads one part of a multipart form, whose header names its content.

use lazy_regex::regex;

use super::escaping::Escaping;
use super::node::Node;
use super::quoted::Read;
use crate::names;

pub(super) struct Part<'t> {
    pub name: String,
    /// The part's headers, which are a text to search like any other.
    pub headers: Node<'t>,
    pub content: Read<'t>,
}

/// Reads the part whose `Content-Disposition` begins the line at `start`, if one does.
/// `boundary` is the last line above that began with two dashes.
pub(super) fn read<'t>(text: &'t str, start: usize, boundary: Option<&str>) -> Option<Part<'t>> {
    // A part has few headers, and the bound keeps a text of nothing but headers cheap.
    let head = regex!(
        r#"(?x) ^ ( (?i-u:content-disposition) : [^\n]*? ;\ * name="? ([^"\r\n;]*) [^\n]* \n
        (?: [A-Za-z-]+ : [^\n]* \n ){0,8} ) \r?\n"#
    );
    let (whole, [headers, name]) = head.captures(text.get(start..)?)?.extract();
    let first = start + whole.len();
    // From the line break before the content, so that a part with none ends at once.
    let rest = text.get(first - 1..)?;
    let delimiter = format!("\n{}", boundary.unwrap_or("--"));
    let length = rest.find(&delimiter).unwrap_or(rest.len());
    let content = rest.get(1..length).unwrap_or_default().trim_end();
    let end = first + content.len();
    let name = if name.len() <= names::MAX_LENGTH {
        name
    } else {
        ""
    };
    Some(Part {
        name: name.replace('[', ".").replace(']', ""),
        headers: Node::string(text, start..start + headers.len(), Escaping::None),
        content: Read {
            node: Node::bare(text, first..end, Escaping::None).with(|own| own.is_setting = true),
            end,
        },
    })
}
