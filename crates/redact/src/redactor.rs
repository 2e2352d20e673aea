//! What is known, and what was removed, in one answer.

use footbridge_api::Json;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::echoes::Echoes;
use crate::fields::FieldSet;
use crate::telltales;
use crate::verdict::Verdict;

/// How many names of removed fields are kept for the note that tells of them.
const MAX_NOTED_NAMES: usize = 20;
/// A longer name is cut short in that note.
const MAX_NOTED_LENGTH: usize = 60;
/// Records repeat a few names. A map keyed by ids or dates repeats none, and must not fill memory.
const MAX_REMEMBERED: usize = 2_000;

pub struct Redactor<'r> {
    pub(super) hidden: &'r FieldSet,
    pub(super) shown: &'r FieldSet,
    pub(super) echoes: Option<&'r Echoes>,
    verdicts: FxHashMap<String, Verdict>,
    /// XML wraps its records in elements that the docs leave out, so no path can start at its top.
    pub(super) ignores_anchors: bool,
    /// The names of the fields that were removed.
    pub removed: IndexSet<String, FxBuildHasher>,
    /// Whether [`crate::MARK`] was put into any text.
    pub has_marked: bool,
}

impl<'r> Redactor<'r> {
    pub fn new(hidden: &'r FieldSet, shown: &'r FieldSet, echoes: Option<&'r Echoes>) -> Self {
        Self {
            hidden,
            shown,
            echoes,
            verdicts: FxHashMap::default(),
            ignores_anchors: false,
            removed: IndexSet::default(),
            has_marked: false,
        }
    }

    /// All of the work at once. `written` is the text that `value` was read from.
    pub fn redact_json(&mut self, value: &mut Json<'_>, written: &str) {
        self.redact_by_name(value, false);
        self.redact_by_pattern(value, "", written);
    }

    pub fn has_echo(&self, written: &str) -> bool {
        self.echoes
            .is_some_and(|echoes| echoes.are_in(written.as_bytes()))
    }

    pub(super) fn verdict(&mut self, name: &str) -> Verdict {
        if let Some(known) = self.verdicts.get(name) {
            return *known;
        }
        let verdict = Verdict::of(name, self.hidden);
        if self.verdicts.len() < MAX_REMEMBERED {
            self.verdicts.insert(name.to_owned(), verdict);
        }
        verdict
    }

    pub(super) fn note_removed(&mut self, name: &str) {
        let is_new = self.removed.len() < MAX_NOTED_NAMES && !self.removed.contains(name);
        if is_new && !self.has_echo(name) && !telltales::has_any(name) {
            self.removed.insert(format!("{name:.MAX_NOTED_LENGTH$}"));
        }
    }
}
