//! A name, a sign and a value in text that has no other structure: where each begins and ends.

use std::borrow::Cow;

use lazy_regex::{regex, regex_is_match};

use super::escaping::Escaping;
use super::mentions::{self, Form, Mention};
use crate::names;

pub(super) struct Assignment<'t> {
    pub name: Cow<'t, str>,
    pub name_start: usize,
    pub is_name_quoted: bool,
    /// The character before the name.
    pub lead: Option<char>,
    /// A program declares the name here.
    pub is_declared: bool,
    pub form: Form,
    pub value_start: usize,
}

/// The length of an unquoted value, and whether it is no value after all.
pub(super) struct Extent {
    pub length: usize,
    pub mention: Option<Mention>,
}

impl<'t> Assignment<'t> {
    /// The assignment whose `=` or `:` is at `sign`, on a line that begins at `line_start`.
    pub fn at(text: &'t str, line_start: usize, sign: usize) -> Option<Self> {
        let nearest =
            text.ceil_char_boundary(line_start.max(sign.saturating_sub(names::MAX_LENGTH)));
        let before = text.get(nearest..sign)?;
        let closed = before.trim_end_matches([' ', '\t']);
        let unclosed = closed.trim_end_matches([']', '"', '\'', '\\', '*', '`']);
        let is_name_letter = |letter: char| letter.is_alphanumeric() || "_.-%".contains(letter);
        let lead = unclosed.trim_end_matches(is_name_letter);
        let name = unclosed.get(lead.len()..)?.trim_start_matches(['-', '.']);
        let rest = text.get(sign..)?;
        if name.is_empty() || lead.ends_with("::") || regex_is_match!(r"^(?:://|::|===? )", rest) {
            return None;
        }
        // A type may stand between a variable and its value, and emphasis may end after the colon.
        let sign_pattern = regex!(r#"^(?:: ?&?[A-Za-z]{1,20} = |:=|=>|:\*\*|[=:])[ \t]*"#);
        let mut written_sign = sign_pattern.find(rest)?.as_str();
        let is_spaced = closed.len() < before.len();
        let form = match written_sign.trim_end() {
            ":" | ":**" => Form::Colon,
            "=" if !is_spaced => Form::Tight,
            _ => Form::Spaced,
        };
        // In `token= user=ann` the token is empty.
        if form == Form::Tight && regex_is_match!(r"^= +[A-Za-z_.-]+=", rest) {
            written_sign = "=";
        }
        let (lead, name) = with_word_before(unclosed, lead).unwrap_or((lead, name));
        Some(Self {
            name: decoded_name(name),
            name_start: nearest + lead.len(),
            is_name_quoted: closed.get(unclosed.len()..)?.contains(['"', '\'']),
            lead: lead.chars().next_back(),
            is_declared: form != Form::Tight && mentions::is_declaration(lead),
            form,
            value_start: sign + written_sign.len(),
        })
    }

    /// For the assignment that a line begins with. `rest` is what is left of the line. A value that
    /// may be a secret `is_greedy`: it ends only where the next setting surely begins.
    pub fn extent_on_own_line(&self, rest: &str, is_greedy: bool, is_only_line: bool) -> Extent {
        let is_variable = !self.name.contains(char::is_lowercase);
        let next = match self.form {
            Form::Tight if is_greedy && is_only_line && is_form(rest) => next_assignment(rest),
            Form::Tight if is_greedy && is_variable => regex!(r"\s+[A-Z][A-Z0-9_]+=").find(rest),
            Form::Tight if is_greedy && !is_only_line && !is_form(rest) => {
                regex!(r",?\s+[A-Za-z_][A-Za-z0-9_.-]*=").find(rest)
            }
            Form::Colon | Form::Spaced if is_greedy => None,
            Form::Colon => regex!(r#"[,;] *["']?[A-Za-z_]+["']?: "#).find(rest),
            _ => next_assignment(rest),
        };
        let value = rest
            .get(..next.map_or(rest.len(), |next| next.start()))
            .unwrap_or_default()
            .trim_end();
        let is_data = self.form == Form::Tight && is_variable && !value.contains(['"', '\'']);
        let mention = if is_data {
            None
        } else {
            mentions::find(&self.name, value, self.form)
        };
        Extent {
            length: value.len(),
            mention,
        }
    }

    /// For an assignment inside a line. `quote` is that of the string in which it stands.
    pub fn extent_in_line(&self, rest: &str, quote: Option<char>) -> Extent {
        if self.form == Form::Tight && matches!(self.lead, Some('?' | '&')) {
            let end = regex!(
                r#"(?x) [\s"'<>]|&(?:amp;)?[A-Za-z_]
                [A-Za-z0-9_.%\[\]-]*=|&$|\)(?:$|[\s.,])"#
            );
            return Extent {
                length: end.find(rest).map_or(rest.len(), |end| end.start()),
                mention: None,
            };
        }
        // A header in a command's quotes, and a part of a connection string, may hold spaces.
        let fills_string = quote.is_some() && self.lead == quote && !self.is_name_quoted;
        let has_spaces = fills_string || (self.form == Form::Tight && self.lead == Some(';'));
        let scheme = regex!(r"^(?i-u:bearer|basic|token|digest|bot|apikey) +").find(rest);
        // In a connection string, braces let a value hold semicolons.
        let braced = regex!(r"^\{(?:[^{}]|\}\})*\}")
            .find(rest)
            .filter(|_| has_spaces);
        let known = scheme.or(braced).map_or(0, |start| start.end());
        let word = word_length(rest, known, has_spaces, quote);
        let written = rest.get(..word).unwrap_or_default();
        let near = rest
            .get(..rest.floor_char_boundary(mentions::MAX_LENGTH))
            .unwrap_or_default();
        // The comma before the next assignment tells code from data, so it is judged too.
        let with_comma = if near.get(word..).is_some_and(|after| after.starts_with(',')) {
            word + 1
        } else {
            word
        };
        let mention = mentions::find(
            &self.name,
            rest.get(..with_comma).unwrap_or_default(),
            self.form,
        )
        .or_else(|| {
            mentions::find(&self.name, near, self.form).filter(|_| self.form == Form::Spaced)
        });
        let length = without_closers(written).len();
        if mention.is_some() || self.form != Form::Colon || has_spaces || scheme.is_some() {
            return Extent { length, mention };
        }
        self.extent_in_sentence(written, near)
    }

    /// After a colon inside a line, the word that is `written` may begin a passphrase or a remark.
    fn extent_in_sentence(&self, written: &str, near: &str) -> Extent {
        let length = without_closers(written).len();
        let phrase = near
            .split([',', ';', '"', '\'', ')'])
            .next()
            .unwrap_or_default();
        let phrase =
            phrase.get(..next_assignment(phrase).map_or(phrase.len(), |next| next.start()));
        let phrase = phrase.unwrap_or_default().trim_end();
        if names::is_password(&self.name)
            && phrase.len() > length
            && !mentions::has_function_word(phrase)
        {
            return Extent {
                length: phrase.len(),
                mention: None,
            };
        }
        let is_plain_word = regex_is_match!(r"^[A-Za-z][a-z']*[.:]?$", written);
        Extent {
            length,
            mention: (is_plain_word && phrase.len() > written.len()).then_some(Mention::Prose),
        }
    }
}

/// Splits `text` before the word that precedes its last, where it takes both to name a secret,
/// as in `API key`. `lead` is all that stands before the last word.
fn with_word_before<'t>(text: &'t str, lead: &'t str) -> Option<(&'t str, &'t str)> {
    let last = text.get(lead.len()..)?;
    let wider_lead = lead
        .strip_suffix(' ')?
        .trim_end_matches(char::is_alphabetic);
    let both = text.get(wider_lead.len()..)?;
    (names::has_hint(last) && !names::is_secret(last) && names::is_secret(both))
        .then_some((wider_lead, both))
}

