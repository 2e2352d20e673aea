//! Finds the end of a quoted value, also where the text was cut off or its writer escaped nothing.

use super::escaping::Escaping;
use super::node::Node;

pub(super) struct Read<'t> {
    pub node: Node<'t>,
    /// Where the text goes on.
    pub end: usize,
}

/// Reads the value whose opening quote is at `start`, if there is one.
pub(super) fn read(text: &str, start: usize) -> Option<Read<'_>> {
    let rest = text.get(start..)?;
    let quote = rest
        .bytes()
        .next()
        .filter(|byte| matches!(byte, b'"' | b'\'' | b'`' | b'\\'))?;
    if let Some(fence) = fence(rest) {
        let inside = start + fence.len();
        let close = text
            .get(inside..)?
            .find(fence)
            .map_or(text.len(), |length| inside + length);
        let node = Node::string(text, inside..close, Escaping::None);
        return Some(Read {
            node,
            end: text.len().min(close + fence.len()),
        });
    }
    if quote == b'\\' || rest.starts_with("``") {
        return None;
    }
    let close = closing_quote(text.as_bytes(), start + 1, quote);
    let is_closed = text.as_bytes().get(close) == Some(&quote);
    let node = Node::string(text, start + 1..close, Escaping::Backslash);
    Some(Read {
        node,
        end: close + usize::from(is_closed),
    })
}

/// Quotes of several characters: those of a long string, and those that an outer string escaped.
fn fence(text: &str) -> Option<&'static str> {
    const FENCES: [&str; 4] = ["\"\"\"", "'''", "\\\\\\\"", "\\\""];
    let is_doubled = text
        .strip_prefix("\"\"")
        .is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
    FENCES
        .into_iter()
        .find(|fence| text.starts_with(fence))
        .or(is_doubled.then_some("\"\""))
}

/// Where the value ends: at its quote, or else at the end of its line or of the text.
fn closing_quote(bytes: &[u8], mut at: usize, quote: u8) -> usize {
    let mut first_line_end = None;
    while let Some(&byte) = bytes.get(at) {
        let next = bytes.get(at + 1);
        if byte == b'\\' {
            at += 1;
        } else if byte == b'\n' {
            first_line_end.get_or_insert(at);
        } else if byte == quote {
            match first_line_end {
                None if next == Some(&quote) => at += 1,
                // A quote before a letter is inside the value, as in `'it's'`.
                None if next.is_some_and(u8::is_ascii_alphanumeric) => {}
                None => return at,
                Some(_) if next.is_none_or(|next| b",;)]} \r\n".contains(next)) => return at,
                // This quote opens a value on a later line, so the first line was cut short.
                Some(line_end) => return line_end,
            }
        }
        at += 1;
    }
    bytes.len()
}
