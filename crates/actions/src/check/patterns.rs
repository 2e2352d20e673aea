//! A schema's regular expressions, each compiled once.

use std::sync::{Arc, Mutex, PoisonError};

use fancy_regex::{Regex, RegexBuilder};
use rustc_hash::FxHashMap;

/// Only patterns with look-around or back-references backtrack at all.
const MAX_BACKTRACKING: usize = 200_000;

#[derive(Default)]
pub(crate) struct Patterns(Mutex<FxHashMap<String, Option<Arc<Regex>>>>);

impl Patterns {
    /// `None` where the pattern cannot be read, which leaves the check to the API.
    pub fn matches(&self, pattern: &str, text: &str) -> Option<bool> {
        let regex = {
            let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            match known.get(pattern) {
                Some(regex) => regex.clone(),
                None => known.entry(pattern.to_owned()).or_insert(compile(pattern)).clone(),
            }
        };
        Some(regex?.is_match(text).unwrap_or(false))
    }
}

fn compile(pattern: &str) -> Option<Arc<Regex>> {
    let translated = jsonschema_regex::to_rust_regex(pattern).unwrap_or(pattern.into());
    RegexBuilder::new(&translated).backtrack_limit(MAX_BACKTRACKING).build().ok().map(Arc::new)
}
