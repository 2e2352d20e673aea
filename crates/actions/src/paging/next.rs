//! Reads from one answer whether a list goes on, and where.

use footbridge_api::{Json, Place, Rule};
use lazy_regex::regex;
use sha2::{Digest, Sha256};

use super::detect::{LIST_NAMES, SIDE_LISTS};
use super::{Bookmark, Paging, PagingKind, Position};
use crate::compiled::Compiled;
use crate::shape::Answer;
use crate::words::{self, is_in};
use crate::{CheckedArguments, Request, fields};

// Names of an envelope's fields, without case or separators.
const NEXT_LINKS: &str =
    "next nexturl nexturi nextlink nexthref nextpage nextpageurl nextpageuri nextpagelink odatanextlink";
const NEXT_CURSORS: &str = "nextcursor nextpagetoken nexttoken nextpagecursor endcursor continuationtoken continuation \
    continue nextmarker nextkey scrollid paginationtoken nextpageoffset nextoffset nextpage next after bookmark cursor \
    lastkey lastevaluatedkey";
const BACKWARDS: &str = "prev previous prevurl previousurl prevpage previouspage prevcursor previouscursor \
    previouspageuri previouspageurl prevpageurl firstpageuri";
const MORE: &str = "hasmore hasnext hasnextpage more morepages moreavailable istruncated hasmoreresults";
const LAST: &str = "last islast islastpage lastpage";
const TOTALS: &str = "total totalcount totalitems totalresults totalelements totalrecords totalentries totalsize \
    totalhits totalrows odatacount numfound recordstotal";
const PAGE_COUNTS: &str = "totalpages pagecount pages lastpage numpages";
const PAGE_NUMBERS: &str = "page currentpage pagenumber number pageindex";
const PAGE_SIZES: &str = "limit perpage pagesize";
const TOTAL_HEADERS: [&str; 5] =
    ["x-total-count", "x-total", "total-count", "x-wp-total", "x-pagination-total"];
const CURSOR_HEADERS: [&str; 4] =
    ["x-next-cursor", "next-cursor", "x-next-page-token", "x-continuation-token"];

pub(super) fn is_link_name(name: &str) -> bool {
    is_in(NEXT_LINKS, &words::squash(name))
}

/// The dotted path of the list in an answer.
pub(crate) fn find_list(answer: &Json<'_>, levels: usize) -> Option<String> {
    if answer.is_array() {
        return Some(String::new());
    }
    if levels == 0
        || answer.members().len() > 24
        || answer.members().iter().any(|(name, _)| name.eq_ignore_ascii_case("id"))
    {
        return None;
    }
    let lists =
        answer.members().iter().filter(|(name, _)| !is_in(SIDE_LISTS, name)).filter_map(|(name, member)| {
            let below = find_list(member, levels - 1)?;
            let length = fields::at(member, &below)?.items().len();
            let rank = LIST_NAMES
                .iter()
                .position(|known| known.eq_ignore_ascii_case(name))
                .unwrap_or(LIST_NAMES.len());
            let path = if below.is_empty() { name.to_string() } else { format!("{name}.{below}") };
            Some(((rank, std::cmp::Reverse(length), !below.is_empty()), path))
        });
    lists.min_by_key(|(rank, _)| *rank).map(|(_, path)| path)
}

/// Makes a list of a page that has none: some APIs leave an empty one out, and some key their items by id.
pub(crate) fn make_list(answer: &mut Json<'_>) -> Option<String> {
    let is_keyed = |value: &Json<'_>| {
        !value.members().is_empty() && value.members().iter().all(|(_, item)| item.is_object())
    };
    if let Some(name) = LIST_NAMES.into_iter().find(|name| answer.get(name).is_some_and(is_keyed)) {
        let items =
            answer.remove(name)?.members().iter().map(|member| Json::Object(vec![member.clone()])).collect();
        answer.set(name, Json::Array(items));
        return Some(name.into());
    }
    let mut all = Vec::new();
    leaves(answer, "", "", 2, &mut all);
    let is_bare = all.len() <= 6
        && all.iter().any(|leaf| leaf.name.starts_with("next") && is_in(NEXT_CURSORS, &leaf.name));
    (is_bare && answer.get("items").is_none()).then(|| {
        answer.set("items", Json::Array(Vec::new()));
        "items".into()
    })
}

