//! Values that their column names, or the first cell of their row.

use footbridge_api::words;
use lazy_regex::regex_is_match;

use super::cells::{is_among_words, is_name, is_piece_of_text, is_word};
use super::fate::{Context, Fate, Field};
use super::kinds;
use crate::fields::Trail;
use crate::names;
use crate::redactor::Redactor;
use crate::roles::Role;
use crate::tree::{Kind, Tree};
use crate::verdict::Verdict;

/// A table with one of these headings says whose each token is, so its tokens give access.
const HOLDERS: &str = "user username login email owner account name service app client host";

struct Column {
    name: String,
    verdict: Verdict,
    /// The column holds the tokens of a text, which are words.
    has_words: bool,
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
        let mut columns = if pairs == Pairs::Surely {
            Vec::new()
        } else {
            self.header(first.items())
        };
        if context == Context::Ordinary {
            find_column_of_words(&mut columns, others);
        }
        let are_counts = rows.iter().all(ends_in_number);
        let has_header = columns.iter().any(|column| !column.verdict.is_plain);
        let heads_words = columns.iter().any(|column| column.has_words)
            && columns.iter().all(|column| is_piece_of_text(&column.name));
        let is_only_header =
            has_header && (pairs == Pairs::No || heads_words) && !others.is_empty();
        let is_two_texts =
            first.items().len() == 2 && first.items().iter().all(|cell| cell.kind() == Kind::Text);
        for (position, row) in rows
            .iter_mut()
            .enumerate()
            .skip(usize::from(is_only_header))
        {
            if let [label, value] = row.items_mut()
                && let label = label.text().unwrap_or_default()
                && !((are_counts || has_header) && self.is_harmless_tally(label, value))
                && self.goes_under(label, value, trail)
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
        if rows.iter().all(ends_in_number) {
            return Pairs::Surely;
        }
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
                has_words: false,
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
        let members = names.zip(cells.iter());
        let neighbours = has_value.then(|| self.neighbours(members.clone(), context));
        let secrets = if has_value {
            kinds::secret_fields(members)
        } else {
            &[]
        };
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
            let is_word = column.has_words && cell.text().is_some_and(is_piece_of_text);
            if is_word || (T::REMOVES_NAMES && is_among_words(&field)) {
                continue;
            }
            let is_secret_of_kind = secrets.contains(&trail.name) && !self.is_shown(&trail);
            match self.fate(&field, neighbours.as_ref(), context) {
                _ if is_secret_of_kind => self.mask(cell),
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
            let first = value.items().first();
            first.is_some_and(|row| row.items().len() == width)
        };
        let Some((_, rows)) = table.members().iter().find(|(_, value)| are_rows(value)) else {
            return;
        };
        let mut columns = Vec::new();
        for name in headings.items().iter().map(heading_name) {
            columns.push(Column {
                name: name.to_owned(),
                verdict: self.verdict(name),
                has_words: false,
            });
        }
        find_column_of_words(&mut columns, rows.items());
        let is_unwanted = self.take_secret_columns::<T>(&mut columns, parent);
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

    /// Says of each column whether it goes, and leaves in `columns` those that the rows keep.
    fn take_secret_columns<'t, T: Tree<'t>>(
        &mut self,
        columns: &mut Vec<Column>,
        parent: Option<&Trail<'_>>,
    ) -> Vec<bool> {
        let mut is_unwanted = Vec::new();
        for column in std::mem::take(columns) {
            let name = column.name.as_str();
            let is_secret = names::is_secret(name) && !column.has_words;
            let goes = (is_secret || column.verdict.may_be_hidden)
                && !self.is_shown(&Trail { name, parent });
            is_unwanted.push(goes);
            if goes && T::REMOVES_NAMES {
                self.note_removed(name);
            } else {
                columns.push(column);
            }
        }
        is_unwanted
    }
}

fn ends_in_number<'t, T: Tree<'t>>(row: &T) -> bool {
    row.items()
        .last()
        .is_some_and(|cell| cell.kind() == Kind::Number)
}

/// A column that is called just `token` holds words if most of its cells are words.
fn find_column_of_words<'t, T: Tree<'t>>(columns: &mut [Column], rows: &[T]) {
    let is_token = |column: &Column| {
        column.name.eq_ignore_ascii_case("token") && !column.verdict.may_be_hidden
    };
    let Some(position) = columns.iter().position(is_token) else {
        return;
    };
    let is_holder = |column: &Column| words::any_in(HOLDERS, &words::split(&column.name));
    if columns.iter().any(is_holder) {
        return;
    }
    let cells = || {
        rows.iter()
            .filter_map(|row| row.items().get(position)?.spelling())
    };
    let word_count = cells().filter(|cell| is_piece_of_text(cell)).count();
    if let Some(column) = columns.get_mut(position) {
        column.has_words = 2 * word_count > cells().count();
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