/// A form encodes the brackets in `user[password]`.
fn decoded_name(name: &str) -> Cow<'_, str> {
    if !name.contains('%') {
        return name.into();
    }
    Escaping::Percent
        .decode(name)
        .replace('[', ".")
        .replace(']', "")
        .into()
}

fn next_assignment(text: &str) -> Option<lazy_regex::regex::Match<'_>> {
    regex!(r"(?:[&,]\s*|\s+|;\s*(?:[A-Za-z]{1,20} ){0,2})[A-Za-z_][A-Za-z0-9_.%\[\]-]*=").find(text)
}

/// Whether the rest of a line is the rest of a form, and not a password with a `&` in it.
fn is_form(rest: &str) -> bool {
    regex_is_match!(
        r"(?x) ^[A-Za-z0-9_.%+~*-]*(?:&[A-Za-z_]
        [A-Za-z0-9_.%-]{2,}=[A-Za-z0-9_.%+~*-]*)+$",
        rest
    )
}

/// The length of the value that ends at a space, at its string's quote or at the next assignment.
fn word_length(rest: &str, from: usize, has_spaces: bool, quote: Option<char>) -> usize {
    let next = regex!(r"^(?:[&,] ?| |; ?(?:[A-Za-z]{1,20} ){0,2})[A-Za-z_][A-Za-z0-9_.%\[\]-]*=");
    let mut letters = rest.char_indices().skip_while(|(at, _)| *at < from);
    let end = letters.find(|&(at, letter)| {
        let after = rest.get(at..).unwrap_or_default();
        let closes_string =
            Some(letter) == quote && !after.chars().nth(1).is_some_and(char::is_alphanumeric);
        (letter.is_whitespace() && !has_spaces)
            || closes_string
            || after.starts_with("</")
            || (matches!(letter, '&' | ',' | ';' | ' ') && next.is_match(after))
    });
    end.map_or(rest.len(), |(at, _)| at)
}

/// The punctuation after a value belongs to the text around it, unless the value opened a bracket.
fn without_closers(written: &str) -> &str {
    let value = written.trim_end_matches([',', ';', ' ', '\r']);
    if value.contains(['(', '[', '{']) {
        value
    } else {
        value.trim_end_matches([')', ']', '}'])
    }
}
