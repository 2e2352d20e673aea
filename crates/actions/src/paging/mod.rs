//! Lists that come a page at a time. Whatever the API's own way, an agent sees one token.

mod detect;
mod next;

use footbridge_api::{Json, Schemas, Types};
use serde::{Deserialize, Serialize};

pub(crate) use detect::{detect, list_in};
pub(crate) use next::{Page, PageEnd, find_list, make_list};

use crate::slot::{PagingInput, Slot};
use crate::{Action, CheckedArguments, Compiled};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Paging {
    pub kind: PagingKind,
    /// The key of the input that says which page, such as `query.page`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
    /// The key of the input for the page's size.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<String>,
    /// The number of the first page, or the offset of the first item, where the docs say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first: Option<u64>,
    /// The dotted path of the list in an answer. Without it, each answer is searched.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub items: Option<String>,
    /// The dotted path of the next cursor in an answer or, for `last_id`, of the id in an item.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next: Option<String>,
    /// Keys of inputs that page in other ways, which agents are not shown.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unused: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PagingKind {
    Cursor,
    Page,
    Offset,
    LastId,
    Link,
}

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
    pub(crate) before: u64,
    /// The last page's length and a hash of it, to tell the end and a page that repeats.
    pub(crate) last_page: Option<(usize, [u8; 4])>,
    /// A hash of the last page's last item, with which some APIs start the next one.
    pub(crate) last_item: Option<[u8; 4]>,
    /// Earlier results had only the main fields, so this one does too.
    pub(crate) is_brief: bool,
}

/// Notes which of an action's inputs say which page is wanted.
pub(crate) fn mark_inputs(slots: &mut [Slot], action: &Action, _graph: &Schemas) {
    let Some(paging) = &action.settings.paging else { return };
    for slot in slots.iter_mut().filter(|slot| slot.argument().is_some()) {
        let key = slot.input.key();
        let is_moved = paging.input.as_ref() == Some(&key);
        if is_moved || paging.unused.contains(&key) {
            slot.paging = Some(PagingInput { is_moved, is_replaced: true });
        }
    }
}

impl Compiled {
    /// The value that a call gave to the input at `index` among the slots.
    fn given<'a>(&self, arguments: &'a CheckedArguments<'a>, index: usize) -> Option<&'a Json<'a>> {
        let input = &self.slots.get(index)?.input;
        match input.parameter {
            Some(_) => arguments.parameters.get(index)?.as_ref(),
            None => arguments.body.as_ref()?.get(&input.wire),
        }
    }

    /// The value of the paging input at `position`.
    pub(crate) fn paging_value(
        &self,
        arguments: &CheckedArguments<'_>,
        position: &Position,
    ) -> Option<Json<'static>> {
        let paging = self.action().settings.paging.as_ref()?;
        let index = self.slots.iter().position(Slot::is_moved_by_token)?;
        if *position == Position::Start
            && let Some(given) = self.given(arguments, index)
        {
            return Some(given.to_static());
        }
        let input = &self.slots.get(index)?.input;
        let schema = input.schema(&self.app.schemas);
        let number = match position {
            Position::Value(text) => return Some(Json::parse(text).ok()?.to_static()),
            Position::Number(number) => *number,
            Position::Start if input.required => match paging.kind {
                PagingKind::Page => paging.first.unwrap_or(1),
                PagingKind::Offset => paging.first.unwrap_or(0),
                _ => return schema.default().cloned(),
            },
            Position::Start | Position::Link { .. } => return None,
        };
        Some(if schema.likely_types() == Types::STRING {
            Json::string(number.to_string())
        } else {
            Json::count(number)
        })
    }
}
