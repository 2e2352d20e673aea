//! The fields that identify each item of a large list, and that other actions need.

use std::collections::HashSet;

use footbridge_api::Json;
use footbridge_api::words::{self, is_in};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use crate::fields;

/// How many items are read to learn the list's fields.
pub(super) const SAMPLE: usize = 25;

// Field names, without case or separators.
const IDS: &str = "id uuid guid gid sid uid key number index slug code sha ts identifier sku ref";
const NAMES: &str = "name title fullname displayname friendlyname subject label login username \
    email summary headline firstname lastname path filename symbol tagname";
const STATES: &str = "state status type kind private archived done completed closed merged draft \
    active enabled priority severity amount total price currency quantity from to";
const TIMES: &str = "created createdat createdon datecreated createddate createdtime \
    creationtimestamp date timestamp time updatedat updated start end startsat starttime \
    duedate due";
/// What an item with no name is about.
const TEXTS: &str = "body text content message comment description snippet note value";
const PEOPLE: &str = "user author owner creator sender artists authors";
/// What an item lies in. The item's own name or number is unique only there.
const CONTAINERS: &str =
    "repository repo project namespace workspace space channel bucket folder parent";
/// The fields by which a record inside an item is known, best first.
const KNOWN_BY: [&str; 13] = [
    "login",
    "username",
    "full_name",
    "path_with_namespace",
    "nameWithOwner",
    "name",
    "display_name",
    "displayName",
    "email",
    "key",
    "slug",
    "amount",
    "value",
];

/// How far down an item's own record may be, as in `node` or `attributes`.
const MAX_DEPTH: usize = 2;
/// Items with more fields between them are maps, in which every key is data.
const MAX_FIELDS: usize = 400;
/// A longer value is content, and does not identify.
const MAX_SHORT_BYTES: usize = 120;
/// A map of labels has no more entries than this.
const MAX_LABELS: usize = 16;

/// What the call and its app say about which fields matter.
pub(super) struct Context<'c> {
    /// The inputs that the app's actions require, without case or separators.
    pub needed: &'c [String],
    /// The path that was asked for. The agent knows what it names.
    pub path: &'c str,
}

pub(super) fn field_names<'v>(value: &'v Json<'_>) -> IndexSet<&'v str> {
    let records = if value.is_array() {
        value.items()
    } else {
        std::slice::from_ref(value)
    };
    let mut names = IndexSet::new();
    for record in records.iter().take(SAMPLE) {
        for (place, (name, _)) in record.members().iter().enumerate() {
            // Most records have the first one's names in its order, which spares hashing them.
            if names.get_index(place) != Some(&&**name) {
                names.insert(&**name);
            }
        }
    }
    names
}

/// The dotted paths to keep, or `None` where the items have nothing to be known by.
pub(super) fn main_fields(items: &[&Json<'_>], context: &Context<'_>) -> Option<Vec<String>> {
    Sample::new(items, context, MAX_DEPTH)?.main_fields()
}

/// One field, with the values that it has across the items. A list of records counts as its
/// records.
struct Column<'c> {
    name: &'c str,
    /// The name without case or separators.
    key: String,
    values: Vec<&'c Json<'c>>,
}

impl Column<'_> {
    fn is_scalar(&self) -> bool {
        self.values
            .iter()
            .all(|value| value.scalar_text().is_some())
    }

    fn is_short(&self) -> bool {
        self.values.iter().all(|value| is_short(value))
    }

    fn varies(&self) -> bool {
        self.values
            .iter()
            .any(|value| Some(value) != self.values.first())
    }

    /// Whether each value is a small map of short values, such as an alert's labels.
    fn holds_labels(&self) -> bool {
        let is_small = |map: &&Json<'_>| {
            map.is_object()
                && map.members().len() <= MAX_LABELS
                && map.members().iter().all(|(_, value)| is_short(value))
        };
        self.values.iter().all(is_small)
    }

    fn has_inner(&self, name: &str) -> bool {
        self.values
            .iter()
            .take(3)
            .any(|value| value.get(name).is_some())
    }
}

