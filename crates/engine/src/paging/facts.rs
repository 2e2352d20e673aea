//! Everything that one answer says about the rest of its list, in its fields and its headers.

use footbridge_api::{Json, Types, words};
use footbridge_app::paging::{CursorInput, Likeness, PagingKind};
use lazy_regex::regex_is_match;

use super::envelope::{Envelope, number};
use super::links::{self, LinkHeader};
use super::next::Page;
use crate::fields;

const TOTAL_HEADERS: [&str; 5] = [
    "x-total-count",
    "x-total",
    "total-count",
    "x-wp-total",
    "x-pagination-total",
];

/// What the answer offers as the next value of the input that pages.
pub(super) struct Cursor<'e> {
    pub value: Json<'e>,
    pub likeness: Likeness,
}

#[derive(Default)]
pub(super) struct Facts<'e> {
    pub has_more: Option<bool>,
    pub link: Option<&'e str>,
    /// There is a place for a link to the next page, and it is empty.
    pub has_empty_next: bool,
    pub cursor: Option<Cursor<'e>>,
    pub total: Option<u64>,
    pub page_count: Option<u64>,
    pub page_number: Option<u64>,
    pub page_size: Option<u64>,
    /// Some text beside the list could be a cursor under a name that is not recognised.
    pub has_unread_text: bool,
    /// The path of the field that `total` came from.
    pub total_field: Option<String>,
    /// The paths of the fields that say how to go on.
    pub onward_fields: Vec<String>,
    /// The headers that any of these facts came from.
    pub headers: Vec<String>,
}

impl<'e> Facts<'e> {
    pub fn read(page: &Page<'e>) -> Self {
        let envelope = Envelope::new(page.envelope);
        let header = LinkHeader::read(page.answer);
        let more = envelope.has_more();
        let link = envelope.next_link();
        let mut facts = Self {
            has_more: more
                .map(|(_, has_more)| has_more)
                .or(header.next_is_empty.then_some(false)),
            link: header.next.or(link.map(|(_, link)| link)),
            has_empty_next: envelope.has_empty_next()
                || (header.has_previous && header.next.is_none()),
            page_count: envelope.page_count(),
            page_number: envelope.page_number(),
            page_size: envelope.page_size(),
            headers: vec!["link".to_owned()],
            ..Self::default()
        };
        let onward = envelope
            .pointers()
            .chain(more.map(|(field, _)| field))
            .chain(link.map(|(field, _)| field));
        facts.onward_fields = onward.map(|field| field.path.clone()).collect();
        facts.read_total(page, &envelope);
        facts.read_cursor(page, &envelope);
        facts.has_unread_text = envelope
            .fields
            .iter()
            .filter_map(|field| field.value.as_str())
            .any(is_opaque);
        facts
    }

    /// The page number or offset that the answer gives for the next page.
    pub fn next_number(&self) -> Option<&Json<'e>> {
        let cursor = self.cursor.as_ref()?;
        (cursor.likeness == Likeness::NextOfInput).then_some(&cursor.value)
    }

    fn read_total(&mut self, page: &Page<'e>, envelope: &Envelope<'e>) {
        let length = page.items.len() as u64;
        let field = envelope.totals().find(|field| {
            number(field.value).is_some_and(|total| total >= length)
                && counts_items(page, &field.path)
        });
        self.total_field = field.map(|field| field.path.clone());
        self.total = self.total_in_headers(page);
        self.total = self.total.or(field.and_then(|field| number(field.value)));
        self.total = self.total.or(envelope.count_beside_links());
    }

    fn total_in_headers(&mut self, page: &Page<'e>) -> Option<u64> {
        let (name, value) = match TOTAL_HEADERS
            .iter()
            .find_map(|name| Some((*name, page.answer.header(name)?)))
        {
            Some(found) => found,
            None => {
                let range = page
                    .answer
                    .header("content-range")
                    .filter(|range| !range.starts_with("bytes"))?;
                ("content-range", range.rsplit('/').next()?)
            }
        };
        let total = value.trim().parse().ok()?;
        self.headers.push(name.to_owned());
        Some(total)
    }

    fn read_cursor(&mut self, page: &Page<'e>, envelope: &Envelope<'e>) {
        let (Some(paging), Some(slot)) = (page.paging(), page.compiled.moved_slot()) else {
            return;
        };
        let declared = paging
            .next
            .as_ref()
            .filter(|_| paging.kind == PagingKind::Cursor);
        if let Some(path) = declared
            && let Some(value) = fields::at(page.envelope, path)
        {
            self.cursor = Some(Cursor {
                value: value.clone(),
                likeness: Likeness::NextOfInput,
            });
            self.onward_fields.push(path.clone());
            return;
        }

        let input = CursorInput::new(&slot.input.wire);
        let takes = slot.input.schema(&page.compiled.app.schemas).likely_types();
        let fits = |name: &[String], value: &Json<'_>| match value {
            Json::Bool(_) => false,
            Json::String(text) => !links::is_link_under(name, text),
            Json::Object(_) => takes == Types::OBJECT,
            Json::Array(_) => takes == Types::ARRAY,
            Json::Null | Json::Number(_) => true,
        };
        let candidates = envelope
            .fields
            .iter()
            .filter(|field| fits(&field.words, field.value));
        let rated = candidates.filter_map(|field| Some((input.likeness(&field.words)?, field)));
        // Of two that are as likely, the first wins.
        let in_body = rated
            .rev()
            .max_by_key(|(likeness, field)| (*likeness, !field.value.is_null()));

        let headers = page.answer.headers.iter().filter_map(|(name, value)| {
            let value = Json::string(value.to_str().ok()?.trim());
            Some((input.header_likeness(name.as_str())?, name, value))
        });
        let in_header = headers
            .filter(|(_, name, value)| fits(&words::split(name.as_str()), value))
            .max_by_key(|(likeness, ..)| *likeness);

        match (in_body, in_header) {
            (in_body, Some((likeness, name, value)))
                if in_body.is_none_or(|(other, _)| other < likeness) =>
            {
                self.cursor = Some(Cursor { value, likeness });
                self.headers.push(name.to_string());
            }
            (Some((likeness, field)), _) => {
                self.cursor = Some(Cursor {
                    value: field.value.clone(),
                    likeness,
                });
                // A page number or offset that is only repeated tells the agent where it is.
                if paging.kind == PagingKind::Cursor || number(field.value).is_none() {
                    self.onward_fields.push(field.path.clone());
                }
            }
            (None, _) => {}
        }
    }
}

/// Whether a text looks made for a program: one word that is not a plain lower-case one.
fn is_opaque(text: &str) -> bool {
    !text.contains(char::is_whitespace)
        && text.contains(|letter: char| !letter.is_ascii_lowercase())
}

/// A field called `total` may be a sum of money, or count pages. Only its docs can tell.
fn counts_items(page: &Page<'_>, path: &str) -> bool {
    let response = page.compiled.action().operation.response.as_ref();
    let Some(answer) = response.and_then(|response| response.schema) else {
        return true;
    };
    let answer = page.compiled.app.schemas.combined(answer);
    let Some(field) = path
        .split('.')
        .try_fold(answer, |schema, name| schema.property(name))
    else {
        return true;
    };
    !regex_is_match!(
        r"(?i-u)\b(sum|price|cost)\b|\bamounts\b|(of|total) pages",
        field.description()
    )
}
