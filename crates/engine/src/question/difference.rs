//! How one long text differs from another, in a few lines.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

/// Characters that are kept on each side of a change.
const CONTEXT: usize = 60;
/// A longer run without a space is compared in parts, so that a change at its end is found.
const LONGEST_WORD: usize = 40;
/// Characters of one change, and of all that is shown.
const MAX_CHANGE: usize = 1_000;
const MAX_SHOWN: usize = 4_000;
/// After this, the rest of the texts counts as replaced, which is true and only longer.
const SEARCH_TIME: Duration = Duration::from_millis(50);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Piece {
    Same(String),
    Removed(String),
    Added(String),
    /// Characters that were removed or added, and for which there was no room.
    NotShown(usize),
}

pub(super) fn difference(old: &str, new: &str) -> Vec<Piece> {
    let old = words(old);
    let new = words(new);
    let deadline = Instant::now() + SEARCH_TIME;
    let steps = capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(deadline));

    let mut shown = Shown::default();
    for (place, step) in steps.iter().enumerate() {
        let (tag, in_old, in_new) = step.as_tag_tuple();
        let old = old.get(in_old).unwrap_or_default().concat();
        if tag == DiffTag::Equal {
            shown.add_same(&old, place > 0, place + 1 < steps.len());
        } else {
            shown.add_change(&old, Piece::Removed);
            shown.add_change(&new.get(in_new).unwrap_or_default().concat(), Piece::Added);
        }
    }
    shown.pieces
}

/// Words and the spaces between them, each apart.
fn words(mut text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    while let Some(first) = text.chars().next() {
        let limit = text.ceil_char_boundary(LONGEST_WORD);
        let ends_run = |letter: char| letter.is_whitespace() != first.is_whitespace();
        let end = text.get(..limit).and_then(|start| start.find(ends_run));
        let (word, rest) = text.split_at(end.unwrap_or(limit));
        words.push(word);
        text = rest;
    }
    words
}

#[derive(Default)]
struct Shown {
    pieces: Vec<Piece>,
    characters: usize,
}

impl Shown {
    fn add_same(&mut self, text: &str, follows_change: bool, leads_to_change: bool) {
        if self.characters >= MAX_SHOWN {
            return;
        }
        let length = text.chars().count();
        let head = if follows_change { CONTEXT } else { 0 };
        let tail = if leads_to_change { CONTEXT } else { 0 };
        let mut kept = text.to_owned();
        if length > head + tail {
            let end: String = text.chars().skip(length - tail).collect();
            kept = format!("{text:.head$}…{end}");
        }
        self.characters += length.min(head + tail);
        self.pieces.push(Piece::Same(kept));
    }

    fn add_change(&mut self, text: &str, piece: fn(String) -> Piece) {
        let length = text.chars().count();
        let room = MAX_SHOWN.saturating_sub(self.characters).min(MAX_CHANGE);
        let kept = length.min(room);
        if kept > 0 {
            self.characters += kept;
            self.pieces.push(piece(format!("{text:.kept$}")));
        }
        match self.pieces.last_mut() {
            _ if kept == length => {}
            Some(Piece::NotShown(earlier)) => *earlier += length - kept,
            _ => self.pieces.push(Piece::NotShown(length - kept)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_far_into_a_text_is_shown_with_its_surroundings() {
        let start = "All work and no play. ".repeat(100);
        let pieces = difference(
            &format!("{start}Pay Ann now."),
            &format!("{start}Pay Bob now."),
        );
        let [Piece::Same(before), removed, added, after] = pieces.as_slice() else {
            unreachable!("{pieces:?}");
        };
        assert!(before.starts_with('…') && before.ends_with("no play. Pay "));
        assert_eq!(*removed, Piece::Removed("Ann".into()));
        assert_eq!(*added, Piece::Added("Bob".into()));
        assert_eq!(*after, Piece::Same(" now.".into()));
    }

    #[test]
    fn what_has_no_room_is_counted() {
        let pieces = difference("", &"é".repeat(5_000));
        let shown = Piece::Added("é".repeat(MAX_CHANGE));
        assert_eq!(pieces, [shown, Piece::NotShown(4_000)]);
    }
}
