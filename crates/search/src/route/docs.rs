//! The words of an operation's id and summary.

use footbridge_api::Operation;
use footbridge_api::words::{self, is_in};
use footbridge_app::text::first_bytes;
use lazy_regex::{regex_is_match, regex_replace_all};

use super::verbs;

/// The verb and its object stand well within these, and a source could go on for megabytes.
const MAX_ID_BYTES: usize = 300;
const MAX_SUMMARY_BYTES: usize = 160;
/// Words that generators take from the name of a class.
const CLASS_WORDS: &str = "controller handler";

/// The words of the operation's id, without what a generator added.
pub(super) fn id_words(operation: &Operation) -> Vec<String> {
    let Some(id) = &operation.id else {
        return Vec::new();
    };
    let id = first_bytes(id, MAX_ID_BYTES);
    if is_hash_or_number(id) {
        return Vec::new();
    }
    let without_namespace = id.rsplit('\\').next().unwrap_or(id);
    let id = without_leading_method(without_namespace, &operation.method);
    let id = without_appended_endpoint(id, operation);

    let mut words: Vec<String> = Vec::new();
    for word in words::split(&deunicode::deunicode(&id)) {
        match words.last_mut() {
            _ if is_in(CLASS_WORDS, &word) => {}
            // `unStar` is one verb.
            Some(prefix) if prefix == "un" => prefix.push_str(&word),
            _ => words.push(word),
        }
    }
    words
}

fn is_hash_or_number(id: &str) -> bool {
    regex_is_match!(
        r"^(?i-u)[0-9a-f-]{16,}$|^(op|operation|endpoint|route)?[_-]?[0-9]+$",
        id
    )
}

/// The method in capitals only pads an id that goes on with a verb of its own.
fn without_leading_method<'i>(id: &'i str, method: &str) -> &'i str {
    let after_method = id.strip_prefix(method);
    let Some(rest) = after_method.and_then(|rest| rest.strip_prefix(['_', '-', ' '])) else {
        return id;
    };
    match words::split(rest).first() {
        Some(word) if verbs::is_plain_verb(word) => rest,
        _ => id,
    }
}

/// One generator appends the path and the method, another only the method.
fn without_appended_endpoint(id: &str, operation: &Operation) -> String {
    let path = operation
        .path
        .replace(|letter: char| !letter.is_alphanumeric(), "_");
    let endpoint = format!("{path}_{}", operation.method.to_lowercase());
    let id = id.strip_suffix(&endpoint).unwrap_or(id);
    regex_replace_all!(
        r"Using(GET|POST|PUT|PATCH|DELETE|HEAD)(_[0-9]+)?$|_[0-9]$",
        id,
        ""
    )
    .into_owned()
}

/// The words of the first sentence of the summary, or else of the description.
pub(super) fn summary_words(operation: &Operation) -> Vec<String> {
    let written = if operation.summary.is_empty() {
        &operation.description
    } else {
        &operation.summary
    };
    opening_words(written)
}

/// The words of a text's first sentence.
pub(super) fn opening_words(written: &str) -> Vec<String> {
    let start = first_bytes(written, MAX_SUMMARY_BYTES);
    let start = if start.contains('<') {
        regex_replace_all!(r"<[^>]*>", start, " ")
    } else {
        start.into()
    };
    let first_line = start.trim().split('\n').next().unwrap_or_default();
    let first_sentence = first_line.split(". ").next().unwrap_or_default();
    words::split(first_sentence)
}
