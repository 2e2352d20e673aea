//! Decides from one answer whether its list goes on, and where.
//!
//! Every rule here guesses. So a list ends only on a reason, and where there may be items that no
//! token reaches, the agent is warned.

use footbridge_api::words::{self, is_in};
use footbridge_api::{Json, Place, Rule};
use footbridge_app::paging::{CursorInput, Likeness, Paging, PagingKind};

use super::envelope::number;
use super::facts::Facts;
use super::identity::{self, Fingerprint, id_of, item_hash};
use super::warning::Warning;
use super::{Bookmark, Position};
use crate::shape::Answer;
use crate::{CheckedArguments, CompiledAction, fields};

/// An API that ignores its paging input gives equal pages for ever. With nothing else to go by, the
/// list ends after this many.
const MAX_ALIKE_PAGES: u8 = 3;

/// One of the API's pages, as it came.
pub(crate) struct Page<'p> {
    pub compiled: &'p CompiledAction,
    pub arguments: &'p CheckedArguments<'p>,
    pub answer: &'p Answer<'p>,
    pub bookmark: &'p Bookmark,
    pub items: &'p [Json<'p>],
    /// The whole answer, with the list in it.
    pub envelope: &'p Json<'p>,
}

#[derive(Debug, Default)]
pub(crate) struct PageEnd {
    pub next: Option<Bookmark>,
    pub total: Option<u64>,
    /// The API gave the last page again, so its items are not to be shown.
    pub repeats: bool,
    /// The page starts with the item that the last one ended with.
    pub overlaps: bool,
    pub warning: Option<Warning>,
    /// The paths of the fields that the token and the total stand for.
    pub spent_fields: Vec<String>,
    /// The headers that they stand for.
    pub spent_headers: Vec<String>,
}

/// What follows a page.
enum Sequel {
    /// The API said where to go on.
    Led(Position),
    /// Footbridge worked out where to go on.
    Counted(Position),
    Nothing,
    /// More may follow, and there is no telling where.
    Unknown(Warning),
}

impl<'p> Page<'p> {
    pub fn end(&self) -> PageEnd {
        let facts = Facts::read(self);
        let first_item = self.items.first().and_then(item_hash);
        let overlaps = first_item.is_some() && first_item == self.bookmark.last_item;
        let seen = self.bookmark.before + self.items.len() as u64 - u64::from(overlaps);
        let fingerprint = Fingerprint::of(self.items);
        let is_alike = !self.items.is_empty() && self.bookmark.last_page == Some(fingerprint);
        let mut end = PageEnd {
            total: facts.total,
            overlaps,
            ..PageEnd::default()
        };

        if is_alike && self.is_repeat() {
            end.repeats = true;
            if self.was_second_page_guessed() {
                end.next = Some(Bookmark {
                    position: Position::Number(2),
                    ..self.bookmark.clone()
                });
            } else {
                end.warning = self.warning_of_repeat(&facts);
            }
            return self.with_spent(end, facts);
        }

        let alike_pages = if is_alike {
            self.bookmark.alike_pages.saturating_add(1)
        } else {
            0
        };
        let is_counted_out = facts.total.is_some() || facts.page_count.is_some();
        let onward = |position, is_led| Bookmark {
            position,
            is_led,
            before: seen,
            last_page: Some(fingerprint),
            last_item: self.items.last().and_then(item_hash),
            alike_pages,
            ..Bookmark::default()
        };
        match self.sequel(&facts, seen) {
            Sequel::Led(position) => end.next = Some(onward(position, true)),
            Sequel::Counted(_) if alike_pages >= MAX_ALIKE_PAGES && !is_counted_out => {
                end.warning = Some(Warning::Repeating);
            }
            Sequel::Counted(position) => end.next = Some(onward(position, false)),
            Sequel::Nothing => end.warning = self.shortfall(&facts, seen),
            Sequel::Unknown(warning) => end.warning = Some(warning),
        }
        if is_alike && !self.bookmark.is_led {
            end.warning.get_or_insert(Warning::Alike);
        }
        self.with_spent(end, facts)
    }

