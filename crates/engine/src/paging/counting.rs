//! Works out the next page where the API does not name it.

use footbridge_api::words::{self, is_in};
use footbridge_api::{Place, Rule};
use footbridge_app::paging::{Likeness, Paging};

use super::bookmark::Position;
use super::envelope::number;
use super::facts::Facts;
use super::identity::id_of;
use super::page::Page;
use crate::fields;

/// Inputs that ask for the items before an id, without case or separators.
const BEFORE_IDS: &str = "before beforeid";

impl Page<'_> {
    /// Whether this seems to be the last page, for an answer with no flag, link or cursor that
    /// says.
    pub(super) fn seems_last(&self, facts: &Facts<'_>, seen: u64) -> bool {
        let is_short = self.is_short(facts.page_size);
        let has_blank_number = facts
            .next_number()
            .is_some_and(|next| next.as_str() == Some(""));
        if self.items.is_empty() || facts.has_empty_next || has_blank_number {
            return true;
        }
        match (facts.total, facts.page_count) {
            // A field that equals the length of a full first page may count only that page.
            (Some(total), _) if facts.total_field.is_none() => seen >= total,
            (Some(total), _) => {
                seen >= total && (total > self.items.len() as u64 || is_short != Some(false))
            }
            (None, Some(_)) => false,
            (None, None) => is_short == Some(true),
        }
    }

    /// Whether the page is shorter than a full one; `None` where that cannot be known. A page
    /// shorter than what was asked for proves nothing, because APIs cap the size in silence.
    pub(super) fn is_short(&self, size_in_answer: Option<u64>) -> Option<bool> {
        if let Some(last_page) = self.bookmark.last_page {
            return Some(self.items.len() < last_page.length);
        }
        let length = self.items.len() as u64;
        let slot = self.compiled.size_slot()?;
        let schema = self.compiled.schema_of(slot);
        let default = schema.default().and_then(number);
        let Some(asked) = self.compiled.given(self.arguments, slot).and_then(number) else {
            return Some(length < size_in_answer.or(default)?);
        };

        let has_maximum = schema
            .rules()
            .any(|rule| matches!(rule, Rule::Maximum { .. }));
        let is_honoured =
            has_maximum || length >= asked || default.is_some_and(|default| asked <= default);
        if is_honoured {
            return Some(length < asked);
        }
        if let Some(cap) = size_in_answer.filter(|size| *size < asked) {
            return Some(length < cap);
        }
        // No cap is below the default size.
        (length < default?).then_some(true)
    }

    /// The page number or offset that this page was asked for with.
    fn sent_number(&self) -> Option<u64> {
        number(&self.sent_value()?)
    }

    pub(super) fn next_offset(&self, paging: &Paging, facts: &Facts<'_>) -> u64 {
        let current = self.sent_number().or(paging.first).unwrap_or(0);
        // An API that filters a page after it counted knows better where the next one starts.
        if let Some(stated) = facts.next_number().and_then(number)
            && stated > current
        {
            return stated;
        }
        let counted = current.saturating_add(self.items.len() as u64);
        // Under the input's own name, only a number past this page can be more than an echo.
        match &facts.cursor {
            Some(cursor) if cursor.likeness == Likeness::SameName => {
                number(&cursor.value).map_or(counted, |stated| stated.max(counted))
            }
            _ => counted,
        }
    }

    /// Gives `None` after the last of the pages that the API counts.
    pub(super) fn next_page(&self, paging: &Paging, facts: &Facts<'_>) -> Option<u64> {
        let sent = self.sent_number();
        if let Some(stated) = facts
            .next_number()
            .and_then(number)
            .filter(|next| *next > sent.unwrap_or(0))
        {
            return Some(stated);
        }
        let stated_first = facts
            .page_number
            .filter(|stated| sent.is_none() && *stated <= 1);
        let first = paging.first.or(stated_first);
        let current = sent.or(first).unwrap_or(0);
        let pages_read = match (first, self.bookmark.last_page) {
            (Some(first), _) => current.saturating_sub(first).saturating_add(1),
            (None, Some(last_page)) => self.bookmark.before / last_page.length.max(1) as u64 + 1,
            (None, None) => 1,
        };
        let has_next =
            facts.page_count.is_none_or(|count| pages_read < count) || facts.has_more == Some(true);
        has_next.then_some(current.saturating_add(1))
    }

    pub(super) fn after_last_id(&self, paging: &Paging) -> Option<Position> {
        let id = |item| {
            let declared = paging
                .next
                .as_deref()
                .and_then(|path| fields::at(item, path));
            declared.or_else(|| id_of(item))
        };
        let first = id(self.items.first()?)?;
        let last = id(self.items.last()?)?;
        // Where falling ids come with both `after` and `before`, the rest of the list is before.
        let is_falling =
            matches!((number(first), number(last)), (Some(first), Some(last)) if last < first);
        let went_before = matches!(self.bookmark.position, Position::Link { .. });
        let mut in_query = self.compiled.slots_in(Place::Query);
        match in_query.find(|slot| is_in(BEFORE_IDS, &words::squash(&slot.input.wire))) {
            Some(before) if is_falling || went_before => {
                let query = vec![(before.input.wire.clone(), last.scalar_text()?.to_owned())];
                Some(Position::Link {
                    query,
                    is_whole: false,
                })
            }
            _ => Some(Position::Value(last.to_text())),
        }
    }
}
