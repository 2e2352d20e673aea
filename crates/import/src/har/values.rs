//! Which path segments of a recording are values, although they look like words.

use footbridge_api::{Json, words};
use lazy_regex::regex_is_match;
use percent_encoding::percent_decode_str;
use rustc_hash::{FxHashMap, FxHashSet};

use super::traffic::Entry;
use crate::observed::is_identifier;

/// Fields whose value is what a thing is addressed by.
const NAMING_FIELDS: &[&str] = &[
    "id", "name", "login", "username", "user", "slug", "key", "handle", "owner", "email", "code",
    "ref", "branch", "path", "sku", "title", "symbol",
];
/// Keys under which answers wrap their content. They are no one's data, even if a value matches.
const WRAPPER_KEYS: &[&str] = &["data", "result", "error", "message"];
/// Words that follow a collection and are not one of its items.
const NOT_ITEMS: &[&str] = &[
    "me",
    "my",
    "self",
    "current",
    "new",
    "all",
    "search",
    "find",
    "query",
    "count",
    "list",
    "batch",
    "bulk",
    "export",
    "import",
    "feed",
    "latest",
    "recent",
    "popular",
    "stats",
    "summary",
    "status",
    "login",
    "logout",
    "signin",
    "signup",
    "register",
    "invite",
    "sync",
    "filter",
    "autocomplete",
    "suggest",
    "create",
    "update",
    "delete",
    "add",
    "remove",
    "get",
    "info",
    "settings",
    "profile",
    "mine",
    "top",
    "trending",
    "active",
    "archived",
    "upload",
    "download",
    "validate",
    "verify",
    "preview",
    "inventory",
    "history",
];
/// After these, any other word is someone's name.
const COLLECTIONS_OF_PEOPLE: &[&str] = &[
    "user",
    "profile",
    "account",
    "member",
    "org",
    "organization",
    "people",
    "person",
    "customer",
    "author",
    "repo",
    "team",
    "u",
];
/// Collections whose items have an owner and a name, as in `/repos/{owner}/{name}`.
const COLLECTIONS_WITH_TWO_PART_IDS: &[&str] = &["repos", "repositories"];

/// A longer value is prose, and would not stand in a path.
const MAX_NAME_BYTES: usize = 100;
/// A fixed segment seldom has three words, and a title's slug does.
const SLUG_HYPHENS: usize = 2;
/// This many different words after one collection are its items, and no fixed endpoints.
const MANY_SIBLINGS: usize = 3;

pub(super) struct Values {
    /// The values of naming fields in any body or answer, in lower case.
    named: FxHashSet<String>,
    /// For each collection, the plain words that follow it and could name its items.
    followers: FxHashMap<String, FxHashSet<String>>,
}

/// Adds the values of the naming fields, at any depth.
fn gather(value: &Json<'_>, named: &mut FxHashSet<String>) {
    for (key, member) in value.members() {
        if let Some(text) = member.as_str()
            && (1..=MAX_NAME_BYTES).contains(&text.len())
            && let Some(last_word) = words::split(key).last()
            && NAMING_FIELDS.contains(&last_word.as_str())
        {
            named.insert(text.to_lowercase());
        }
        gather(member, named);
    }
    for item in value.items() {
        gather(item, named);
    }
}

fn is_collection(segment: &str) -> bool {
    !segment.contains('{')
        && words::split(segment)
            .last()
            .is_some_and(|last| words::is_plural(last))
}

fn could_name_item(segment: &str) -> bool {
    !NOT_ITEMS.contains(&segment) && !is_collection(segment) && !is_identifier(segment)
}

impl Values {
    pub fn new(entries: &[Entry<'_>]) -> Self {
        let mut named = FxHashSet::default();
        let mut followers = FxHashMap::<_, FxHashSet<_>>::default();
        for entry in entries {
            for text in [&entry.answer, &entry.body] {
                if let Ok(tree) = Json::parse(text) {
                    gather(&tree, &mut named);
                }
            }
            let segments: Vec<_> = entry
                .url
                .path()
                .split('/')
                .map(|segment| percent_decode_str(segment).decode_utf8_lossy().into_owned())
                .collect();
            for (collection, next) in segments
                .iter()
                .zip(segments.iter().skip(1))
                .filter(|(collection, next)| is_collection(collection) && could_name_item(next))
            {
                followers
                    .entry(collection.clone())
                    .or_default()
                    .insert(next.clone());
            }
        }
        Self { named, followers }
    }

    /// Whether an object's key is someone's data, and not the name of a field.
    pub fn is_data(&self, key: &str) -> bool {
        self.is_named(key)
            && !NAMING_FIELDS.contains(&key)
            && !WRAPPER_KEYS.contains(&key)
            && !is_collection(key)
    }

    /// `before` is the path so far, with placeholders for its values.
    pub fn is_value(&self, before: &[String], segment: &str) -> bool {
        let Some((last, earlier)) = before.split_last() else {
            return false;
        };
        if segment.is_empty() || NOT_ITEMS.contains(&segment.to_lowercase().as_str()) {
            return false;
        }
        if is_free_text(segment) {
            return true;
        }
        if last.contains('{') {
            return earlier
                .last()
                .is_some_and(|collection| self.is_second_part_of_id(collection, segment));
        }
        self.is_item_of(last, segment)
    }

    fn is_named(&self, text: &str) -> bool {
        self.named.contains(&text.to_lowercase())
    }

    /// For the segment in `/COLLECTION/{id}/SEGMENT`.
    fn is_second_part_of_id(&self, collection: &str, segment: &str) -> bool {
        COLLECTIONS_WITH_TWO_PART_IDS.contains(&collection)
            || (self.is_named(segment) && !collection.contains('{') && !is_collection(segment))
    }

    /// For the segment in `/PARENT/SEGMENT`, where the parent is fixed text.
    fn is_item_of(&self, parent: &str, segment: &str) -> bool {
        let kind = words::singular(&parent.to_lowercase());
        let is_of_people = COLLECTIONS_OF_PEOPLE.contains(&kind.as_str());
        let is_named = self.is_named(segment);
        if !is_collection(parent) {
            return is_of_people && (is_numbered(segment) || (is_named && !is_collection(segment)));
        }
        if is_named || is_numbered(segment) {
            return true;
        }
        let siblings = self.followers.get(parent).map_or(0, FxHashSet::len);
        let is_slug = segment.matches('-').count() >= SLUG_HYPHENS;
        !is_collection(segment) && (is_of_people || siblings >= MANY_SIBLINGS || is_slug)
    }
}

/// Whether a segment has characters that fixed ones lack. Those do have dots in `chat.postMessage`
/// and `v1.2`.
fn is_free_text(segment: &str) -> bool {
    let has_punctuation = segment.contains([' ', '.', '@', ',', '+']);
    !segment.is_ascii()
        || (has_punctuation && !regex_is_match!(r"^[a-z]+(\.[a-zA-Z]+)+$|^v[0-9]", segment))
}

/// Whether a segment has a digit that is not part of a version or of a well-known word.
fn is_numbered(segment: &str) -> bool {
    segment.contains(|letter: char| letter.is_ascii_digit())
        && !regex_is_match!(r"^v[0-9]|oauth2|2fa", &segment.to_lowercase())
}
