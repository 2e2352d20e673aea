//! Builds the tree from `jiter`'s tokens.

use std::borrow::Cow;

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType, Peek};

use super::{Json, Member};

pub const MAX_DEPTH: usize = 128;
/// A larger object is more often a map than one of many like it.
const MAX_GUESSED_MEMBERS: usize = 64;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ParseError {
    #[error("it is nested more than {MAX_DEPTH} levels deep")]
    TooDeep,
    #[error("{0}")]
    Syntax(String),
}

pub(super) enum Stop {
    TooDeep,
    Token(Box<JiterError>),
}

impl From<JiterError> for Stop {
    #[cold]
    fn from(error: JiterError) -> Self {
        Self::Token(Box::new(error))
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
            Stop::Token(error) => {
                ParseError::Syntax(error.description(&Jiter::new(text.as_bytes())))
            }
        })
    }
}

fn read_all(text: &str) -> Result<Json<'_>, Stop> {
    let mut reader = Reader::new(text);
    let first = reader.tokens.peek()?;
    let tree = reader.whole(first, 0)?;
    reader.tokens.finish()?;
    Ok(tree)
}

pub(super) struct Reader<'a> {
    pub text: &'a str,
    pub tokens: Jiter<'a>,
    /// The members of the last object at each depth, as a guess at those of the next.
    sizes: [u8; MAX_DEPTH],
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            tokens: Jiter::new(text.as_bytes()).with_allow_inf_nan(),
            sizes: [0; MAX_DEPTH],
        }
    }

    pub fn whole(&mut self, peek: Peek, depth: usize) -> Result<Json<'a>, Stop> {
        let mut value = Json::Null;
        self.value(peek, depth, &mut value).map(|()| value)
    }

    /// Gives the place for its value.
    #[inline(always)]
    pub fn add_member<'m>(
        text: &'a str,
        key: &str,
        members: &'m mut Vec<Member<'a>>,
    ) -> Option<&'m mut Json<'a>> {
        // Unlike `push`, this makes room first and then builds the member in it.
        members.extend(std::iter::once_with(|| (borrow(text, key), Json::Null)));
        members.last_mut().map(|(_, value)| value)
    }

    /// Each value is written where it will stay: moving it there would take as long as reading it.
    #[inline(always)]
    pub fn value(&mut self, peek: Peek, depth: usize, place: &mut Json<'a>) -> Result<(), Stop> {
        // It holds null, which needs no dropping.
        let mut put = |value| std::mem::forget(std::mem::replace(place, value));
        match peek {
            Peek::Null => self.tokens.known_null()?,
            Peek::True | Peek::False => put(Json::Bool(self.tokens.known_bool(peek)?)),
            Peek::String => put(Json::String(borrow(self.text, self.tokens.known_str()?))),
            Peek::Array | Peek::Object if depth == MAX_DEPTH => return Err(Stop::TooDeep),
            Peek::Array => self.array(depth, place)?,
            Peek::Object => self.object(depth, place)?,
            _ => {
                let start = self.tokens.current_index();
                self.tokens.known_number_bytes(peek)?;
                let written = self
                    .text
                    .get(start..self.tokens.current_index())
                    .unwrap_or_default();
                match written.as_bytes().last() {
                    Some(b'0'..=b'9') => put(Json::Number(written.into())),
                    _ => put(Json::String(written.into())),
                }
            }
        }
        Ok(())
    }

    fn array(&mut self, depth: usize, place: &mut Json<'a>) -> Result<(), Stop> {
        let mut items = Vec::new();
        let mut next = self.tokens.known_array()?;
        while let Some(peek) = next {
            self.value(peek, depth + 1, items.push_mut(Json::Null))?;
            next = self.tokens.array_step()?;
        }
        *place = Json::Array(items);
        Ok(())
    }

    fn object(&mut self, depth: usize, place: &mut Json<'a>) -> Result<(), Stop> {
        let mut members = self.room_for_members(depth);
        let mut next = self.tokens.known_object()?;
        while let Some(key) = next {
            let Some(member) = Self::add_member(self.text, key, &mut members) else {
                break;
            };
            let peek = self.tokens.peek()?;
            self.value(peek, depth + 1, member)?;
            next = self.tokens.next_key()?;
        }
        *place = self.finish_object(depth, members);
        Ok(())
    }

    #[inline(always)]
    pub fn room_for_members(&self, depth: usize) -> Vec<Member<'a>> {
        Vec::with_capacity(self.sizes.get(depth).map_or(0, |size| usize::from(*size)))
    }

    #[inline(always)]
    pub fn finish_object(&mut self, depth: usize, mut members: Vec<Member<'a>>) -> Json<'a> {
        if let Some(size) = self.sizes.get_mut(depth) {
            *size = members.len().min(MAX_GUESSED_MEMBERS) as u8;
        }
        if members.capacity() > 2 * members.len() {
            members.shrink_to_fit();
        }
        Json::object(members)
    }
}

/// `jiter` hands out a slice of the input unless the string had escapes, but ties both to itself.
#[inline(always)]
pub(super) fn borrow<'a>(text: &'a str, piece: &str) -> Cow<'a, str> {
    let start = piece.as_ptr().addr().wrapping_sub(text.as_ptr().addr());
    text.get(start..start.wrapping_add(piece.len()))
        .map_or_else(|| Cow::Owned(piece.to_owned()), Cow::Borrowed)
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
        assert_eq!(
            round_trip(r#"{"a": 1, "b": 2, "\u0061": 3}"#),
            r#"{"a":3,"b":2}"#
        );
        for count in [30, 300] {
            let others: String = (0..count).map(|at| format!(r#""k{at}":0,"#)).collect();
            assert_eq!(
                round_trip(&format!(r#"{{"a":1,{others}"a":2,"z":0}}"#)),
                format!(r#"{{"a":2,{others}"z":0}}"#)
            );
        }
    }

    #[test]
    fn half_an_emoji_does_not_cost_the_document() {
        let text = r#"["cut \ud83d", "\udc00", "\ud83d\ude00", "\\ud83d"]"#;
        assert_eq!(
            round_trip(text),
            "[\"cut \u{fffd}\",\"\u{fffd}\",\"😀\",\"\\\\ud83d\"]"
        );
    }

    #[test]
    fn non_finite_numbers_become_strings() {
        assert_eq!(round_trip("[NaN, -Infinity]"), r#"["NaN","-Infinity"]"#);
    }

    #[test]
    fn depth_is_limited_exactly() {
        let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
        assert!(Json::parse(&nested(MAX_DEPTH)).is_ok());
        assert_eq!(
            Json::parse(&nested(MAX_DEPTH + 1)),
            Err(ParseError::TooDeep)
        );
    }
}
