//! What is known, and what was removed, in one answer. The work is in `removal` and `looks`.

use footbridge_api::Json;
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::names;
use super::removal::Verdict;
use crate::Credential;
use crate::fields::FieldSet;

pub(crate) struct Remover<'r> {
    pub(super) hidden: &'r FieldSet,
    pub(super) shown: &'r FieldSet,
    pub(super) credential: Option<&'r Credential>,
    pub(super) verdicts: FxHashMap<String, Verdict>,
    /// The names of the fields that were removed.
    pub removed: IndexSet<String, rustc_hash::FxBuildHasher>,
    /// Whether [`super::MARK`] was put into any text.
    pub has_marked: bool,
}

/// For logs: the value without anything that looks like a secret.
pub fn without_secrets(value: &mut Json<'_>, credential: Option<&Credential>) {
    let nothing = FieldSet::default();
    let text = value.to_text();
    Remover::new(&nothing, &nothing, credential).json(value, &text);
}

impl<'r> Remover<'r> {
    pub fn new(hidden: &'r FieldSet, shown: &'r FieldSet, credential: Option<&'r Credential>) -> Self {
        let (verdicts, removed) = Default::default();
        Self { hidden, shown, credential, verdicts, removed, has_marked: false }
    }

    /// All of the work at once. `written` is the text that `value` was read from.
    pub fn json(&mut self, value: &mut Json<'_>, written: &str) {
        self.by_name(value, false);
        self.by_look(value, "", written);
    }

    pub fn has_echo(&self, written: &str) -> bool {
        self.credential.is_some_and(|credential| credential.is_in(written.as_bytes()))
    }

    pub(super) fn is_hidden_name(&self, name: &str) -> bool {
        self.hidden.has_name(name) || (names::is_secret(name) && !self.shown.has_name(name))
    }

    /// Gives `false`, as the answer to whether the field is kept.
    pub(super) fn note_removed(&mut self, name: &str) -> bool {
        if self.removed.len() < 20 && !self.removed.contains(name) && !self.has_echo(name) {
            self.removed.insert(format!("{name:.60}"));
        }
        false
    }
}
