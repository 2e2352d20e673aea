//! Values that the item before them names: in a pair, or after a flag.

use super::cells::{is_among_words, is_name, is_tally, is_word};
use super::fate::{Context, Fate, Field};
use crate::fields::Trail;
use crate::names;
use crate::redactor::Redactor;
use crate::tree::{Kind, Tree};

/// The ends of the names of lists that hold words or names, and never a name with its value.
const WORD_LISTS: [&str; 11] = [
    "tags",
    "topics",
    "labels",
    "keywords",
    "categories",
    "required",
    "enum",
    "fields",
    "columns",
    "scopes",
    "names",
];

impl Redactor<'_> {
    /// Applies the rules to a list and to all that is inside it.
    pub(super) fn redact_list<'t, T: Tree<'t>>(
        &mut self,
        list: &mut T,
        trail: Option<&Trail<'_>>,
        context: Context,
    ) {
        let Some(first) = list.items().first() else {
            return;
        };
        let first_kind = first.kind();
        let mut has_header = false;
        if !first.items().is_empty() {
            has_header = self.redact_rows(list.items_mut(), trail, context);
        } else if first_kind != Kind::Record {
            self.redact_sequence(list.items_mut(), trail);
        }
        let headers = usize::from(has_header && first_kind == Kind::List);
        for item in list.items_mut().iter_mut().skip(headers) {
            self.apply_rules(item, trail, context);
        }
    }

    /// Arguments as `["--api-key", "..."]`, and a header or a setting as `["X-Api-Key", "..."]`.
    fn redact_sequence<'t, T: Tree<'t>>(&mut self, items: &mut [T], trail: Option<&Trail<'_>>) {
        let is_pair = items.len() == 2 && self.is_lone_pair(items, trail);
        let are_headers = trail.is_some_and(|trail| names::ends_with(trail.name, "rawheaders"));
        for position in 1..items.len() {
            let Some([before, value]) = items.get_mut(position - 1..=position) else {
                break;
            };
            let label = before.text().unwrap_or_default();
            let goes = if label.starts_with('-') {
                let is_next_flag = value.text().is_some_and(|text| text.starts_with("--"));
                !is_next_flag
                    && names::flag_name(label)
                        .is_some_and(|name| self.goes_under(name, value, trail))
            } else {
                is_pair
                    || (are_headers && position % 2 == 1 && self.goes_under(label, value, trail))
            };
            if goes {
                self.mask(value);
            }
        }
    }

    /// Two strings are more often two words, so the second must not read like one.
    fn is_lone_pair<'t, T: Tree<'t>>(&mut self, items: &[T], trail: Option<&Trail<'_>>) -> bool {
        let [label, value] = items else { return false };
        let label = label.text().unwrap_or_default();
        let Some(text) = value.text() else {
            return false;
        };
        if !names::has_hint(label) || self.is_harmless_tally(label, value) {
            return false;
        }
        let is_word_list = |trail: &Trail<'_>| {
            WORD_LISTS
                .iter()
                .any(|end| names::ends_with(trail.name, end))
        };
        let is_value = names::ends_with(label, "authorization") && text.contains(' ')
            || (names::is_variable(label) && !names::is_variable(text))
            || (!text.contains(' ')
                && (!is_word(text) || text.ends_with(|last: char| last.is_ascii_digit())));
        is_value && !trail.is_some_and(is_word_list) && self.goes_under(label, value, trail)
    }

    /// A number under a name that the owner hides goes, whatever it counts.
    pub(super) fn is_harmless_tally<'t, T: Tree<'t>>(&self, word: &str, count: &T) -> bool {
        is_tally(word, count) && !self.hidden.has_name(word)
    }

    pub(super) fn goes_under<'t, T: Tree<'t>>(
        &mut self,
        label: &str,
        value: &T,
        parent: Option<&Trail<'_>>,
    ) -> bool {
        if label.is_empty() || !is_name(label) {
            return false;
        }
        let label = label.trim();
        let verdict = self.verdict(label);
        let field = Field {
            trail: Trail {
                name: label,
                parent,
            },
            verdict,
            value,
        };
        verdict.is_suspect()
            && !is_among_words(&field)
            && matches!(self.fate_under_label(&field), Some(Fate::Removed))
    }
}
