//! Values that are named by their position: in a pair, after a flag, or in a column.

use lazy_regex::regex_is_match;

use super::neighbours::Role;
use super::{Context, Fate, Field, Verdict};
use crate::fields::Trail;
use crate::tree::{Kind, Tree};
use crate::{Redactor, names, telltales};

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

/// Names of secrets that are everyday words too. Beside another word, they are just words.
const EVERYDAY_WORDS: [&str; 6] = ["salt", "cookie", "cookies", "pin", "pass", "secret"];

/// A longer heading is a sentence in a row of data.
const MAX_HEADING_WORDS: usize = 4;

struct Column {
    name: String,
    verdict: Verdict,
}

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

    /// Rows are a table under a header, or pairs of name and value. Where they could be either, they
    /// are treated as both. Says whether the first row is two headings, which are no pair.
    fn redact_rows<'t, T: Tree<'t>>(
        &mut self,
        rows: &mut [T],
        trail: Option<&Trail<'_>>,
        context: Context,
    ) -> bool {
        let Some((first, others)) = rows.split_first() else {
            return false;
        };
        let first_cells = || {
            rows.iter()
                .map(|row| row.items().first().and_then(Tree::text).unwrap_or_default())
        };
        let second = first
            .items()
            .get(1)
            .and_then(Tree::text)
            .unwrap_or_default();
        let may_be_pairs = first.items().len() == 2
            && first_cells().all(|text| text.split(' ').all(is_word) || names::is_variable(text))
            && !names::is_label(second)
            && (second.len() > names::MAX_LENGTH || self.verdict(second).is_plain);
        let has_digit = |text: &str| text.contains(|letter: char| letter.is_ascii_digit());
        let are_pairs = may_be_pairs
            && (first_cells().all(|text| regex_is_match!(r"^[A-Z][A-Z_]+$", text))
                || (has_digit(second) && !first_cells().any(has_digit)));
        let columns = if are_pairs {
            Vec::new()
        } else {
            self.header(first.items())
        };
        let has_header = columns.iter().any(|column| !column.verdict.is_plain);
        let is_only_header = has_header && !may_be_pairs && !others.is_empty();
        for (position, row) in rows
            .iter_mut()
            .enumerate()
            .skip(usize::from(is_only_header))
        {
            if let [label, value] = row.items_mut()
                && self.goes_under(label.text().unwrap_or_default(), value, trail)
            {
                self.mask(value);
            }
            if has_header && position > 0 {
                self.redact_row(row.items_mut(), &columns, trail, context);
            }
        }
        is_only_header
            && rows.first().is_some_and(|row| {
                row.items().len() == 2 && row.items().iter().all(|cell| cell.kind() == Kind::Text)
            })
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
        let (Some(label), Some(text)) = (label.text(), value.text()) else {
            return false;
        };
        if !names::has_hint(label) {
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

    fn goes_under<'t, T: Tree<'t>>(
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

    /// The columns that a first row names. Empty where it is a row of data.
    fn header<'t, T: Tree<'t>>(&mut self, cells: &[T]) -> Vec<Column> {
        let mut columns = Vec::new();
        for cell in cells {
            let name = cell.text().unwrap_or_default().trim();
            let name = if is_name(name) { name } else { "" };
            columns.push(Column {
                name: name.to_owned(),
                verdict: self.verdict(name),
            });
        }
        let numbers = cells
            .iter()
            .filter(|cell| cell.kind() == Kind::Number)
            .count();
        // A JSON row with a number is data. In a text, a year can head a column.
        if T::REMOVES_NAMES && numbers > 0 {
            Vec::new()
        } else {
            columns
        }
    }

    /// A row is judged as the record that it stands for.
    fn redact_row<'t, T: Tree<'t>>(
        &mut self,
        cells: &mut [T],
        columns: &[Column],
        parent: Option<&Trail<'_>>,
        context: Context,
    ) {
        let has_value = columns
            .iter()
            .take(cells.len())
            .any(|column| column.verdict.role != Role::None);
        let names = columns.iter().map(|column| column.name.as_str());
        let neighbours = has_value.then(|| self.neighbours(names.zip(cells.iter()), context));
        for (column, cell) in columns.iter().zip(cells) {
            let trail = Trail {
                name: &column.name,
                parent,
            };
            let field = Field {
                trail,
                verdict: column.verdict,
                value: &*cell,
            };
            if T::REMOVES_NAMES && is_among_words(&field) {
                continue;
            }
            match self.fate(&field, neighbours.as_ref(), context) {
                Fate::Removed => self.mask(cell),
                Fate::Kept(Context::InsideSecret) if cell.kind() == Kind::Record => {
                    self.apply_rules(cell, Some(&trail), Context::InsideSecret);
                }
                Fate::Kept(_) => {}
            }
        }
    }

    /// A table as `{"columns": ["user", "password"], "rows": [[..]]}` loses its secret columns.
    pub(super) fn remove_columns<'t, T: Tree<'t>>(
        &mut self,
        table: &mut T,
        head: usize,
        parent: Option<&Trail<'_>>,
    ) {
        let Some((_, headings)) = table.members().get(head) else {
            return;
        };
        let width = headings.items().len();
        let are_rows = |value: &T| {
            value
                .items()
                .first()
                .is_some_and(|row| row.items().len() == width)
        };
        if !table.members().iter().any(|(_, value)| are_rows(value)) {
            return;
        }
        let mut columns = Vec::new();
        let mut is_unwanted = Vec::new();
        for name in headings.items().iter().map(heading_name) {
            let verdict = self.verdict(name);
            let is_shown = self.is_shown(&Trail { name, parent });
            let goes = !is_shown && (verdict.may_be_hidden || names::is_secret(name));
            is_unwanted.push(goes);
            if goes && T::REMOVES_NAMES {
                self.note_removed(name);
            } else {
                columns.push(Column {
                    name: name.to_owned(),
                    verdict,
                });
            }
        }
        let needs_rules = columns.iter().any(|column| !column.verdict.is_plain);
        for (position, (_, value)) in table.members_mut().iter_mut().enumerate() {
            if position == head && T::REMOVES_NAMES {
                value.remove_items(&is_unwanted);
            } else if position != head && are_rows(value) {
                for row in value.items_mut() {
                    row.remove_items(&is_unwanted);
                    if needs_rules {
                        self.redact_row(row.items_mut(), &columns, parent, Context::Ordinary);
                    }
                }
            }
        }
    }
}

fn heading_name<'h, 't: 'h, T: Tree<'t>>(heading: &'h T) -> &'h str {
    let named = heading.members().iter().find(|(name, _)| name == "name");
    let name = named
        .map_or(heading, |(_, name)| name)
        .text()
        .unwrap_or_default();
    if name.len() <= names::MAX_LENGTH {
        name
    } else {
        ""
    }
}

/// Whether a cell can name others. `Reset a password` is data.
fn is_name(cell: &str) -> bool {
    let is_sentence = || {
        cell.split(' ').count() > MAX_HEADING_WORDS
            || regex_is_match!(r"(?i-u)(?:^| )(?:an?|the|your) ", cell)
    };
    cell.len() <= names::MAX_LENGTH && !(cell.contains(' ') && is_sentence())
}

/// Whether the text reads like a tag or a name, such as `oauth2`, `2fa` or `two-factor`.
fn is_word(text: &str) -> bool {
    regex_is_match!(r"^(?:[0-9]?[^\x00-@\[-`{-~]+[_./-]?)*[0-9]?$", text)
        && !telltales::looks_random(text)
}

/// Whether the field is two words of a list, as in `["salt", "black pepper"]`.
fn is_among_words<'t, T: Tree<'t>>(field: &Field<'_, T>) -> bool {
    EVERYDAY_WORDS
        .iter()
        .any(|word| word.eq_ignore_ascii_case(field.trail.name))
        && !field.verdict.may_be_hidden
        && field
            .value
            .text()
            .is_some_and(|text| text.split(' ').all(is_word))
}
