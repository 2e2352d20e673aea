//! What an agent is told that an action does.

use footbridge_api::{Operation, words};
use footbridge_app::{DESCRIPTION_LENGTH, text};

/// The most of a path that a made-up description shows.
const MAX_PATH_CHARACTERS: usize = 300;

pub(super) fn of(operation: &Operation, name: &str) -> String {
    let summary = text::plain(&operation.summary);
    let details = text::plain(&operation.description);
    let whole = if adds_nothing(&summary, &details) {
        details
    } else if details.is_empty() {
        summary
    } else {
        format!("{} {details}", text::with_stop(summary))
    };
    let short = text::shorten(whole.trim(), DESCRIPTION_LENGTH);
    if short.is_empty() {
        return undescribed(operation, name);
    }
    short
}

/// Whether the summary is only a function's name, or the first sentence of the details repeats it.
fn adds_nothing(summary: &str, details: &str) -> bool {
    if summary.ends_with("()") {
        return true;
    }
    let first_sentence = text::sentences(details).next().unwrap_or_default();
    if first_sentence.is_empty() {
        return false;
    }
    let said = singular_words(first_sentence);
    singular_words(summary)
        .iter()
        .all(|word| said.contains(word))
}

fn singular_words(text: &str) -> Vec<String> {
    let written = words::split(text);
    written.iter().map(|word| words::singular(word)).collect()
}

/// What stands for a description where the docs give none.
pub(crate) fn undescribed(operation: &Operation, name: &str) -> String {
    let mut words = name.replace('_', " ");
    if let Some(first_letter) = words.get_mut(..1) {
        first_letter.make_ascii_uppercase();
    }
    let Operation { method, path, .. } = operation;
    format!("{words} ({method} {path:.MAX_PATH_CHARACTERS$}).")
}
