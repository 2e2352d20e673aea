//! A text made of the ends of another text's lines.

use std::ops::Range;

use crate::edits::{self, Edit};

#[derive(Default)]
pub(crate) struct View {
    pub text: String,
    lines: Vec<Line>,
}

struct Line {
    in_view: Range<usize>,
    start_in_source: usize,
}

/// Each line of a text with its line break, and where it starts.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut next = 0;
    text.split_inclusive('\n').map(move |line| {
        let start = next;
        next += line.len();
        (start, line)
    })
}

impl View {
    /// Adds the line that begins at `start` in the source, without its first `margin` bytes.
    pub(super) fn push(&mut self, start: usize, line: &str, margin: usize) {
        let first = self.text.len();
        self.text += line.get(margin..).unwrap_or_default();
        self.lines.push(Line {
            in_view: first..self.text.len(),
            start_in_source: start + margin,
        });
    }

    /// Turns edits of the view into edits of its source. An edit of several lines becomes one for
    /// each, so that the margins stay and a diff keeps the number of its lines.
    pub fn relocate(&self, inside: Vec<Edit>) -> Vec<Edit> {
        let mut relocated = Vec::new();
        for edit in edits::merge(inside) {
            let first = self
                .lines
                .partition_point(|line| line.in_view.end <= edit.range.start);
            let lines = self.lines.get(first..).unwrap_or_default().iter();
            let touched = lines.take_while(|line| line.in_view.start < edit.range.end);
            let pieces = touched.filter_map(|line| self.piece_in_source(line, &edit.range));
            for (position, range) in pieces.enumerate() {
                let mut piece = Edit::mark(range);
                if position == 0 {
                    piece.replacement = edit.replacement.clone();
                } else if edit.is_rewrite {
                    piece.replacement = "".into();
                }
                piece.is_rewrite = edit.is_rewrite;
                relocated.push(piece);
            }
        }
        relocated
    }

    /// Where the source has the part of `range` that is on `line`, without the spaces around it.
    fn piece_in_source(&self, line: &Line, range: &Range<usize>) -> Option<Range<usize>> {
        let start = self
            .text
            .floor_char_boundary(range.start.max(line.in_view.start));
        let end = self
            .text
            .ceil_char_boundary(range.end.min(line.in_view.end));
        let padded = self.text.get(start..end)?;
        let indent = padded.len() - padded.trim_start().len();
        let start = line.start_in_source + (start - line.in_view.start) + indent;
        Some(start..start + padded.trim().len()).filter(|piece| !piece.is_empty())
    }
}
