//! Tells a remark on a secret, such as `Password: reset link broken`, from a secret in words.
//!
//! The words cannot tell, so the name and the surroundings do: a token never has spaces, a
//! passphrase always may, and a password may where it stands among settings.

use lazy_regex::{regex, regex_is_match};

use super::mentions::{self, MAX_LENGTH};
use crate::names::{self, Makeup};

/// `Password: hunter two` is too short to be a title.
const FEWEST_WORDS_OF_TITLE: usize = 3;

/// A word of this length with letters and digits may be the secret itself. `2FA` and `24h` are not.
const SHORTEST_SECRET: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Surroundings {
    /// A comment or a description in a program.
    Program,
    Settings,
    /// The name begins a title or a sentence.
    Title,
    /// Words stand before the name, as in `The wifi password:`.
    Sentence,
}

/// Whether `words`, which follow a secret's `name`, say something about it and are not its value.
pub(super) fn is_remark(name: &str, words: &str, surroundings: Surroundings) -> bool {
    let Some(makeup) = names::makeup(name).filter(|_| are_plain(words)) else {
        return false;
    };
    let count = words.split_whitespace().count();
    let has_grammar = mentions::has_function_word(words);
    let is_ordinary_word = !names::is_compound(name) && name.contains(char::is_lowercase);
    match (makeup, surroundings) {
        (Makeup::Generated, Surroundings::Program) => true,
        (Makeup::Generated, Surroundings::Settings) => has_grammar,
        (Makeup::Generated, _) => has_grammar || (is_ordinary_word && count > 1),
        (Makeup::Chosen, Surroundings::Program) => count > 1,
        (Makeup::Chosen, Surroundings::Title) => {
            let is_heading = has_grammar || name.starts_with(char::is_uppercase);
            is_ordinary_word && is_heading && count >= FEWEST_WORDS_OF_TITLE
        }
        (Makeup::Words, Surroundings::Program) => has_grammar,
        (Makeup::Chosen | Makeup::Words, _) => false,
    }
}

/// Whether the text begins with an ordinary word, and holds none that could be a secret.
pub(super) fn are_plain(words: &str) -> bool {
    let could_be_secret = |word: &str| {
        word.len() >= SHORTEST_SECRET
            && word.contains(char::is_alphabetic)
            && word.contains(|letter: char| letter.is_ascii_digit())
            && !word.contains("://")
    };
    words.len() <= MAX_LENGTH
        && regex_is_match!(
            r"^(?:[A-Za-z][a-z'-]{0,13}|[A-Z0-9]{2,4})(?:$| [^ (-])",
            words
        )
        && !regex_is_match!(r"^(?i-u:bearer|basic|token|digest|bot) \S+$", words)
        && !words.split(' ').any(could_be_secret)
}

/// Whether the line above or below the one that holds `at` gives a name one word, or opens a block.
pub(super) fn is_among_settings(text: &str, at: usize) -> bool {
    let reach = 2 * MAX_LENGTH;
    let before = text.get(text.ceil_char_boundary(at.saturating_sub(reach))..at);
    let after = text.get(at..text.floor_char_boundary(at + reach));
    let above = before.and_then(|before| before.rsplit('\n').nth(1));
    let below = after.and_then(|after| after.split('\n').nth(1));
    let setting =
        regex!(r"^[\s#*-]*[A-Za-z][A-Za-z0-9_.*-]*(?: [A-Za-z]+)? ?[:=]\**(?: *\S+)?\s*$");
    [above, below]
        .into_iter()
        .flatten()
        .any(|line| setting.is_match(line))
}