    /// For an answer whose items cannot be counted, such as a text or a record: only the API's own
    /// word leads on.
    pub fn end_without_list(&self) -> PageEnd {
        let facts = Facts::read(self);
        let mut end = PageEnd::default();
        match self.stated_sequel(&facts) {
            Some(Sequel::Led(position) | Sequel::Counted(position)) => {
                end.next = Some(Bookmark {
                    position,
                    is_led: true,
                    ..Bookmark::default()
                });
                end.spent_headers = facts.headers;
            }
            Some(Sequel::Nothing) => {}
            Some(Sequel::Unknown(warning)) => end.warning = Some(warning),
            None if facts.has_more == Some(true) => end.warning = Some(Warning::Unreachable),
            None => end.warning = self.compiled.moved_slot().map(|_| Warning::NotAList),
        }
        end
    }

    pub(super) fn paging(&self) -> Option<&'p Paging> {
        self.compiled.action().settings.paging.as_ref()
    }

    /// An agent that must find the way itself needs what the API said of it.
    fn with_spent(&self, mut end: PageEnd, facts: Facts<'_>) -> PageEnd {
        end.spent_fields.extend(facts.total_field);
        if end.next.is_some() || end.warning.is_none() {
            end.spent_fields.extend(facts.onward_fields);
            end.spent_headers = facts.headers;
        }
        end
    }

    /// Whether a page that equals the last one holds the very same items.
    fn is_repeat(&self) -> bool {
        identity::are_identified(self.items)
            || (self.was_second_page_guessed() && identity::are_distinct(self.items))
    }

    /// Where the docs do not say how pages are counted, page 1 is tried as the second page.
    fn was_second_page_guessed(&self) -> bool {
        let is_unsure = |paging: &Paging| paging.kind == PagingKind::Page && paging.first.is_none();
        self.bookmark.position == Position::Number(1) && self.paging().is_some_and(is_unsure)
    }

    fn warning_of_repeat(&self, facts: &Facts<'_>) -> Option<Warning> {
        if facts.has_more == Some(true) || facts.link.is_some() {
            return Some(Warning::Unreachable);
        }
        self.shortfall(facts, self.bookmark.before)
            .or(Some(Warning::Repeating))
    }

    /// Warns where the list ends with fewer items than the API counts.
    fn shortfall(&self, facts: &Facts<'_>, seen: u64) -> Option<Warning> {
        let total = facts
            .total
            .filter(|total| *total > seen && facts.has_more != Some(false))?;
        (!self.compiled.starts_midway(self.arguments)).then_some(Warning::Shortfall { total, seen })
    }

    fn sequel(&self, facts: &Facts<'_>, seen: u64) -> Sequel {
        let sequel = self
            .stated_sequel(facts)
            .unwrap_or_else(|| self.worked_out_sequel(facts, seen));
        match sequel {
            Sequel::Nothing if facts.has_more == Some(true) => {
                Sequel::Unknown(Warning::Unreachable)
            }
            Sequel::Counted(position) if position == self.bookmark.position => {
                Sequel::Unknown(Warning::Unreachable)
            }
            sequel => sequel,
        }
    }

    /// What the API itself says, or `None` where it is silent.
    fn stated_sequel(&self, facts: &Facts<'_>) -> Option<Sequel> {
        if facts.has_more == Some(false) {
            return Some(Sequel::Nothing);
        }
        let by_link = facts
            .link
            .and_then(|link| self.compiled.link_position(link, self.arguments));
        if let Some(position) = by_link.filter(|position| *position != self.bookmark.position) {
            return Some(Sequel::Led(position));
        }
        // Some APIs give a cursor even with the last page, and only the missing link tells.
        let links_led =
            self.bookmark.is_led && matches!(self.bookmark.position, Position::Link { .. });
        if links_led && facts.link.is_none() && facts.has_more.is_none() {
            return Some(Sequel::Nothing);
        }
        if let Some(sequel) = self.sequel_by_cursor(facts) {
            return Some(sequel);
        }
        let counts = self
            .paging()
            .is_some_and(|paging| paging.kind.is_numbered());
        match facts.link {
            // The link's own path holds the number, and the input that pages may do as well.
            Some(_) if counts && !self.bookmark.is_led && !self.items.is_empty() => None,
            Some(_) => Some(Sequel::Unknown(Warning::Unreachable)),
            // Once links or cursors have led the way, a page without one is the last.
            None => self.bookmark.is_led.then_some(Sequel::Nothing),
        }
    }

    fn sequel_by_cursor(&self, facts: &Facts<'_>) -> Option<Sequel> {
        let cursor = facts.cursor.as_ref()?;
        let is_blank = cursor.value.is_null() || cursor.value.as_str() == Some("");
        let is_numeric = cursor
            .value
            .scalar_text()
            .is_some_and(|text| text.parse::<f64>().is_ok());
        // Docs call an input a page or an offset that the answers show to be a cursor.
        let is_cursor = self.paging()?.kind == PagingKind::Cursor
            || matches!(self.bookmark.position, Position::Value(_))
            || (self.paging()?.kind.is_numbered() && !is_blank && !is_numeric);
        if !is_cursor {
            return None;
        }
        // An empty field under the input's own name may only repeat that nothing was sent.
        if is_blank && (cursor.likeness == Likeness::SameName || facts.link.is_some()) {
            return None;
        }
        if is_blank || matches!(cursor.value.scalar_text(), Some("0" | "-1")) {
            return Some(Sequel::Nothing);
        }
        let sent = self
            .compiled
            .paging_value(self.arguments, &self.bookmark.position);
        let is_unmoved = sent.is_some_and(|sent| match sent.scalar_text() {
            Some(text) => cursor.value.scalar_text() == Some(text),
            None => sent == cursor.value,
        });
        // A scroll keeps its id from page to page, and ends with an empty one.
        let scrolls = self
            .compiled
            .moved_slot()?
            .input
            .wire
            .to_lowercase()
            .contains("scroll");
        Some(if is_unmoved && self.items.is_empty() {
            Sequel::Nothing
        } else if is_unmoved && !scrolls {
            Sequel::Unknown(Warning::NoCursor)
        } else {
            Sequel::Led(Position::Value(cursor.value.to_text()))
        })
    }

    fn worked_out_sequel(&self, facts: &Facts<'_>, seen: u64) -> Sequel {
        let Some(paging) = self.paging() else {
            return Sequel::Nothing;
        };
        let is_told_of_more = facts.has_more == Some(true) || facts.link.is_some();
        if !is_told_of_more && self.seems_last(facts, seen) {
            return Sequel::Nothing;
        }
        let position = match paging.kind {
            PagingKind::Page => match self.next_page(paging, facts) {
                Some(number) => Some(Position::Number(number)),
                None => return Sequel::Nothing,
            },
            PagingKind::Offset => Some(Position::Number(self.next_offset(paging, facts))),
            PagingKind::LastId => self.after_last_id(paging),
            PagingKind::Cursor if is_told_of_more && self.takes_an_id() => {
                self.after_last_id(paging)
            }
            PagingKind::Cursor => return self.sequel_without_cursor(facts, is_told_of_more),
            PagingKind::Link => return Sequel::Nothing,
        };
        position.map_or(Sequel::Unknown(Warning::NoCursor), Sequel::Counted)
    }

    /// Whether the input's name leaves room for an item's id where the answer has no cursor.
    fn takes_an_id(&self) -> bool {
        let slot = self.compiled.moved_slot();
        slot.is_some_and(|slot| !CursorInput::new(&slot.input.wire).is_surely_cursor())
    }

    /// Most APIs leave the cursor out of the last page, so its absence alone is no cause to warn.
    fn sequel_without_cursor(&self, facts: &Facts<'_>, is_told_of_more: bool) -> Sequel {
        let is_documented = self.compiled.documents_cursor();
        let is_listed = self
            .compiled
            .moved_slot()
            .is_some_and(|slot| slot.is_listed());
        let is_full = self.is_short(facts.page_size) == Some(false);
        if is_told_of_more {
            Sequel::Unknown(Warning::Unreachable)
        } else if !is_documented && (is_full || is_listed || facts.has_unread_text) {
            Sequel::Unknown(Warning::NoCursor)
        } else {
            Sequel::Nothing
        }
    }

    /// For an answer with no flag, link or cursor that says.
    fn seems_last(&self, facts: &Facts<'_>, seen: u64) -> bool {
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
    fn is_short(&self, size_in_answer: Option<u64>) -> Option<bool> {
        let length = self.items.len() as u64;
        if let Some(last_page) = self.bookmark.last_page {
            return Some(self.items.len() < last_page.length);
        }
        let key = self.paging()?.size.as_ref()?;
        let index = self
            .compiled
            .slots
            .iter()
            .position(|slot| slot.input.key() == *key)?;
        let schema = self
            .compiled
            .slots
            .get(index)?
            .input
            .schema(&self.compiled.app.schemas);
        let default = schema.default().and_then(number);
        let has_maximum = schema
            .rules()
            .any(|rule| matches!(rule, Rule::Maximum { .. }));
        let Some(asked) = self.compiled.given(self.arguments, index).and_then(number) else {
            return Some(length < size_in_answer.or(default)?);
        };
        let is_honoured =
            has_maximum || length >= asked || default.is_some_and(|default| asked <= default);
        if is_honoured {
            return Some(length < asked);
        }
        let capped = size_in_answer.filter(|size| *size < asked);
        Some(length < capped.or(default.filter(|default| length < *default))?)
    }

    /// The page number or offset that this page was asked for with.
    fn sent_number(&self) -> Option<u64> {
        number(
            &self
                .compiled
                .paging_value(self.arguments, &self.bookmark.position)?,
        )
    }

    fn next_offset(&self, paging: &Paging, facts: &Facts<'_>) -> u64 {
        let current = self.sent_number().unwrap_or(paging.first.unwrap_or(0));
        let counted = current.saturating_add(self.items.len() as u64);
        // An API that filters a page after it counted knows better where the next one starts. Under
        // the input's own name, only a number past this page can be more than an echo.
        let stated = facts
            .next_number()
            .and_then(number)
            .filter(|next| *next > current);
        let same_name = facts
            .cursor
            .as_ref()
            .filter(|cursor| cursor.likeness == Likeness::SameName);
        let beyond = same_name
            .and_then(|cursor| number(&cursor.value))
            .filter(|next| *next > counted);
        stated.or(beyond).unwrap_or(counted)
    }

    /// Gives `None` after the last of the pages that the API counts.
    fn next_page(&self, paging: &Paging, facts: &Facts<'_>) -> Option<u64> {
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

    fn after_last_id(&self, paging: &Paging) -> Option<Position> {
        let id = |item| {
            paging
                .next
                .as_deref()
                .and_then(|path| fields::at(item, path))
                .or_else(|| id_of(item))
        };
        let first = id(self.items.first()?)?;
        let last = id(self.items.last()?)?;
        // Where falling ids come with both `after` and `before`, the rest of the list is before.
        let is_falling = number(last)
            .zip(number(first))
            .is_some_and(|(last, first)| last < first);
        let went_before = matches!(self.bookmark.position, Position::Link { .. });
        let mut inputs = self.compiled.slots.iter().map(|slot| &slot.input);
        let before = inputs.find(|input| {
            input.place == Place::Query && is_in("before beforeid", &words::squash(&input.wire))
        });
        match before {
            Some(before) if is_falling || went_before => {
                let query = vec![(before.wire.clone(), last.scalar_text()?.to_owned())];
                Some(Position::Link {
                    query,
                    is_whole: false,
                })
            }
            _ => Some(Position::Value(last.to_text())),
        }
    }
}
