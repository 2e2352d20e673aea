//! Decides from one answer whether its list goes on.
//!
//! Every rule here guesses. So a list ends only on a reason, and where there may be items that no
//! token reaches, the agent is warned.

use footbridge_app::paging::{Paging, PagingKind};

use super::bookmark::{Bookmark, Position};
use super::facts::Facts;
use super::identity::{self, Fingerprint, item_hash};
use super::page::Page;
use super::sequel::Sequel;
use super::warning::Warning;

/// An API that ignores its paging input gives equal pages for ever. With nothing else to go by, the
/// list ends after this many.
const MAX_ALIKE_PAGES: u8 = 3;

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

impl Page<'_> {
    pub fn end(&self) -> PageEnd {
        let facts = Facts::read(self);
        let fingerprint = Fingerprint::of(self.items);
        let mut end = if self.equals_last_page(fingerprint) && self.is_repeat() {
            self.end_of_repeat(&facts)
        } else {
            self.end_of_new_page(&facts, fingerprint)
        };
        end.total = facts.total;
        self.with_spent(end, facts)
    }

    fn end_of_repeat(&self, facts: &Facts<'_>) -> PageEnd {
        let mut end = PageEnd {
            repeats: true,
            overlaps: self.overlaps(),
            ..PageEnd::default()
        };
        if self.was_second_page_guessed() {
            let by_counter = self.counter().map(|counter| counter.position(2));
            end.next = Some(Bookmark {
                position: by_counter.unwrap_or(Position::Number(2)),
                ..self.bookmark.clone()
            });
        } else {
            end.warning = self.warning_of_repeat(facts);
        }
        end
    }

    fn end_of_new_page(&self, facts: &Facts<'_>, fingerprint: Fingerprint) -> PageEnd {
        let overlaps = self.overlaps();
        let seen = self.bookmark.before + self.items.len() as u64 - u64::from(overlaps);
        let is_alike = self.equals_last_page(fingerprint);
        let alike_pages = if is_alike {
            self.bookmark.alike_pages.saturating_add(1)
        } else {
            0
        };
        let has_known_length = facts.total.is_some() || facts.page_count.is_some();
        let onward = |position, is_led| Bookmark {
            position,
            is_led,
            before: seen,
            last_page: Some(fingerprint),
            last_item: self.items.last().and_then(item_hash),
            alike_pages,
            ..Bookmark::default()
        };

        let mut end = PageEnd {
            overlaps,
            ..PageEnd::default()
        };
        match self.sequel(facts, seen) {
            Sequel::Led(position) => end.next = Some(onward(position, true)),
            Sequel::Counted(_) if alike_pages >= MAX_ALIKE_PAGES && !has_known_length => {
                end.warning = Some(Warning::Repeating);
            }
            Sequel::Counted(position) => end.next = Some(onward(position, false)),
            Sequel::Nothing => end.warning = self.shortfall(facts, seen),
            Sequel::Unknown(warning) => end.warning = Some(warning),
        }
        if is_alike && !self.bookmark.is_led {
            end.warning.get_or_insert(Warning::Alike);
        }
        end
    }

    /// Whether the page starts with the item that the last one ended with.
    fn overlaps(&self) -> bool {
        let first_item = self.items.first().and_then(item_hash);
        first_item.is_some() && first_item == self.bookmark.last_item
    }

    fn equals_last_page(&self, fingerprint: Fingerprint) -> bool {
        !self.items.is_empty() && self.bookmark.last_page == Some(fingerprint)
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
        if let Some(counter) = self.counter() {
            return counter.is_guess(&self.bookmark.position);
        }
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
}
