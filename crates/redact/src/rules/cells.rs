//! What the text of a cell, or of an item in a list, reads like.

use lazy_regex::regex_is_match;

use super::fate::Field;
use crate::tree::{Kind, Tree};
use crate::{names, telltales};

/// Names of secrets that are everyday words too. Beside another word, they are just words.
const EVERYDAY_WORDS: [&str; 6] = ["salt", "cookie", "cookies", "pin", "pass", "secret"];

/// A number with fewer digits is too short for a password.
const SHORTEST_NUMERIC_PASSWORD: usize = 6;

/// A text of this length, such as `mp3` or `2024`, is too short for a token that gives access.
const MAX_FRAGMENT: usize = 4;

/// A longer heading is a sentence in a row of data.
const MAX_HEADING_WORDS: usize = 4;

/// Whether a cell can name others. `Reset a password` is data.
pub(super) fn is_name(cell: &str) -> bool {
    let is_sentence = || {
        cell.split(' ').count() > MAX_HEADING_WORDS
            || regex_is_match!(r"(?i-u)(?:^| )(?:an?|the|your) ", cell)
    };
    cell.len() <= names::MAX_LENGTH && !(cell.contains(' ') && is_sentence())
}

/// Whether the text reads like a tag or a name, such as `oauth2`, `2fa` or `two-factor`.
pub(super) fn is_word(text: &str) -> bool {
    regex_is_match!(r"^(?:[0-9]?[^\x00-@\[-`{-~]+[_./-]?)*[0-9]?$", text)
        && !telltales::looks_random(text)
}

/// Whether the field is two words of a list, as in `["salt", "black pepper"]`.
pub(super) fn is_among_words<'t, T: Tree<'t>>(field: &Field<'_, T>) -> bool {
    EVERYDAY_WORDS
        .iter()
        .any(|word| word.eq_ignore_ascii_case(field.trail.name))
        && !field.verdict.may_be_hidden
        && field
            .value
            .text()
            .is_some_and(|text| text.split(' ').all(is_word))
}

/// Whether the pair says how often a word occurs, as `["password", 12]` does.
pub(super) fn is_tally<'t, T: Tree<'t>>(word: &str, count: &T) -> bool {
    let whole = count.text().and_then(|number| number.split('.').next());
    count.kind() == Kind::Number
        && whole.is_some_and(|digits| digits.len() < SHORTEST_NUMERIC_PASSWORD)
        && !names::is_compound(word)
        && !names::is_numeric(word)
}

/// Whether the cell could be a piece of a sentence: a word, a short number or punctuation.
pub(super) fn is_piece_of_text(cell: &str) -> bool {
    let is_piece = |piece: &str| {
        piece.len() <= MAX_FRAGMENT
            || (piece.contains(char::is_alphabetic) && telltales::is_word_or_number(piece))
    };
    let is_long_mixture = telltales::is_opaque(cell) && !cell.chars().all(char::is_alphabetic);
    !is_long_mixture
        && cell
            .split(|letter: char| !letter.is_alphanumeric())
            .all(is_piece)
}
