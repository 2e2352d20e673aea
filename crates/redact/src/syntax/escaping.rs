//! How a value is written inside its syntax, and the way back from the value to the text.

use std::borrow::Cow;

use lazy_regex::{regex, regex_is_match};

use crate::edits::Edit;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Escaping {
    None,
    Backslash,
    Entities,
    /// This quote is written twice, as in CSV.
    Doubled(char),
    Percent,
}

impl Escaping {
    pub fn decode(self, written: &str) -> Cow<'_, str> {
        let is_plain = match self {
            Self::None => true,
            Self::Backslash => !written.contains('\\'),
            Self::Entities => !written.contains('&'),
            Self::Doubled(quote) => !written.contains(quote),
            Self::Percent => !written.contains(['%', '+']),
        };
        if is_plain {
            return written.into();
        }
        let mut decoded = String::with_capacity(written.len());
        let mut rest = written;
        while let Some((letter, length)) = self.first_letter(rest) {
            decoded.push(letter);
            rest = rest.get(length..).unwrap_or_default();
        }
        decoded.into()
    }

    /// Turns edits of the decoded value, which are in order, into edits of the text in which
    /// `written` begins at `start`.
    pub fn relocate(self, written: &str, start: usize, edits: &mut [Edit]) {
        let mut in_decoded = 0;
        let mut in_written = 0;
        let mut advance_to = |place: usize| {
            while in_decoded < place
                && let Some((letter, length)) = written
                    .get(in_written..)
                    .and_then(|rest| self.first_letter(rest))
            {
                in_decoded += letter.len_utf8();
                in_written += length;
            }
            start + in_written
        };
        for edit in edits {
            edit.range = advance_to(edit.range.start)..advance_to(edit.range.end);
            if edit.replacement.contains(['"', '+']) {
                edit.replacement = self.encode(&edit.replacement).into();
            }
        }
    }

    /// Only quotes, their escapes and the `+` of base64 need it: the mark itself stays legible, so
    /// that a change which would write it back is recognised.
    fn encode(self, replacement: &str) -> String {
        match self {
            Self::Backslash => replacement.replace('\\', "\\\\").replace('"', "\\\""),
            Self::Entities => replacement.replace('"', "&quot;"),
            Self::Doubled('"') => replacement.replace('"', "\"\""),
            Self::Percent => replacement.replace('"', "%22").replace('+', "%2B"),
            Self::None | Self::Doubled(_) => replacement.to_owned(),
        }
    }

    /// The first letter that `written` stands for, and the bytes that spell it.
    fn first_letter(self, written: &str) -> Option<(char, usize)> {
        let first = written.chars().next()?;
        let escape = match (self, first) {
            (Self::Backslash, '\\') => backslash_escape(written),
            (Self::Entities, '&') => entity(written),
            (Self::Doubled(quote), _)
                if first == quote && written.chars().nth(1) == Some(quote) =>
            {
                Some((quote, 2))
            }
            (Self::Percent, '%') => {
                by_number(written, 1..3).filter(|(letter, _)| letter.is_ascii())
            }
            (Self::Percent, '+') => Some((' ', 1)),
            _ => None,
        };
        Some(escape.unwrap_or((first, first.len_utf8())))
    }
}

fn backslash_escape(written: &str) -> Option<(char, usize)> {
    match written.chars().nth(1)? {
        'n' => Some(('\n', 2)),
        'r' => Some(('\r', 2)),
        't' => Some(('\t', 2)),
        'u' => by_number(written, 2..6),
        'x' => by_number(written, 2..4),
        letter @ ('"' | '\'' | '\\' | '/' | ' ') => Some((letter, 2)),
        _ => None,
    }
}

fn by_number(written: &str, digits: std::ops::Range<usize>) -> Option<(char, usize)> {
    let number = u32::from_str_radix(written.get(digits.clone())?, 16).ok()?;
    Some((char::from_u32(number)?, digits.end))
}

fn entity(written: &str) -> Option<(char, usize)> {
    let entity = regex!(r"^&#?[A-Za-z0-9]{1,10};").find(written)?.as_str();
    let decoded = html_escape::decode_html_entities(entity);
    let letter = decoded.chars().next().filter(|_| decoded != entity)?;
    Some((letter, entity.len()))
}

/// Whether the value that begins the text is encoded as in a form.
pub(super) fn is_encoded(text: &str) -> bool {
    regex_is_match!(r"^[A-Za-z0-9_.~*+-]*%[0-9A-Fa-f]{2}", text)
}
