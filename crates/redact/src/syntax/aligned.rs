//! Reads a table whose columns only spaces set apart, as commands and data frames print them.
//!
//! A cell belongs to the heading that it stands under, whether it is set to the left or the right.

use std::ops::Range;

use lazy_regex::{regex, regex_is_match};

use super::escaping::Escaping;
use super::mentions::{self, Mention};
use super::node::Node;
use super::quoted::Read;
use super::source::IsSuspect;
use crate::names;

/// Each row costs a look at every heading, so their number is bounded.
const MAX_HEADINGS: usize = 64;

/// Words on a line: where the text has them, and in which columns of the screen they stand.
#[derive(Clone)]
struct Piece {
    span: Range<usize>,
    columns: Range<usize>,
}

/// What stands to the left of all headings, as a data frame's index does, then a cell for each.
type Row = Vec<Option<Piece>>;

impl Piece {
    fn extend_to(&mut self, last: &Self) {
        self.span.end = last.span.end;
        self.columns.end = last.columns.end;
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.columns.start < other.columns.end && other.columns.start < self.columns.end
    }

    fn lines_up_with(&self, other: &Self) -> bool {
        self.columns.start == other.columns.start || self.columns.end == other.columns.end
    }

    fn is_one_space_before(&self, next: &Self) -> bool {
        self.columns.end + 1 == next.columns.start
    }
}

/// Reads the table whose header is `line`, if it is one and has a column that could be secret.
pub(super) fn read<'t>(
    text: &'t str,
    line: Range<usize>,
    is_suspect: IsSuspect<'_>,
) -> Option<Read<'t>> {
    let header = text.get(line.clone())?.trim_end();
    if !regex_is_match!(r"^ *[\p{L}_#][\w.()/%#-]*(?: +[\w.()/%#\\-]+)+$", header) {
        return None;
    }
    let mut below = lines_from(text, line.end + 1).filter(|row| !is_rule(text, row));
    // A data frame names its index on a line of its own.
    let first_row = below
        .clone()
        .take(2)
        .find(|row| words(text, row).len() != 1)?;
    let has_gap = |line: &str| line.trim().contains("  ");
    if !(has_gap(header) || has_gap(text.get(first_row.clone())?))
        || mentions::has_function_word(header)
    {
        return None;
    }
    let first_words = words(text, &first_row);
    let headings = headings(&words(text, &line), &first_words)?;
    let first_cells = aligned_row(&first_words, &headings)
        .or_else(|| row_in_order(&phrases(&first_words), &headings).filter(|_| has_gap(header)))?;
    let has_index = first_cells.first().is_some_and(Option::is_some);
    if !is_header(text, &headings, has_index, is_suspect)
        || continues_table(text, line.start, &headings)
    {
        return None;
    }

    let header_cells = [None].into_iter().chain(headings.iter().cloned().map(Some));
    let mut rows = vec![node(text, header_cells.collect(), has_index)];
    let mut end = line.end;
    while let Some(line) = below.next()
        && let Some(row) = any_row(&words(text, &line), &headings)
    {
        rows.push(node(text, row, has_index));
        end = line.end;
    }
    Some(Read {
        node: Node::list(rows),
        end,
    })
}

fn lines_from(text: &str, start: usize) -> impl Iterator<Item = Range<usize>> + Clone {
    let mut next = start;
    let lines = text.get(start..).unwrap_or_default().split('\n');
    lines.map(move |line| {
        let span = next..next + line.len();
        next = span.end + 1;
        span
    })
}

fn is_rule(text: &str, line: &Range<usize>) -> bool {
    regex_is_match!(
        r"^ *[-=]{2}[-= ]*\r?$",
        text.get(line.clone()).unwrap_or_default()
    )
}

fn words(text: &str, line: &Range<usize>) -> Vec<Piece> {
    let written = text.get(line.clone()).unwrap_or_default();
    let mut found = Vec::new();
    let mut done = 0;
    let mut column = 0;
    for word in regex!(r"[^ \r]+").find_iter(written) {
        let start = column + (word.start() - done);
        column = start + word.as_str().chars().count();
        done = word.end();
        found.push(Piece {
            span: line.start + word.start()..line.start + word.end(),
            columns: start..column,
        });
    }
    found
}

/// The runs of words that single spaces join.
fn runs(words: &[Piece]) -> impl Iterator<Item = &[Piece]> {
    words.chunk_by(Piece::is_one_space_before)
}

fn joined(run: &[Piece]) -> Option<Piece> {
    let mut whole = run.first()?.clone();
    whole.extend_to(run.last()?);
    Some(whole)
}

fn phrases(words: &[Piece]) -> Vec<Piece> {
    runs(words).filter_map(joined).collect()
}

/// One space may join the words of a heading or part two headings. The first row shows which.
fn headings(words: &[Piece], first_row: &[Piece]) -> Option<Vec<Piece>> {
    if words.len() > MAX_HEADINGS {
        return None;
    }
    let are_one = |left: &Piece, right: &Piece| {
        let is_bridged = first_row
            .iter()
            .any(|word| word.columns.contains(&left.columns.end));
        let has_own_cell = first_row.iter().any(|word| word.lines_up_with(right));
        left.is_one_space_before(right) && (is_bridged || !has_own_cell)
    };
    let headings: Vec<_> = words.chunk_by(are_one).filter_map(joined).collect();
    (headings.len() > 1).then_some(headings)
}

