//! Tells the fields that hold content in base64, and reads them.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD, URL_SAFE};
use footbridge_api::{Combined, Types, words};
use lazy_regex::regex_is_match;

/// The last word in the name of a field that holds content. Keys, hashes and cursors are in base64
/// too, and are of use only as they are.
const CONTENT_WORDS: [&str; 14] = [
    "content", "contents", "data", "body", "raw", "file", "text", "payload", "source", "script",
    "blob", "bytes", "base64", "b64",
];

/// Fields that say, record by record, how the content beside them is written.
pub(super) const ENCODING_FIELDS: [&str; 5] = [
    "encoding",
    "format",
    "content_encoding",
    "contentEncoding",
    "payload_encoding",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Alphabet {
    Standard,
    UrlSafe,
}

impl Alphabet {
    pub fn encode(self, text: &str) -> String {
        match self {
            Self::Standard => STANDARD.encode(text),
            Self::UrlSafe => URL_SAFE.encode(text),
        }
    }
}

pub(super) fn names_content(name: &str) -> bool {
    let last_word = words::split(name).pop();
    last_word.is_some_and(|word| CONTENT_WORDS.contains(&word.as_str()))
}

/// `Some` where the docs say that this field of `record` is always in base64.
pub(super) fn documented(record: &Combined<'_>, name: &str) -> Option<Alphabet> {
    if !names_content(name) {
        return None;
    }
    let field = record.property(name)?;
    let has_choice = |name: &&str| record.property(name).is_some();
    if !field.likely_types().has(Types::STRING) || ENCODING_FIELDS.iter().any(has_choice) {
        return None;
    }
    let prose = field.description();
    let format = field.format().unwrap_or_default();
    if !matches!(format, "byte" | "base64" | "base64url") && !demands_base64(prose) {
        return None;
    }
    if format == "base64url" || regex_is_match!(r"(?i-u)64[- ]?url|(url|web)[- ]?safe", prose) {
        return Some(Alphabet::UrlSafe);
    }
    Some(Alphabet::Standard)
}

/// Whether some sentence names base64, and none makes it a choice or wraps it in something else.
fn demands_base64(prose: &str) -> bool {
    let names_it = |sentence: &&str| regex_is_match!(r"(?i-u)base[- ]?64", sentence);
    let qualifies_it = |sentence: &str| {
        regex_is_match!(
            r"(?ix-u) \b (if|when|or|either|unless|not|can|may|optionally|gzip\w*|zip\w*|compress\w*
                |encrypt\w*|data[-\ ]ur[il]) \b",
            sentence
        )
    };
    let mut sentences = prose.split(['.', '\n']).filter(names_it).peekable();
    sentences.peek().is_some() && !sentences.any(qualifies_it)
}

/// What a value in base64 holds.
pub(super) enum Decoded {
    Text(String),
    Bytes(usize),
    NotBase64,
}

/// Reads either alphabet, with or without padding and line breaks.
pub(super) fn decode(written: &str) -> Decoded {
    let mut letters = Vec::with_capacity(written.len());
    for letter in written.trim_end().trim_end_matches('=').bytes() {
        match letter {
            b'\r' | b'\n' => {}
            b'-' => letters.push(b'+'),
            b'_' => letters.push(b'/'),
            other => letters.push(other),
        }
    }
    let Ok(bytes) = STANDARD_NO_PAD.decode(letters) else {
        return Decoded::NotBase64;
    };
    let size = bytes.len();
    let is_binary = |letter: char| letter.is_control() && !letter.is_whitespace();
    match String::from_utf8(bytes) {
        Ok(text) if !text.contains(is_binary) => Decoded::Text(text),
        _ => Decoded::Bytes(size),
    }
}
