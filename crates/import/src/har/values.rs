//! Which path segments of a recording are values, although they look like words.

use footbridge_api::{Json, words};
use percent_encoding::percent_decode_str;
use rustc_hash::{FxHashMap, FxHashSet};

use super::traffic::Entry;
use crate::observed::is_identifier;

/// Fields whose value is what a thing is addressed by.
const NAMING: &str =
    "id name login username user slug key handle owner email code ref branch path sku title symbol";
/// Words that follow a collection and are not one of its items.
const NOT_ITEMS: &str = "me my self current new all search find query count list batch bulk \
    export import feed latest recent popular stats summary status login logout signin signup \
    register invite sync filter autocomplete suggest create update delete add remove get info \
    settings profile mine top trending active archived upload download validate verify preview \
    inventory history";
/// After these, any other word is someone's name.
const OF_PEOPLE: &str =
    "user profile account member org organization people person customer author repo team u";

/// This many different words after one collection are its items, and no fixed endpoints.
const MANY_SIBLINGS: usize = 3;

pub(super) struct Values {
    named: FxHashSet<String>,
    /// For each collection, the plain words that follow it and could name its items.
    followers: FxHashMap<String, FxHashSet<String>>,
}

fn gather(value: &Json<'_>, named: &mut FxHashSet<String>) {
    for (key, member) in value.members() {
        if let Some(text) = member
            .as_str()
            .filter(|text| (1..=100).contains(&text.len()))
            && words::split(key)
                .last()
                .is_some_and(|last| words::is_in(NAMING, last))
        {
            named.insert(text.to_lowercase());
        }
        gather(member, named);
    }
    value.items().iter().for_each(|item| gather(item, named));
}

fn is_collection(segment: &str) -> bool {
    !segment.contains('{')
        && words::split(segment)
            .last()
            .is_some_and(|last| words::is_plural(last))
}

fn could_name_item(segment: &str) -> bool {
    !words::is_in(NOT_ITEMS, segment) && !is_collection(segment) && !is_identifier(segment)
}

impl Values {
    pub fn new(entries: &[Entry<'_>]) -> Self {
        let mut named = FxHashSet::default();
        let mut followers = FxHashMap::<_, FxHashSet<_>>::default();
        for entry in entries {
            [&*entry.answer, &*entry.body]
                .into_iter()
                .filter_map(|text| Json::parse(text).ok())
                .for_each(|tree| gather(&tree, &mut named));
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

    pub fn is_data(&self, key: &str) -> bool {
        self.named.contains(&key.to_lowercase())
            && !words::is_in(NAMING, key)
            && !is_collection(key)
            && !words::is_in("data result error message", key)
    }

    /// `before` is the path so far, with placeholders for its values.
    pub fn is_value(&self, before: &[String], segment: &str) -> bool {
        let lower = segment.to_lowercase();
        let (Some(last), false) = (
            before.last(),
            segment.is_empty() || words::is_in(NOT_ITEMS, &lower),
        ) else {
            return false;
        };
        let is_named = self.named.contains(&lower);
        let is_free_text = segment.contains([' ', '.', '@', ',', '+'])
            && !lazy_regex::regex_is_match!(r"^[a-z]+(\.[a-zA-Z]+)+$|^v[0-9]", segment)
            || !segment.is_ascii();
        if last.contains('{') {
            // `/repos/{owner}/{name}`: the second part of an id, unless a known collection stands
            // there.
            let is_first_part = before
                .iter()
                .rev()
                .nth(1)
                .is_some_and(|collection| !collection.contains('{'));
            let has_two_parts = before
                .iter()
                .rev()
                .nth(1)
                .is_some_and(|collection| words::is_in("repos repositories", collection));
            return has_two_parts
                || is_free_text
                || (is_named && is_first_part && !is_collection(segment));
        }
        let is_of_people = words::is_in(OF_PEOPLE, &words::singular(&last.to_lowercase()));
        let has_item_siblings = || {
            self.followers
                .get(last)
                .is_some_and(|names| names.len() >= MANY_SIBLINGS)
        };
        let has_digit = segment.contains(|letter: char| letter.is_ascii_digit())
            && !lazy_regex::regex_is_match!(r"^v[0-9]|oauth2|2fa", &lower);
        if is_free_text {
            return true;
        }
        if !is_collection(last) {
            return is_of_people && (has_digit || (is_named && !is_collection(segment)));
        }
        let is_slug = || segment.matches('-').count() >= 2;
        is_named
            || has_digit
            || (!is_collection(segment) && (is_of_people || has_item_siblings() || is_slug()))
    }
}
