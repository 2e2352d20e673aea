//! Reading the text fields of a form.

use serde::{Deserialize, Deserializer};

/// For a field in which leaving it empty says something: only one that was not sent is `None`.
pub fn even_if_empty<'de, D: Deserializer<'de>>(field: D) -> Result<Option<String>, D::Error> {
    String::deserialize(field).map(Some)
}

/// The text without the space around it, unless that leaves nothing.
pub fn filled(text: &str) -> Option<String> {
    let text = text.trim();
    (!text.is_empty()).then(|| text.to_owned())
}

/// The lines that hold something, without the space around them.
pub fn lines(text: &str) -> Vec<String> {
    text.lines().filter_map(filled).collect()
}
