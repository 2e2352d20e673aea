//! How an action pages, as an app stores it.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Paging {
    pub kind: PagingKind,
    /// The key of the input that says which page, such as `query.page` or `body.page.offset`.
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
    /// Keys of inputs that page in other ways, which say only where a list starts.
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

impl PagingKind {
    /// Whether the next page is found by counting.
    pub fn is_numbered(self) -> bool {
        matches!(self, Self::Page | Self::Offset)
    }
}
