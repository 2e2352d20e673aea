//! Values that their column names, or the first cell of their row.

use lazy_regex::regex_is_match;

use super::cells::{is_among_words, is_name, is_word};
use super::fate::{Context, Fate, Field};
use crate::fields::Trail;
use crate::names;
use crate::redactor::Redactor;
use crate::roles::Role;
use crate::tree::{Kind, Tree};
use crate::verdict::Verdict;

struct Column {
    name: String,
    verdict: Verdict,
}

/// Whether rows of two cells are each a name with its value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pairs {
    No,
    Perhaps,
    Surely,
}

impl Redactor<'_> {
    /// Rows are a table under a header, or pairs of name and value. Where they could be either,
    /// they are treated as both. Says whether the first row is two headings, which are no pair.
    pub(super) fn redact_rows<'t, T: Tree<'t>>(
        &mut self,
        rows: &mut [T],
        trail: Option<&Trail<'_>>,
        context: Context,
    ) -> bool {
        let Some((first, others)) = rows.split_first() else {
            return false;
        };
        let pairs = self.pairs(first.items(), rows);
        let columns = if pairs == Pairs::Surely {
            Vec::new()
        } else {
            self.header(first.items())
        };
        let has_header = columns.iter().any(|column| !column.verdict.is_plain);
        let is_only_header = has_header && pairs == Pairs::No && !others.is_empty();
        let is_two_texts =
            first.items().len() == 2 && first.items().iter().all(|cell| cell.kind() == Kind::Text);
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
        is_only_header && is_two_texts
    }

    fn pairs<'t, T: Tree<'t>>(&mut self, first_row: &[T], rows: &[T]) -> Pairs {
        let [_, second] = first_row else {
            return Pairs::No;
        };
        let second = second.text().unwrap_or_default();
        let labels = || {
            let first_cells = rows.iter().map(|row| row.items().first());
            first_cells.map(|cell| cell.and_then(Tree::text).unwrap_or_default())
        };
        let may_be_pairs = labels()
            .all(|text| text.split(' ').all(is_word) || names::is_variable(text))
            && !names::is_label(second)
            && (second.len() > names::MAX_LENGTH || self.verdict(second).is_plain);
        if !may_be_pairs {
            return Pairs::No;
        }
        let has_digit = |text: &str| text.contains(|letter: char| letter.is_ascii_digit());
        let are_variables = labels().all(|text| regex_is_match!(r"^[A-Z][A-Z_]+$", text));
        if are_variables || (has_digit(second) && !labels().any(has_digit)) {
            Pairs::Surely
        } else {
            Pairs::Perhaps
        }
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
