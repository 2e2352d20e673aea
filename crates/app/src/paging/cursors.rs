//! Tells by its words whether a field or header holds the value for the input that pages.

use footbridge_api::words::{self, is_in};

/// Words that point to the next page.
const FORWARD: &str = "next after end continuation continue resume following last";
/// Words that point to this page or an earlier one.
const BACKWARD: &str = "prev previous before back backward first self current this";
/// Words that mean a cursor wherever they stand beside a list.
const SURE_NOUNS: &str = "cursor marker bookmark continuation continue";
/// Words that mean a cursor only with a word that points forward.
const OTHER_NOUNS: &str = "token key offset position checkpoint";
/// Words that add nothing to a cursor's name.
const FILLERS: &str = "page paging pagination start starting evaluated result results";
/// Such a token asks for later changes, and only the last page has one.
const OF_CHANGES: &str = "sync delta change changes poll";

/// Beside one of these, a token is for paging.
const OF_PAGES: &str = "next page paging pagination continuation";
/// Words that point to the next page even alone.
const POINTERS: &str = "next after";
/// `last_page` and `end_offset` describe the whole list.
const BOUNDS: &str = "last end";
/// An input with one of these in its name is never a filter.
const SURE_PARTS: [&str; 5] = ["cursor", "token", "continu", "scroll", "pageinfo"];

/// How likely a name is to hold the next page's cursor. Later variants are likelier.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// It points forward and names no thing: `next`, `after`, `next_page`.
    Pointer,
    /// It names a cursor, with other words or no direction: `cursor`, `next_batch_token`.
    Cursor,
    /// It is the input's own name, so it may only repeat what was sent.
    SameName,
    /// It names the next cursor and nothing else: `next_cursor`, `endCursor`.
    NextCursor,
    /// It is the input's name, pointing forward: `next_start_key` for `start_key`.
    NextOfInput,
}

/// The name on the wire of the input that a cursor feeds.
pub struct CursorInput {
    words: Vec<String>,
    joined: String,
}

impl CursorInput {
    pub fn new(wire: &str) -> Self {
        Self {
            words: words::split(wire),
            joined: words::squash(wire),
        }
    }

    /// Whether the name can mean nothing but a cursor. `startkey` and `after` can be filters too.
    pub fn is_surely_cursor(&self) -> bool {
        SURE_PARTS.iter().any(|part| self.joined.contains(part))
    }

    /// How likely a field is to hold this input's next value. `name` is the words of its name.
    pub fn likeness(&self, name: &[String]) -> Option<Likeness> {
        let joined = name.concat();
        let foreign: Vec<_> = name
            .iter()
            .filter(|word| !self.words.contains(word))
            .collect();
        if foreign
            .iter()
            .any(|word| is_in(BACKWARD, word) || is_in(OF_CHANGES, word))
        {
            return None;
        }
        let has = |table| name.iter().any(|word| is_in(table, word));
        let is_known = |word: &&String| {
            [FORWARD, SURE_NOUNS, OTHER_NOUNS, FILLERS]
                .iter()
                .any(|table| is_in(table, word))
        };
        let is_plain = foreign.iter().all(is_known);
        let has_noun = has(SURE_NOUNS) || has(OTHER_NOUNS);
        let ends_in = |table| name.last().is_some_and(|word| is_in(table, word));

        if self.is_named_forward(name, &joined) {
            Some(Likeness::NextOfInput)
        } else if is_plain && has(FORWARD) && has_noun && name.len() > 1 {
            Some(Likeness::NextCursor)
        } else if joined == self.joined {
            Some(Likeness::SameName)
        } else if name.first().is_some_and(|word| word == "start") {
            None
        } else if ends_in(SURE_NOUNS)
            || (ends_in("token") && has(OF_PAGES))
            || (name.first().is_some_and(|word| word == "next") && ends_in(OTHER_NOUNS))
        {
            Some(Likeness::Cursor)
        } else if is_plain && has(POINTERS) {
            Some(Likeness::Pointer)
        } else {
            None
        }
    }

    /// A header's name starts with its maker's, as in `x-acme-next-cursor`, and often runs its last
    /// words together.
    pub fn header_likeness(&self, header: &str) -> Option<Likeness> {
        let name = words::split(header);
        if name
            .iter()
            .any(|word| is_in(BACKWARD, word) || is_in(OF_CHANGES, word))
        {
            return None;
        }
        let tails = (0..name.len()).filter_map(|start| name.get(start..));
        let likeness = |tail: &[String]| match self.likeness(tail)? {
            // `retry-after` and `x-csrf-token` merely end like the inputs `after` and `token`.
            Likeness::Pointer | Likeness::SameName if tail.len() == 1 && !self.is_compound() => {
                tail.iter()
                    .all(|word| is_in(SURE_NOUNS, word))
                    .then_some(Likeness::Cursor)
            }
            Likeness::Pointer if tail.len() == 1 => None,
            likeness => Some(likeness),
        };
        tails.filter_map(likeness).max()
    }

    fn is_compound(&self) -> bool {
        self.words.len() > 1 || (self.is_surely_cursor() && self.joined != "token")
    }

    /// Whether `name` is the input's own with a word before or after it that points forward.
    fn is_named_forward(&self, name: &[String], joined: &str) -> bool {
        let around = joined
            .strip_suffix(&self.joined)
            .or_else(|| joined.strip_prefix(&self.joined));
        let is_bound = name.iter().any(|word| is_in(BOUNDS, word));
        around.is_some_and(|word| is_in(FORWARD, word)) && !is_bound
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn best<'n>(input: &str, names: &[&'n str]) -> Option<&'n str> {
        let input = CursorInput::new(input);
        let rated = names
            .iter()
            .filter_map(|name| Some((input.likeness(&words::split(name))?, *name)));
        rated.max().map(|(_, name)| name)
    }

    #[test]
    fn a_cursor_is_matched_to_its_input_by_their_words() {
        for (input, expected, others) in [
            ("page[after]", "after_cursor", ["before_cursor", "has_more"]),
            ("start_key", "next_start_key", ["start_key", "count"]),
            ("startkey", "next_startkey", ["offset", "total_rows"]),
            (
                "paginationToken",
                "nextPaginationToken",
                ["paginationToken", "requestId"],
            ),
            ("start_cursor", "next_cursor", ["start_cursor", "type"]),
            ("after", "endCursor", ["startCursor", "hasNextPage"]),
            (
                "ExclusiveStartKey",
                "LastEvaluatedKey",
                ["Count", "ScannedCount"],
            ),
            ("token", "token", ["limit", "csrf_token"]),
            ("cursor", "next_batch_token", ["next_page", "last_page"]),
        ] {
            assert_eq!(
                best(input, &[expected, others[0], others[1]]),
                Some(expected),
                "{input}"
            );
        }
    }

    #[test]
    fn other_tokens_and_keys_are_no_cursors() {
        let names = [
            "nextSyncToken",
            "prev_cursor",
            "access_token",
            "key",
            "last_updated",
            "last_page",
        ];
        assert_eq!(best("pageToken", &names), None);
    }

    #[test]
    fn a_header_is_matched_without_its_makers_name() {
        let matches = |input, header| CursorInput::new(input).header_likeness(header).is_some();
        assert!(matches("continuationToken", "x-acme-continuationtoken"));
        assert!(matches("cursor", "x-acme-next-cursor") && matches("page", "opc-next-page"));
        assert!(!matches("after", "retry-after") && !matches("token", "x-csrf-token"));
        assert!(!matches("cursor", "x-prev-cursor") && !matches("page", "x-per-page"));
    }
}