/// A list of settings, of commands or of a type's fields is aligned too, and has no header.
fn is_header(text: &str, headings: &[Piece], has_index: bool, is_suspect: IsSuspect<'_>) -> bool {
    let name_of = |heading: &Piece| text.get(heading.span.clone()).unwrap_or_default();
    let names: Vec<&str> = headings.iter().map(name_of).collect();
    let [first, second, ..] = names[..] else {
        return false;
    };
    let is_in_capitals = names.iter().all(|name| !name.contains(char::is_lowercase));
    let has_number = names
        .iter()
        .any(|name| name.starts_with(|letter: char| letter.is_ascii_digit()));
    let is_entry = is_suspect(first)
        && (has_number
            || mentions::in_docs(second).is_some()
            || (names.len() == 2 && !is_in_capitals));
    let is_description = second.contains(' ')
        && second.starts_with(char::is_uppercase)
        && first.starts_with(char::is_lowercase);
    (has_index || !(is_entry || is_description))
        && names
            .iter()
            .any(|name| is_suspect(name) || names::ends_with(name, "value"))
}

/// Whether the line above has the same columns, so that this one is a row and no header.
fn continues_table(text: &str, start: usize, headings: &[Piece]) -> bool {
    let Some(above) = text
        .get(..start)
        .and_then(|before| before.strip_suffix('\n'))
    else {
        return false;
    };
    let line = above.rfind('\n').map_or(0, |end| end + 1)..above.len();
    let words = words(text, &line);
    let phrases = phrases(&words);
    // A description in a second column may go on over several lines.
    let starts_header = |phrase: &Piece| {
        headings
            .first()
            .is_some_and(|first| first.columns.start == phrase.columns.start)
    };
    let is_wrapped = phrases.iter().skip(1).any(starts_header);
    is_wrapped || (phrases.len() > 1 && aligned_row(&words, headings).is_some())
}

/// Puts each word under the heading above it. A word under none stays with its phrase.
fn row_by_place(words: &[Piece], headings: &[Piece]) -> Row {
    let mut row: Row = vec![None; headings.len() + 1];
    let cell_of =
        |word: &Piece| Some(1 + headings.iter().position(|heading| heading.overlaps(word))?);
    for run in runs(words) {
        let start = run.first().map_or(0, |word| word.columns.start);
        let to_the_left = headings.partition_point(|heading| heading.columns.start <= start);
        let mut position = run.iter().find_map(cell_of).unwrap_or(to_the_left);
        for word in run {
            position = cell_of(word).unwrap_or(position);
            match row.get_mut(position) {
                Some(Some(cell)) => cell.extend_to(word),
                Some(empty) => *empty = Some(word.clone()),
                None => {}
            }
        }
    }
    row
}

fn aligned_row(words: &[Piece], headings: &[Piece]) -> Option<Row> {
    let row = row_by_place(words, headings);
    let mut filled = 0;
    for (cell, heading) in row.iter().skip(1).zip(headings) {
        match cell {
            Some(cell) if cell.lines_up_with(heading) => filled += 1,
            Some(_) => return None,
            None => {}
        }
    }
    (filled > 1).then_some(row)
}

/// A value that is too long for its column, or has wide letters, pushes the rest out of line.
fn row_in_order(cells: &[Piece], headings: &[Piece]) -> Option<Row> {
    let row = [None].into_iter().chain(cells.iter().cloned().map(Some));
    (cells.len() == headings.len()).then(|| row.collect())
}

/// `None` for an empty line or a sentence, which ends the table.
fn any_row(words: &[Piece], headings: &[Piece]) -> Option<Row> {
    let phrases = phrases(words);
    let is_row = phrases.len() > 1 || words.len() == 1;
    aligned_row(words, headings)
        .or_else(|| row_in_order(&phrases, headings))
        .or_else(|| row_in_order(words, headings))
        .or_else(|| is_row.then(|| row_by_place(words, headings)))
}

fn node(text: &str, mut row: Row, has_index: bool) -> Node<'_> {
    // With no index, what stands to the left of the first heading is a part of its cell.
    if !has_index
        && let Some(mut left) = row.remove(0)
        && let Some(first) = row.first_mut()
    {
        if let Some(rest) = first {
            left.extend_to(rest);
        }
        *first = Some(left);
    }
    let cell = |piece: Option<Piece>| {
        let span = piece.map(|piece| piece.span).unwrap_or_default();
        let written = text.get(span.clone()).unwrap_or_default();
        let is_blank = regex_is_match!(r"^(?:<none>|<NA>|NaN|-|\.\.\.)$", written);
        Node::bare(text, span, Escaping::None).with_mention(is_blank.then_some(Mention::Code))
    };
    Node::list(row.into_iter().map(cell).collect())
}