fn is_short(value: &Json<'_>) -> bool {
    value.is_null()
        || value
            .scalar_text()
            .is_some_and(|text| text.len() <= MAX_SHORT_BYTES)
}

/// The first items of a list, field by field.
struct Sample<'s> {
    items: &'s [&'s Json<'s>],
    columns: Vec<Column<'s>>,
    context: &'s Context<'s>,
    depth: usize,
    has_id: bool,
    has_name: bool,
    has_text: bool,
}

impl<'s> Sample<'s> {
    fn new(items: &'s [&'s Json<'s>], context: &'s Context<'s>, depth: usize) -> Option<Self> {
        let items = items.get(..SAMPLE).unwrap_or(items);
        // A weak hash will do, since the map never grows past `MAX_FIELDS`.
        let mut by_name = IndexMap::<&str, Vec<&Json<'_>>, FxBuildHasher>::default();
        for (name, value) in items.iter().flat_map(|item| item.members()) {
            let holds_records = value.items().first().is_some_and(Json::is_object);
            let values = if holds_records {
                value.items()
            } else {
                std::slice::from_ref(value)
            };
            let values = values.iter().take(SAMPLE).filter(|value| !value.is_null());
            by_name.entry(name).or_default().extend(values);
            if by_name.len() > MAX_FIELDS {
                return None;
            }
        }
        let columns = by_name.into_iter().map(|(name, values)| Column {
            name,
            key: words::squash(name),
            values,
        });
        let columns: Vec<_> = columns.collect();
        let has = |table| {
            columns.iter().any(|column| {
                !column.values.is_empty() && is_in(table, &column.key) && column.is_scalar()
            })
        };
        Some(Self {
            has_id: has(IDS),
            has_name: has(NAMES),
            has_text: has(TEXTS),
            items,
            columns,
            context,
            depth,
        })
    }

    fn main_fields(&self) -> Option<Vec<String>> {
        let mut kept = Vec::new();
        // Inside an item, as in a commit, a text alone says what the item is about.
        let is_inner = self.depth < MAX_DEPTH;
        let mut is_known = self.has_name || self.has_id || (is_inner && self.has_text);
        for column in &self.columns {
            if column.is_scalar() {
                is_known |= self.stands_in(column);
                if self.keeps_scalar(column) {
                    kept.push(column.name.to_owned());
                }
            } else if self.depth == 0 {
                continue;
            } else if self.is_related_record(column) {
                kept.extend(self.known_by(column));
            } else if !self.has_name && column.holds_labels() && column.varies() {
                is_known = true;
                kept.push(column.name.to_owned());
            } else if !self.has_name {
                // The record itself is one level down, as in `attributes`, `metadata` or `node`.
                let inner = Sample::new(&column.values, self.context, self.depth - 1);
                for path in inner
                    .and_then(|inner| inner.main_fields())
                    .unwrap_or_default()
                {
                    is_known = true;
                    kept.push(format!("{}.{path}", column.name));
                }
            }
        }
        if is_known && !self.tells_apart(&kept) {
            self.add_what_differs(&mut kept);
        }
        (is_known && (is_inner || !self.loses_all_content(&kept))).then_some(kept)
    }

    /// Whether only ids, times and states would be left of items whose content lies deeper.
    fn loses_all_content(&self, kept: &[String]) -> bool {
        let says_little = |path: &String| {
            let name = words::squash(path.rsplit('.').next().unwrap_or_default());
            [IDS, TIMES, STATES].iter().any(|table| is_in(table, &name))
                || is_in("object url", &name)
                || name.ends_with("time")
        };
        !self.has_name
            && kept.iter().all(says_little)
            && self.columns.iter().any(|column| !column.is_scalar())
    }

