//! Other endpoints that a path value could lead to.
//!
//! `GET /users/{name}` with the name `export` is `GET /users/export` to the server. So is a value
//! with a slash in it, on the many servers that decode `%2F` before they route.

use footbridge_api::{Part, Template};
use percent_encoding::percent_decode_str;

#[derive(Debug, Default)]
pub(crate) struct Rivals(Vec<(String, Template)>);

impl Rivals {
    /// `others` are the paths of the operations with the same method and server.
    pub fn new<'a>(own: &Template, others: impl Iterator<Item = &'a str>) -> Self {
        if own.path_inputs().next().is_none() {
            return Self::default();
        }
        let fixed = own.segments.iter().take_while(|segment| has_no_input(segment));
        let could_meet = |other: &Template| {
            let starts_alike = fixed
                .clone()
                .zip(&other.segments)
                .all(|(own, theirs)| own == theirs || !has_no_input(theirs));
            starts_alike && other.segments.len() >= own.segments.len()
        };
        let parsed = others.map(|path| (path, Template::parse(path))).filter(|(_, other)| could_meet(other));
        Self(parsed.map(|(path, other)| (path.to_owned(), other)).collect())
    }

    /// The endpoint that would take `path` from the one that it was built for.
    pub fn taking(&self, own: &Template, path: &str) -> Option<&str> {
        if self.0.is_empty() {
            return None;
        }
        let decoded = percent_decode_str(path).decode_utf8_lossy();
        let segments: Vec<_> = decoded.split('/').skip(1).collect();
        let takes = |other: &Template| {
            other.segments.len() == segments.len()
                && other.segments.iter().zip(&segments).all(|(parts, text)| matches(parts, text))
                && (segments.len() != own.segments.len() || is_more_specific(other, own))
        };
        self.0.iter().find(|(_, other)| takes(other)).map(|(path, _)| path.as_str())
    }
}

fn has_no_input(segment: &[Part]) -> bool {
    segment.iter().all(|part| part.input().is_none())
}

/// Routers prefer fixed text to a placeholder, from left to right.
fn is_more_specific(other: &Template, own: &Template) -> bool {
    let fixedness = |segment: &Vec<Part>| {
        (has_no_input(segment), segment.iter().filter_map(Part::text).map(str::len).sum::<usize>())
    };
    other.segments.iter().map(fixedness).gt(own.segments.iter().map(fixedness))
}

fn matches(parts: &[Part], text: &str) -> bool {
    let mut rest = text;
    let mut after_input = false;
    for (at, part) in parts.iter().enumerate() {
        let Some(fixed) = part.text() else {
            after_input = true;
            continue;
        };
        let from = if after_input { rest.ceil_char_boundary(1) } else { 0 };
        let tail = rest.get(from..).unwrap_or_default();
        let found = if after_input && at + 1 == parts.len() { tail.rfind(fixed) } else { tail.find(fixed) };
        match found {
            Some(start) if after_input || start == 0 => {
                rest = tail.get(start + fixed.len()..).unwrap_or_default()
            }
            _ => return false,
        }
        after_input = false;
    }
    rest.is_empty() != after_input
}
