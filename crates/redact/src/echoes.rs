//! The forms in which an API could repeat a credential that it was sent.

use std::borrow::Cow;
use std::ops::Range;

use memchr::memmem::Finder;

use crate::edits::{self, Edit};

/// Anything shorter would match ordinary text, and protects nothing anyway.
const SHORTEST_ECHO: usize = 4;

pub struct Echoes(Vec<Finder<'static>>);

impl Echoes {
    pub fn new(mut spellings: Vec<String>) -> Self {
        spellings.retain(|spelling| spelling.len() >= SHORTEST_ECHO);
        spellings.sort();
        spellings.dedup();
        Self(
            spellings
                .iter()
                .map(|spelling| Finder::new(spelling).into_owned())
                .collect(),
        )
    }

    pub fn are_in(&self, bytes: &[u8]) -> bool {
        self.0.iter().any(|echo| echo.find(bytes).is_some())
    }

    pub fn redact<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let found = self.find(text).map(Edit::mark).collect();
        edits::apply(text, found).map_or(Cow::Borrowed(text), Cow::Owned)
    }

    pub(super) fn find(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        self.0.iter().flat_map(move |echo| {
            echo.find_iter(text.as_bytes())
                .map(|start| start..start + echo.needle().len())
        })
    }
}