    /// Whether a field such as `order_id` or `file_name` does the job of a missing `id` or `name`.
    fn stands_in(&self, column: &Column<'_>) -> bool {
        if column.values.is_empty() || (self.has_id && self.has_name) {
            return false;
        }
        let last = words::split(column.name).pop().unwrap_or_default();
        (!self.has_id && is_in("id url uri", &last))
            || (!self.has_name && is_in("name title", &last))
    }

    fn keeps_scalar(&self, column: &Column<'_>) -> bool {
        if [IDS, NAMES, STATES, TIMES]
            .iter()
            .any(|table| is_in(table, &column.key))
            || self.stands_in(column)
        {
            return true;
        }
        if is_in(TEXTS, &column.key) {
            return !self.has_name;
        }
        // With no name to go by, any short value may be what tells the items apart.
        let is_link = ["url", "href", "link"]
            .iter()
            .any(|end| column.key.ends_with(end));
        let may_identify =
            !self.has_name && !self.has_text && !column.values.is_empty() && !is_link;
        (may_identify || self.is_needed(column) || self.is_unknown_container(column))
            && column.is_short()
    }

    fn is_needed(&self, column: &Column<'_>) -> bool {
        let is_wanted = |input: &String| {
            input
                .strip_prefix(&column.key)
                .is_some_and(|rest| matches!(rest, "" | "id"))
        };
        self.context.needed.iter().any(is_wanted)
    }

    /// Whether the field says what the items lie in, and the call did not.
    fn is_unknown_container(&self, column: &Column<'_>) -> bool {
        let endings = ["id", "key", "name", "url"];
        let stem = endings
            .iter()
            .find_map(|end| column.key.strip_suffix(end))
            .unwrap_or(&column.key);
        let Some(first) = column.values.first().filter(|_| is_in(CONTAINERS, stem)) else {
            return false;
        };
        let names = first
            .members()
            .iter()
            .map(|(_, value)| value)
            .chain([*first]);
        let mut names = names
            .filter_map(Json::as_str)
            .filter_map(|name| name.rsplit('/').next());
        let is_in_path = names
            .any(|name| !name.is_empty() && self.context.path.split('/').any(|part| part == name));
        column.varies() || !is_in_path
    }

    /// Whether the field holds another record that the agent should be able to name.
    fn is_related_record(&self, column: &Column<'_>) -> bool {
        is_in(PEOPLE, &column.key)
            || is_in(STATES, &column.key)
            || self.is_unknown_container(column)
            || (self.is_needed(column) && !self.known_by(column).is_empty())
    }

    /// The paths of the one or two fields by which a related record is known.
    fn known_by(&self, column: &Column<'_>) -> Vec<String> {
        let best = KNOWN_BY.into_iter().find(|name| column.has_inner(name));
        let is_id_needed = self.context.needed.contains(&format!("{}id", column.key));
        let id = Some("id").filter(|id| column.has_inner(id) && (best.is_none() || is_id_needed));
        best.into_iter()
            .chain(id)
            .map(|inner| format!("{}.{inner}", column.name))
            .collect()
    }

    /// Whether no two items have the same id and name. Times and states do not count, since they
    /// tell items apart without saying which is which.
    fn tells_apart(&self, kept: &[String]) -> bool {
        let identifies = |path: &&String| {
            !is_in(TIMES, &words::squash(path)) && !is_in(STATES, &words::squash(path))
        };
        let paths: Vec<_> = kept.iter().filter(identifies).collect();
        let mut seen = HashSet::new();
        self.items.iter().all(|item| {
            seen.insert(
                paths
                    .iter()
                    .map(|path| fields::at(item, path))
                    .collect::<Vec<_>>(),
            )
        })
    }

    fn add_what_differs(&self, kept: &mut Vec<String>) {
        for column in self.columns.iter().filter(|column| column.varies()) {
            let paths = if column.is_short() || column.holds_labels() {
                vec![column.name.to_owned()]
            } else {
                self.known_by(column)
            };
            for path in paths {
                if !kept.contains(&path) {
                    kept.push(path);
                }
            }
        }
    }
}
