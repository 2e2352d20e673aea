//! Text as it stands in a path, a query or a form.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

pub(crate) const UNRESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');
const IN_KEY: &AsciiSet = &UNRESERVED.remove(b'$');

/// Makes any text plain data in a path, a query or a form.
pub(crate) fn encode(text: &str) -> String {
    utf8_percent_encode(text, UNRESERVED).to_string()
}

/// One `key=value` of a query or form.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pair {
    /// Not encoded.
    pub key: String,
    /// The whole pair as it is sent.
    pub text: String,
}

impl Pair {
    pub(crate) fn new(key: &str, encoded_value: &str) -> Self {
        Self {
            key: key.to_owned(),
            text: format!("{}={encoded_value}", utf8_percent_encode(key, IN_KEY)),
        }
    }
}

pub(super) fn joined(pairs: &[Pair]) -> String {
    let texts: Vec<_> = pairs.iter().map(|pair| pair.text.as_str()).collect();
    texts.join("&")
}
