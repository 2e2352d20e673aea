//! Lists that come a page at a time. Whatever the API's own way, an agent sees one token.

mod envelope;
mod facts;
mod identity;
mod inputs;
mod links;
mod lists;
mod next;
mod warning;

use serde::{Deserialize, Serialize};

pub(crate) use identity::has_ids;
pub(crate) use inputs::{is_moved, mark_inputs};
pub(crate) use lists::{
    find_any_list, find_list, has_next_link, has_next_query, list_for_bare_page, list_from_map,
    says_more,
};
pub(crate) use next::{Page, PageEnd};
pub(crate) use warning::Warning;

/// Which of the API's pages to ask for.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Position {
    #[default]
    Start,
    Number(u64),
    /// A cursor or an id, as JSON text.
    Value(String),
    /// The query of a next-page link. `is_whole`: it stands in for the call's own query.
    Link {
        query: Vec<(String, String)>,
        is_whole: bool,
    },
}

/// Where an agent is in a list. A page token is one of these, sealed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bookmark {
    pub(crate) position: Position,
    /// Items of this page, or bytes of a long text, that earlier results held.
    pub(crate) skip: usize,
    /// Items on the pages before this one.
    before: u64,
    /// The last page, to tell a short page and one that repeats.
    last_page: Option<identity::Fingerprint>,
    /// The last page's last item, with which some APIs start the next one.
    last_item: Option<identity::Hash>,
    /// How many pages in a row have equalled the one before.
    alike_pages: u8,
    /// A link or cursor of the API's own led to this page.
    is_led: bool,
    /// Earlier results had only the main fields, so this one does too.
    pub(crate) is_brief: bool,
}

impl Bookmark {
    /// Whether the list is past the API's first page.
    pub(crate) fn is_past_first_page(&self) -> bool {
        self.position != Position::Start
    }

    /// The same page, from `skip` on.
    pub(crate) fn skipping(&self, skip: usize) -> Self {
        Self {
            skip,
            ..self.clone()
        }
    }
}
