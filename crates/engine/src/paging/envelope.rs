//! What an answer says about its list in the fields around it.

use footbridge_api::Json;
use footbridge_api::words::is_in;
use footbridge_app::paging::field_names::{
    MAX_DEPTH, MAX_FIELDS, field_words, names_next_page, points,
};

use super::links;

/// A field with a longer name is data.
const MAX_NAME_BYTES: usize = 64;

// Names of fields, without case or separators.
const LAST_FLAGS: &str = "last islast islastpage lastpage nomore endofstream";
const MORE_FLAGS: &str = "hasmore hasnext hasnextpage istruncated";
const TOTALS: &str = "total totalcount totalitems totalresults totalelements totalrecords \
    totalentries totalsize totalhits totalrows odatacount numfound recordstotal totalvalue";
const PAGE_COUNTS: &str = "totalpages pagecount pages lastpage numpages";
const PAGE_NUMBERS: &str = "page currentpage pagenumber number pageindex";
const PAGE_SIZES: &str = "limit perpage pagesize";
/// Fields with lists of their own, whose paging is not the main list's.
const OTHER_LISTS: &str = "facets aggregations included includes filters";

/// The words that stand beside `more` in the name of a flag for further pages.
const MORE_WORDS: &str = "has is more next after page pages items results records rows entries \
    data available in collection";

/// Where a pointer to another page can lead.
const DIRECTIONS: &str = "next prev previous";

pub(super) struct Field<'e> {
    /// Dotted, from the top of the answer.
    pub path: String,
    pub words: Vec<String>,
    /// The words run together.
    name: String,
    pub value: &'e Json<'e>,
}

pub(super) struct Envelope<'e> {
    pub fields: Vec<Field<'e>>,
}

fn names_more(name: &[String]) -> bool {
    let is_plain =
        name.iter().any(|word| word == "more") && name.iter().all(|word| is_in(MORE_WORDS, word));
    is_plain || is_in(MORE_FLAGS, &name.concat())
}

pub(super) fn number(value: &Json<'_>) -> Option<u64> {
    value.scalar_text()?.parse().ok()
}

impl<'e> Envelope<'e> {
    pub fn new(answer: &'e Json<'e>) -> Self {
        let mut envelope = Self { fields: Vec::new() };
        envelope.gather(answer, "", "", MAX_DEPTH);
        envelope
    }

    fn gather(&mut self, object: &'e Json<'e>, parent_path: &str, parent: &str, depth: usize) {
        let members = object.members().iter().take(MAX_FIELDS);
        for (key, value) in members.filter(|(key, _)| key.len() <= MAX_NAME_BYTES) {
            let path = if parent_path.is_empty() {
                key.to_string()
            } else {
                format!("{parent_path}.{key}")
            };
            let words = field_words(parent, key);
            self.fields.push(Field {
                path: path.clone(),
                name: words.concat(),
                words,
                value,
            });
            if depth > 1 && !is_in(OTHER_LISTS, key) {
                self.gather(value, &path, key, depth - 1);
            }
        }
    }

    /// The fields with a name in `table`, in the table's order.
    fn named(&self, table: &'static str) -> impl Iterator<Item = &Field<'e>> {
        table
            .split(' ')
            .flat_map(|name| self.fields.iter().filter(move |field| field.name == name))
    }

    fn number(&self, table: &'static str) -> Option<u64> {
        self.named(table).find_map(|field| number(field.value))
    }

    pub fn page_count(&self) -> Option<u64> {
        self.number(PAGE_COUNTS)
    }

    pub fn page_number(&self) -> Option<u64> {
        self.number(PAGE_NUMBERS)
    }

    pub fn page_size(&self) -> Option<u64> {
        self.number(PAGE_SIZES)
    }

    /// The fields that may count the items of all pages.
    pub fn totals(&self) -> impl Iterator<Item = &Field<'e>> {
        self.named(TOTALS)
    }

    /// `count` is the total only beside links to other pages. Elsewhere it is the page's length.
    pub fn count_beside_links(&self) -> Option<u64> {
        let has = |name| self.named(name).next().is_some();
        self.number("count")
            .filter(|_| has("next") && has("previous"))
    }

    /// The flag that says whether pages follow, and what it says.
    pub fn has_more(&self) -> Option<(&Field<'e>, bool)> {
        let says = |field: &Field<'_>| match field.value.scalar_text()? {
            "true" if is_in(LAST_FLAGS, &field.name) => Some(false),
            "false" if is_in(LAST_FLAGS, &field.name) => Some(true),
            "true" | "1" if names_more(&field.words) => Some(true),
            "false" | "0" if names_more(&field.words) => Some(false),
            _ => None,
        };
        let mut flags = self
            .fields
            .iter()
            .filter_map(|field| Some((field, says(field)?)));
        // Where two flags differ, ending the list would be the costlier mistake.
        flags
            .clone()
            .find(|(_, has_more)| *has_more)
            .or_else(|| flags.next())
    }

    /// The address of the next page, and the field that holds it.
    pub fn next_link(&self) -> Option<(&Field<'e>, &'e str)> {
        self.fields.iter().find_map(|field| {
            let named = field
                .value
                .as_str()
                .filter(|_| names_next_page(&field.words));
            let link = named.or_else(|| links::next_in_list(field.value))?;
            links::is_link_under(&field.words, link).then_some((field, link))
        })
    }

    /// Whether the answer has a place for the next page, and leaves it empty.
    pub fn has_empty_next(&self) -> bool {
        let is_empty = |value: &Json<'_>| value.is_null() || value.as_str() == Some("");
        self.fields
            .iter()
            .any(|field| names_next_page(&field.words) && is_empty(field.value))
    }

    /// The fields that point to other pages, which a page token makes needless.
    pub fn pointers(&self) -> impl Iterator<Item = &Field<'e>> {
        let is_pointer =
            |field: &&Field<'_>| points(&field.words, DIRECTIONS) || field.name == "firstpageuri";
        self.fields
            .iter()
            .filter(|field| !field.value.is_array() && !field.value.is_object())
            .filter(is_pointer)
    }
}
