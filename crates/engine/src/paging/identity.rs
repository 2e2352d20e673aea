//! Tells a page that the API gave again from one that only looks like the last.

use footbridge_api::Json;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// Fields that no two items of a list share.
const ID_NAMES: [&str; 7] = ["id", "Id", "ID", "_id", "uuid", "sid", "key"];
/// Fields that identify the items of a list if no two on a page share them.
const OTHER_NAMES: [&str; 6] = ["sha", "url", "slug", "number", "login", "name"];

/// Short, since it travels in every page token.
pub(super) type Hash = [u8; 4];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Fingerprint {
    pub length: usize,
    hash: Hash,
}

impl Fingerprint {
    /// A page of items with ids is known by its ends. Any other is known only by all of it.
    pub fn of(items: &[Json<'_>]) -> Self {
        let hash = if has_ids(items) {
            hash(items.first().into_iter().chain(items.last()))
        } else {
            hash(items)
        };
        Self {
            length: items.len(),
            hash,
        }
    }
}

fn hash<'i>(items: impl IntoIterator<Item = &'i Json<'i>>) -> Hash {
    let mut hasher = Sha256::new();
    for item in items {
        hasher.update(item.to_text());
    }
    hasher.finalize().first_chunk().copied().unwrap_or_default()
}

pub(super) fn id_of<'i, 'j>(item: &'i Json<'j>) -> Option<&'i Json<'j>> {
    ID_NAMES
        .into_iter()
        .find_map(|name| item.get(name))
        .filter(|id| !id.is_null())
}

/// Gives `None` for an item with no id, since two of those may be equal and still be two.
pub(super) fn item_hash(item: &Json<'_>) -> Option<Hash> {
    id_of(item).map(|_| hash([item]))
}

/// Whether the ends of the page are records that no other page can hold.
pub(crate) fn has_ids(items: &[Json<'_>]) -> bool {
    let first = items.first().and_then(id_of);
    let last = items.last().and_then(id_of);
    first.is_some() && last.is_some() && (items.len() == 1 || first != last)
}

/// Whether an equal page would have to hold the very same things.
pub(super) fn are_identified(items: &[Json<'_>]) -> bool {
    let is_named = |item: &Json<'_>| OTHER_NAMES.iter().any(|name| item.get(name).is_some());
    has_ids(items) || (items.len() > 1 && items.iter().all(is_named) && are_distinct(items))
}

pub(super) fn are_distinct(items: &[Json<'_>]) -> bool {
    let mut seen = std::collections::HashSet::new();
    items.iter().all(|item| seen.insert(item))
}
