//! What the names of an answer's fields say about paging, in the docs and in a real answer alike.

use footbridge_api::words::{self, is_in};

/// Paging facts stand near the top of an answer, among few fields with short names. Anything
/// beyond these bounds is data.
pub const MAX_DEPTH: usize = 3;

pub const MAX_FIELDS: usize = 40;

/// Where APIs put the list, best first.
pub const LIST_NAMES: [&str; 12] = [
    "items", "data", "results", "content", "value", "records", "entries", "hits", "edges",
    "result", "list", "values",
];

/// Lists that come beside the list that was asked for.
pub const SIDE_LISTS: &str =
    "errors warnings links link included includes facets aggregations sort filters";

/// Fields that lend their name to those inside them, as in `next: {href}` and `total: {value}`.
const NAMING_PARENTS: &str = "next nextpage prev previous prevpage previouspage total";

/// The words that stand beside `next` or `prev` in the name of a pointer to another page.
const POINTER_WORDS: &str = "page url uri link href path odata records results cursor token";

/// The words by which the field `key` is known, inside the field `parent`.
pub fn field_words(parent: &str, key: &str) -> Vec<String> {
    let mut name = Vec::new();
    if is_in(NAMING_PARENTS, &words::squash(parent)) {
        name = words::split(parent);
    }
    name.extend(words::split(key));
    name
}

/// Whether a field with these words would hold the address of the next page.
pub fn names_next_page(name: &[String]) -> bool {
    points(name, "next")
}

/// Whether a field with these words points to a page in one of the `directions`.
pub fn points(name: &[String], directions: &str) -> bool {
    name.iter().any(|word| is_in(directions, word))
        && name
            .iter()
            .all(|word| is_in(directions, word) || is_in(POINTER_WORDS, word))
}

/// How likely a field of this name is to hold the main list. The least is the likeliest.
pub fn rank_as_list(name: &str) -> usize {
    let known = LIST_NAMES
        .iter()
        .position(|known| known.eq_ignore_ascii_case(name));
    known.unwrap_or(LIST_NAMES.len())
}

/// The dotted path to `below` through the field `name`. An empty `below` is the field itself.
pub fn path_below(name: &str, below: &str) -> String {
    if below.is_empty() {
        name.to_owned()
    } else {
        format!("{name}.{below}")
    }
}