/// One of the API's pages, as it came.
pub(crate) struct Page<'p> {
    pub compiled: &'p Compiled,
    pub arguments: &'p CheckedArguments<'p>,
    pub request: &'p Request,
    pub answer: &'p Answer<'p>,
    pub bookmark: &'p Bookmark,
    pub items: &'p [Json<'p>],
    /// The answer without its list.
    pub envelope: &'p Json<'p>,
}

#[derive(Debug, Default)]
pub(crate) struct PageEnd {
    pub next: Option<Bookmark>,
    pub total: Option<u64>,
    /// The API gave the last page again.
    pub repeats: bool,
    /// The page starts with the item that the last one ended with.
    pub overlaps: bool,
    /// The API says that there is more, but not how to get it.
    pub is_stuck: bool,
    /// The envelope's fields that the token and the total stand for.
    pub used: Vec<String>,
}

/// A value in the envelope.
struct Leaf<'e> {
    path: String,
    name: String,
    value: &'e Json<'e>,
}

fn leaves<'e>(value: &'e Json<'e>, path: &str, name: &str, levels: usize, found: &mut Vec<Leaf<'e>>) {
    if !value.is_object() {
        found.push(Leaf { path: path.to_owned(), name: words::squash(name), value });
    }
    for (key, member) in value.members().iter().take(if levels == 0 { 0 } else { 40 }) {
        // `next: {href}`, `next: {after}` and `total: {value}` are named by their parent.
        let is_wrapped = is_in("href url link uri value after cursor offset", key)
            && is_in("next nextpage total", &words::squash(name));
        let path = if path.is_empty() { key.to_string() } else { format!("{path}.{key}") };
        leaves(member, &path, if is_wrapped { name } else { key }, levels - 1, found);
    }
}

fn number(value: &Json<'_>) -> Option<u64> {
    value.scalar_text()?.parse().ok()
}

fn id_of<'i, 'j>(item: &'i Json<'j>) -> Option<&'i Json<'j>> {
    ["id", "Id", "ID", "_id", "uuid", "sid", "key"].into_iter().find_map(|name| item.get(name))
}

/// Only for an item with an id: others may be equal and still be two.
fn item_hash(item: &Json<'_>) -> Option<[u8; 4]> {
    id_of(item).and_then(|_| Sha256::digest(item.to_text()).first_chunk().copied())
}

fn is_link(text: &str) -> bool {
    text.starts_with('?') || text.contains("://") || (text.contains('?') && text.contains('='))
}

