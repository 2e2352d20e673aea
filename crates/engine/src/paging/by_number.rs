//! Goes on by offset or page number, where a list takes a cursor too and its answer has none.
//!
//! Some APIs give cursors only to a caller who has sent one, and count for everyone else.

use footbridge_api::Place;
use footbridge_app::inputs;
use footbridge_app::paging::{PagingKind, numbered_way};

use super::bookmark::Position;
use super::envelope::number;
use super::facts::Facts;
use super::page::Page;
use crate::slot::Slot;

/// An input in the query that counts, beside the cursor that page tokens move.
pub(super) struct Counter<'p> {
    slot: &'p Slot,
    kind: PagingKind,
    /// The number of the first page or item, where the docs say.
    first: Option<u64>,
}

impl Counter<'_> {
    pub fn position(&self, number: u64) -> Position {
        Position::Link {
            query: vec![(self.slot.input.wire.clone(), number.to_string())],
            is_whole: false,
        }
    }

    /// Whether `position` is page 1, which may be the first page as well as the second.
    pub fn is_guess(&self, position: &Position) -> bool {
        self.kind == PagingKind::Page && self.first.is_none() && *position == self.position(1)
    }
}

impl<'p> Page<'p> {
    /// Gives `None` once a cursor or a link is in use, since numbers then mean nothing.
    pub(super) fn counter(&self) -> Option<Counter<'p>> {
        let paging = self.paging()?;
        let cursor = self.compiled.moved_slot()?;
        let uses_cursor = self.bookmark.is_led
            || matches!(self.bookmark.position, Position::Value(_))
            || cursor.input.required
            || self.compiled.given(self.arguments, cursor).is_some();
        if paging.kind != PagingKind::Cursor || paging.unused.is_empty() || uses_cursor {
            return None;
        }
        let operation = &self.compiled.action().operation;
        let graph = &self.compiled.app.schemas;
        let way = numbered_way(operation, &inputs::of(operation, graph), graph)?;
        let mut in_query = self.compiled.slots_in(Place::Query);
        let slot = in_query.find(|slot| slot.paging.is_some() && slot.input.key() == way.input)?;
        Some(Counter {
            slot,
            kind: way.kind,
            first: way.first,
        })
    }

    /// The next page by its number, if the answer says that there is more.
    pub(super) fn next_by_number(&self, facts: &Facts<'_>, seen: u64) -> Option<Position> {
        let has_more_than = |count: u64| {
            let by_total = facts.total.is_some_and(|total| total > count);
            facts.has_more.unwrap_or(by_total)
        };
        if self.items.is_empty() || !has_more_than(seen) {
            return None;
        }
        let counter = self.counter()?;
        let sent = self.sent_to(&counter);
        if counter.kind == PagingKind::Page {
            let stated = facts.page_number.filter(|stated| *stated <= 1);
            let current = sent.or(counter.first).or(stated).unwrap_or(0);
            return Some(counter.position(current.saturating_add(1)));
        }
        let first = counter.first.unwrap_or(0);
        let next = sent
            .unwrap_or(first)
            .saturating_add(self.items.len() as u64);
        has_more_than(next.saturating_sub(first)).then(|| counter.position(next))
    }

    /// The number that this page was asked for with.
    fn sent_to(&self, counter: &Counter<'_>) -> Option<u64> {
        if let Position::Link { query, .. } = &self.bookmark.position {
            let (_, sent) = query.first()?;
            return sent.parse().ok();
        }
        number(self.compiled.given(self.arguments, counter.slot)?)
    }
}
