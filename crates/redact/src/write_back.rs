//! Recognises a change that would write the mark over the secret that it stands for.

use footbridge_api::Json;

use crate::edits::MARK;
use crate::encoded;
use crate::text::MAX_NESTING;

/// Whether any string has the mark, as it is or in base64.
pub fn has_mark(value: &Json<'_>) -> bool {
    value.as_str().is_some_and(|text| is_in(text, 0))
        || value.items().iter().any(has_mark)
        || value.members().iter().any(|(_, member)| has_mark(member))
}

fn is_in(text: &str, nesting: usize) -> bool {
    if text.contains(MARK) {
        return true;
    }
    if text.len() < MARK.len() || nesting == MAX_NESTING {
        return false;
    }
    // An agent may wrap a file at any width, or begin it with bytes that are no text.
    let whole = encoded::bytes_of(text);
    if whole.is_some_and(|bytes| memchr::memmem::find(&bytes, MARK.as_bytes()).is_some()) {
        return true;
    }
    let mut contents = encoded::runs(text).filter_map(|run| encoded::bytes_of(text.get(run)?));
    contents.any(|bytes| is_in(&String::from_utf8_lossy(&bytes), nesting + 1))
}