impl Page<'_> {
    pub fn end(&self) -> PageEnd {
        let mut all = Vec::new();
        leaves(self.envelope, "", "", 3, &mut all);
        let named = |table: &'static str| {
            table.split(' ').flat_map(|name| all.iter().filter(move |leaf| leaf.name == name))
        };
        let flag = |table| {
            named(table).find_map(|leaf| if let Json::Bool(flag) = leaf.value { Some(*flag) } else { None })
        };
        let count = |table| named(table).find_map(|leaf| number(leaf.value));
        let paging = self.compiled.action().settings.paging.as_ref();
        let overlaps = self.bookmark.last_item.is_some()
            && self.items.first().and_then(item_hash) == self.bookmark.last_item;
        let seen = self.bookmark.before + self.items.len() as u64 - u64::from(overlaps);
        let print = self.fingerprint();
        // `count` is the total only beside links to other pages; elsewhere it is the page's length.
        let counted =
            count("count").filter(|_| named("next").next().is_some() && named("previous").next().is_some());
        let total_leaf = named(TOTALS).find(|leaf| {
            number(leaf.value).is_some_and(|total| total >= self.items.len() as u64)
                && self.counts_items(&leaf.path)
        });
        let total = self.total_in_headers().or(total_leaf.and_then(|leaf| number(leaf.value))).or(counted);
        let used = named(NEXT_LINKS)
            .chain(named(NEXT_CURSORS))
            .chain(named(BACKWARDS))
            .chain(named(MORE))
            .chain(total_leaf);
        let mut end = PageEnd {
            total,
            overlaps,
            used: used.map(|leaf| leaf.path.clone()).collect(),
            ..PageEnd::default()
        };
        end.used.extend(
            paging.filter(|paging| paging.kind == PagingKind::Cursor).and_then(|paging| paging.next.clone()),
        );
        end.repeats = !self.items.is_empty() && self.bookmark.last_page == Some(print);
        let onward = |position| Bookmark {
            position,
            before: seen,
            last_page: Some(print),
            last_item: self.items.last().and_then(item_hash),
            ..Bookmark::default()
        };
        if end.repeats {
            // Where the docs do not say how pages are counted, page 1 was tried as the second page.
            let was_guess = self.bookmark.position == Position::Number(1)
                && paging.is_some_and(|paging| paging.kind == PagingKind::Page);
            end.next = was_guess.then(|| Bookmark { position: Position::Number(2), ..self.bookmark.clone() });
            return end;
        }
        let is_called_empty =
            |link: &str| link.contains("rel=\"next\"") && link.contains("results=\"false\"");
        let ends_by_link = self.answer.links().flat_map(|links| links.split('<')).any(is_called_empty);
        let has_more = flag(MORE).or(flag(LAST).map(|is_last| !is_last)).or(ends_by_link.then_some(false));
        let own = paging
            .and_then(|paging| paging.input.as_deref()?.split_once('.'))
            .map(|(_, name)| words::squash(name));
        let cursors =
            || named(NEXT_CURSORS).chain(all.iter().filter(|leaf| Some(&leaf.name) == own.as_ref()));
        // Docs call an input a page or an offset that the answers show to be a cursor.
        let is_cursor = |paging: &Paging| match paging.kind {
            PagingKind::Page | PagingKind::Offset => {
                let is_opaque = |text: &str| {
                    !text.is_empty()
                        && text.parse::<f64>().is_err()
                        && !is_link(text)
                        && !text.starts_with('/')
                };
                matches!(self.bookmark.position, Position::Value(_))
                    || cursors().next().is_some_and(|leaf| leaf.value.as_str().is_some_and(is_opaque))
            }
            kind => kind == PagingKind::Cursor,
        };
        let link = self
            .link_header()
            .or_else(|| named(NEXT_LINKS).find_map(|leaf| leaf.value.as_str().filter(|text| is_link(text))));
        let says_no_next = named(NEXT_LINKS)
            .any(|leaf| leaf.value.is_null() || leaf.value.as_str() == Some(""))
            || (link.is_none() && self.answer.links().any(|links| links.contains("prev")));
        let is_complete = total.is_some_and(|total| {
            seen >= total
                && (total > self.items.len() as u64
                    || self.is_short(count(PAGE_SIZES)) != Some(false)
                    || has_more.is_none())
        });
        let position = match (link.and_then(|link| self.link_position(link)), paging) {
            _ if has_more == Some(false) => None,
            (Some(position), _) => Some(position),
            (None, Some(paging)) if is_cursor(paging) => {
                let declared = paging.next.as_deref().and_then(|path| fields::at(self.envelope, path));
                let cursor = declared.or_else(|| {
                    cursors().map(|leaf| leaf.value).find(|value| !matches!(value, Json::Bool(_)))
                });
                let in_header =
                    || CURSOR_HEADERS.iter().find_map(|name| self.answer.header(name)).map(Json::string);
                match cursor.cloned().or_else(in_header) {
                    Some(cursor) => self.value_position(&cursor),
                    None if has_more == Some(true) => self.last_id(paging),
                    None => None,
                }
            }
            _ if self.items.is_empty() || (has_more.is_none() && (says_no_next || is_complete)) => None,
            _ if has_more.is_none()
                && total.is_none()
                && count(PAGE_COUNTS).is_none()
                && self.is_short(count(PAGE_SIZES)) == Some(true) =>
            {
                None
            }
            (None, Some(paging)) => match paging.kind {
                PagingKind::Offset => Some(Position::Number(
                    self.items.len() as u64
                        + match self.bookmark.position {
                            Position::Number(offset) => offset,
                            _ => paging.first.unwrap_or(0) + self.bookmark.before,
                        },
                )),
                PagingKind::Page => self.next_page(paging, count(PAGE_NUMBERS), count(PAGE_COUNTS)),
                PagingKind::LastId => self.last_id(paging),
                PagingKind::Cursor | PagingKind::Link => None,
            },
            (None, None) => None,
        };
        end.next = position.filter(|position| *position != self.bookmark.position).map(onward);
        end.is_stuck = end.next.is_none() && (has_more == Some(true) || link.is_some() && has_more.is_none());
        end
    }

    fn fingerprint(&self) -> (usize, [u8; 4]) {
        let ends = self.items.first().into_iter().chain(self.items.last());
        let hash = ends.fold(Sha256::new(), |hash, item| hash.chain_update(item.to_text())).finalize();
        (self.items.len(), hash.first_chunk().copied().unwrap_or_default())
    }

    fn total_in_headers(&self) -> Option<u64> {
        let range = self.answer.header("content-range").filter(|range| !range.starts_with("bytes"));
        TOTAL_HEADERS
            .iter()
            .find_map(|name| self.answer.header(name))
            .or(range.and_then(|range| range.rsplit('/').next()))?
            .trim()
            .parse()
            .ok()
    }

    fn link_header(&self) -> Option<&str> {
        let links = self.answer.links().flat_map(|links| regex!(r"<([^<>]*)>([^<]*)").captures_iter(links));
        let is_next =
            |about: &str| lazy_regex::regex_is_match!(r#"(?i-u)rel *= *("([a-z ]* )?)?next\b"#, about);
        links.map(|link| link.extract()).find(|(_, [_, about])| is_next(about)).map(|(_, [link, _])| link)
    }

    /// Whether the page is shorter than a full one; `None` where that cannot be known. A page
    /// shorter than what was asked for proves nothing, because APIs cap the size in silence.
    fn is_short(&self, size_in_answer: Option<u64>) -> Option<bool> {
        let length = self.items.len() as u64;
        if let Some((last, _)) = self.bookmark.last_page {
            return Some(self.items.len() < last);
        }
        let key = self.compiled.action().settings.paging.as_ref()?.size.as_ref()?;
        let (slot, given) = self
            .compiled
            .slots
            .iter()
            .zip(&self.arguments.parameters)
            .find(|(slot, _)| slot.input.key() == *key)?;
        let in_body = || self.arguments.body.as_ref()?.get(&slot.input.wire);
        let schema = slot.input.schema(&self.compiled.app.schemas);
        let default = schema.default().and_then(number);
        let has_maximum = schema.rules().any(|rule| matches!(rule, Rule::Maximum { .. }));
        let full = match given.as_ref().or_else(in_body).and_then(number) {
            Some(asked)
                if has_maximum || length >= asked || default.is_some_and(|default| asked <= default) =>
            {
                asked
            }
            Some(asked) => {
                size_in_answer.filter(|size| *size < asked).or(default.filter(|default| length < *default))?
            }
            None => size_in_answer.or(default)?,
        };
        Some(length < full)
    }

    fn next_page(&self, paging: &Paging, stated: Option<u64>, pages: Option<u64>) -> Option<Position> {
        let (current, first) = match self.bookmark.position {
            Position::Number(number) => (number, paging.first),
            _ => {
                let is_sent = self.compiled.paging_value(self.arguments, &Position::Start).is_some();
                let first = paging.first.or(stated.filter(|stated| *stated <= 1)).or(is_sent.then_some(1));
                (first.unwrap_or(0), first)
            }
        };
        let read = match (first, self.bookmark.last_page) {
            (Some(first), _) => current.saturating_sub(first) + 1,
            (None, Some((length, _))) => self.bookmark.before / length.max(1) as u64 + 1,
            (None, None) => 1,
        };
        pages.is_none_or(|pages| read < pages).then_some(Position::Number(current + 1))
    }

    /// A field called `total` may be a sum of money, or count pages.
    fn counts_items(&self, path: &str) -> bool {
        let answer = self.compiled.action().operation.response.as_ref().and_then(|response| response.schema);
        let field = answer.and_then(|id| {
            path.split('.')
                .try_fold(self.compiled.app.schemas.combined(id), |schema, name| schema.property(name))
        });
        field.is_none_or(|field| {
            !lazy_regex::regex_is_match!(
                r"(?i-u)\b(sum|price|cost)\b|\bamounts\b|(of|total) pages",
                field.description()
            )
        })
    }

    fn last_id(&self, paging: &Paging) -> Option<Position> {
        let id =
            |item| paging.next.as_deref().and_then(|path| fields::at(item, path)).or_else(|| id_of(item));
        let last = id(self.items.last()?)?;
        // Where falling ids come with both `after` and `before`, the rest of the list is before.
        let is_falling = number(last)
            .zip(id(self.items.first()?).and_then(number))
            .is_some_and(|(last, first)| last < first);
        let mut before = self.compiled.slots.iter().map(|slot| &slot.input).filter(|input| {
            input.place == Place::Query && is_in("before beforeid", &words::squash(&input.wire))
        });
        match before.next().filter(|_| is_falling || matches!(self.bookmark.position, Position::Link { .. }))
        {
            Some(before) => Some(Position::Link {
                query: vec![(before.wire.clone(), last.scalar_text()?.to_owned())],
                is_whole: false,
            }),
            None => self.value_position(last),
        }
    }

    fn value_position(&self, value: &Json<'_>) -> Option<Position> {
        let is_end = value.is_null() || value.scalar_text().is_some_and(|text| matches!(text, "" | "0"));
        (!is_end).then(|| Position::Value(value.to_text()))
    }

    fn link_position(&self, link: &str) -> Option<Position> {
        let query = link.split('#').next()?.split_once('?')?.1;
        let pairs = url::form_urlencoded::parse(query.as_bytes())
            .map(|(key, value)| (key.into_owned(), value.into_owned()));
        let mut query: Vec<_> =
            pairs.filter(|(key, _)| !self.compiled.is_reserved_key(Place::Query, key)).collect();
        let is_declared = |key: &str| {
            self.compiled.slots.iter().any(|slot| slot.input.wire == key && !slot.is_moved_by_token())
        };
        // A cursor may hold the filters itself, and some APIs refuse them beside it.
        let is_opaque = |(key, value): &(String, String)| !is_declared(key) && value.parse::<u64>().is_err();
        let is_whole = query.iter().any(is_opaque)
            && self.request.query.iter().any(|sent| query.iter().all(|(key, _)| *key != sent.key));
        if !is_whole {
            // What the call's own arguments say need not be in the token again.
            let own = self.compiled.request(self.arguments, &Position::Start).ok()?.query;
            let is_own = |(key, value): &(String, String)| {
                own.contains(&crate::request::Pair::new(key, &crate::request::encode(value)))
            };
            let changed: Vec<_> =
                query.iter().filter(|pair| !is_own(pair)).map(|(key, _)| key.clone()).collect();
            query.retain(|(key, _)| changed.contains(key));
        }
        (!query.is_empty()).then_some(Position::Link { query, is_whole })
    }
}
