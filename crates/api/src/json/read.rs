//! Builds the tree from `jiter`'s tokens.

use std::borrow::Cow;

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType, Peek};

use super::{Json, Member};

pub const MAX_DEPTH: usize = 128;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ParseError {
    #[error("it is nested more than {MAX_DEPTH} levels deep")]
    TooDeep,
    #[error("{0}")]
    Syntax(String),
}

enum Stop {
    TooDeep,
    Token(JiterError),
}

impl From<JiterError> for Stop {
    fn from(error: JiterError) -> Self {
        Self::Token(error)
    }
}

impl<'a> Json<'a> {
    /// Reads JSON as real servers write it: `NaN` and `Infinity` become strings, and half of a
    /// surrogate pair (text cut in the middle of an emoji) becomes U+FFFD.
    pub fn parse(text: &'a str) -> Result<Self, ParseError> {
        let tree = match read_all(text) {
            Err(Stop::Token(error)) if is_lone_surrogate(&error) => {
                read_all(&mend_surrogates(text)).map(|tree| tree.to_static())
            }
            other => other,
        };
        tree.map_err(|stop| match stop {
            Stop::TooDeep => ParseError::TooDeep,
            Stop::Token(error) => ParseError::Syntax(error.description(&Jiter::new(text.as_bytes()))),
        })
    }
}

fn read_all(text: &str) -> Result<Json<'_>, Stop> {
    let mut tokens = Jiter::new(text.as_bytes()).with_allow_inf_nan();
    let first = tokens.peek()?;
    let tree = read(text, &mut tokens, first, 0, &mut Vec::new())?;
    tokens.finish()?;
    Ok(tree)
}

/// `open` gathers the members of the unfinished objects, so that each gets a list of just its size.
fn read<'a>(
    text: &'a str,
    tokens: &mut Jiter<'a>,
    peek: Peek,
    depth: usize,
    open: &mut Vec<Member<'a>>,
) -> Result<Json<'a>, Stop> {
    Ok(match peek {
        Peek::Null => tokens.known_null().map(|()| Json::Null)?,
        Peek::True | Peek::False => Json::Bool(tokens.known_bool(peek)?),
        Peek::String => Json::String(borrow(text, tokens.known_str()?)),
        Peek::Array | Peek::Object if depth == MAX_DEPTH => return Err(Stop::TooDeep),
        Peek::Array => {
            let mut items = Vec::new();
            let mut next = tokens.known_array()?;
            while let Some(peek) = next {
                items.push(read(text, tokens, peek, depth + 1, open)?);
                next = tokens.array_step()?;
            }
            Json::Array(items)
        }
        Peek::Object => {
            let start = open.len();
            let mut next = tokens.known_object()?.map(|key| borrow(text, key));
            while let Some(key) = next {
                let peek = tokens.peek()?;
                let value = read(text, tokens, peek, depth + 1, open)?;
                open.push((key, value));
                next = tokens.next_key()?.map(|key| borrow(text, key));
            }
            Json::object(open.drain(start..).collect())
        }
        _ => {
            let start = tokens.current_index();
            tokens.known_skip(peek)?;
            let written = text.get(start..tokens.current_index()).unwrap_or_default();
            if written.ends_with(|last: char| last.is_ascii_digit()) {
                Json::Number(written.into())
            } else {
                Json::String(written.into())
            }
        }
    })
}

/// `jiter` hands out a slice of the input unless the string had escapes, but ties both to itself.
fn borrow<'a>(text: &'a str, piece: &str) -> Cow<'a, str> {
    let start = piece.as_ptr().addr().wrapping_sub(text.as_ptr().addr());
    match text.get(start..start.wrapping_add(piece.len())) {
        Some(slice) => Cow::Borrowed(slice),
        None => Cow::Owned(piece.to_owned()),
    }
}

fn is_lone_surrogate(error: &JiterError) -> bool {
    use JsonErrorType::{LoneLeadingSurrogateInHexEscape, UnexpectedEndOfHexEscape};
    matches!(
        error.error_type,
        JiterErrorType::JsonError(LoneLeadingSurrogateInHexEscape | UnexpectedEndOfHexEscape)
    )
}

fn mend_surrogates(text: &str) -> String {
    let unit = |rest: &str| u16::from_str_radix(rest.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let mut mended = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(at) = rest.find('\\') {
        let (before, escape) = rest.split_at(at);
        mended.push_str(before);
        let (length, replacement) = match (unit(escape), escape.get(6..).and_then(unit)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => (12, None),
            (Some(0xD800..=0xDFFF), _) => (6, Some("\\ufffd")),
            _ => (escape.ceil_char_boundary(2), None),
        };
        let (written, after) = escape.split_at(length);
        mended.push_str(replacement.unwrap_or(written));
        rest = after;
    }
    mended + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    fn round_trip(text: &str) -> String {
        Json::parse(text).unwrap().to_text()
    }

    #[test]
    fn numbers_keep_their_spelling() {
        let text = "[0.10,1E5,-0,123456789012345678901234567890,1e999]";
        assert_eq!(round_trip(text), text);
    }

    #[test]
    fn the_last_of_a_repeated_key_wins() {
        assert_eq!(round_trip(r#"{"a": 1, "b": 2, "\u0061": 3}"#), r#"{"a":3,"b":2}"#);
    }

    #[test]
    fn half_an_emoji_does_not_cost_the_document() {
        let text = r#"["cut \ud83d", "\udc00", "\ud83d\ude00", "\\ud83d"]"#;
        assert_eq!(round_trip(text), "[\"cut \u{fffd}\",\"\u{fffd}\",\"😀\",\"\\\\ud83d\"]");
    }

    #[test]
    fn non_finite_numbers_become_strings() {
        assert_eq!(round_trip("[NaN, -Infinity]"), r#"["NaN","-Infinity"]"#);
    }

    #[test]
    fn depth_is_limited_exactly() {
        let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
        assert!(Json::parse(&nested(MAX_DEPTH)).is_ok());
        assert_eq!(Json::parse(&nested(MAX_DEPTH + 1)), Err(ParseError::TooDeep));
    }
}
