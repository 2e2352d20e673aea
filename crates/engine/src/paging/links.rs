//! Links to the next page. Only their query is ever used, so they cannot lead to another endpoint.

use footbridge_api::words::is_in;
use footbridge_api::{Json, Place};
use lazy_regex::{regex, regex_is_match};

use super::Position;
use crate::request::{Pair, encode};
use crate::shape::Answer;
use crate::{CheckedArguments, CompiledAction, Request};

/// A link with more pairs in its query would make a token that no agent could repeat.
const MAX_PAIRS: usize = 500;

/// What the `Link` headers of an answer say.
#[derive(Default)]
pub(super) struct LinkHeader<'a> {
    pub next: Option<&'a str>,
    /// It has a link to the next page, and says that this page is empty.
    pub next_is_empty: bool,
    pub has_previous: bool,
}

impl<'a> LinkHeader<'a> {
    pub fn read(answer: &Answer<'a>) -> Self {
        let mut header = Self::default();
        let links = answer
            .links()
            .flat_map(|links| regex!(r"<([^<>]*)>([^<]*)").captures_iter(links));
        for (_, [address, about]) in links.map(|link| link.extract()) {
            if regex_is_match!(r#"(?i-u)rel *= *("([a-z ]* )?|')?next\b"#, about) {
                header.next.get_or_insert(address);
                header.next_is_empty |= about.contains("results=\"false\"");
            }
            header.has_previous |= about.contains("prev");
        }
        header
    }
}

/// Tells an address from a cursor. `name` is the words of its field's name: a cursor may be a path
/// or an id such as `gid://shop/2`, so under a cursor's name only a query makes an address.
pub(super) fn is_link_under(name: &[String], text: &str) -> bool {
    let has_query = text.starts_with('?') || (text.contains('?') && text.contains('='));
    let names_cursor = name
        .iter()
        .any(|word| is_in("cursor token marker key after", word));
    has_query || (!names_cursor && regex_is_match!(r"^https?://|^/[a-z0-9._-]+/[^+=]+$", text))
}

/// The next page's address in a list of links such as `[{"rel": "next", "href": "..."}]`.
pub(super) fn next_in_list<'v>(list: &'v Json<'_>) -> Option<&'v str> {
    const MAX_LINKS: usize = 20;
    let text =
        |link: &'v Json<'_>, names: &[&str]| names.iter().find_map(|name| link.get(name)?.as_str());
    let mut links = list.items().iter().take(MAX_LINKS);
    let next = links.find(|link| {
        text(link, &["rel", "relation"])
            .is_some_and(|relation| relation.eq_ignore_ascii_case("next"))
    })?;
    text(next, &["href", "url", "uri", "link"])
}

/// Whether the link's path goes on below the request's, as `/search/next` does below `/search`.
fn leads_deeper(link: &str, request: &Request) -> bool {
    let path = link
        .split(['?', '#'])
        .next()
        .unwrap_or_default()
        .trim_end_matches('/');
    let own = request.path.trim_end_matches('/');
    !own.is_empty() && !path.ends_with(own) && path.contains(&format!("{own}/"))
}

impl CompiledAction {
    /// Where `link` leads, or `None` where its query alone cannot get there.
    pub(super) fn link_position(
        &self,
        link: &str,
        arguments: &CheckedArguments<'_>,
    ) -> Option<Position> {
        let first_request = self.request(arguments, &Position::Start).ok()?;
        if leads_deeper(link, &first_request) {
            return None;
        }
        let (_, written) = link.split('#').next()?.split_once('?')?;
        let mut query: Vec<_> = url::form_urlencoded::parse(written.as_bytes())
            .into_owned()
            .collect();
        query.retain(|(key, _)| !self.is_reserved_key(Place::Query, key));
        if query.len() > MAX_PAIRS {
            return None;
        }

        // A cursor may hold the filters itself, and some APIs refuse them beside it.
        let is_filter = |key: &str| {
            self.slots
                .iter()
                .any(|slot| slot.input.wire == key && !slot.is_moved_by_token())
        };
        let has_cursor = query
            .iter()
            .any(|(key, value)| !is_filter(key) && value.parse::<u64>().is_err());
        let is_left_out = |sent: &Pair| query.iter().all(|(key, _)| *key != sent.key);
        let is_whole = has_cursor && first_request.query.iter().any(is_left_out);

        if is_whole {
            // No link makes a required input, or the API's version, needless.
            let is_due = |key: &str| {
                self.slots.iter().any(|slot| {
                    slot.input.wire == key
                        && slot.paging.is_none()
                        && (slot.input.required || slot.fallback.is_some())
                })
            };
            let due: Vec<_> = first_request
                .query
                .iter()
                .filter(|sent| is_left_out(sent) && is_due(&sent.key))
                .collect();
            for sent in due {
                query.extend(url::form_urlencoded::parse(sent.text.as_bytes()).into_owned());
            }
        } else {
            // What the call's own arguments say need not be in the token again.
            let pages = |key: &str| {
                self.slots
                    .iter()
                    .any(|slot| slot.input.wire == key && slot.paging.is_some())
            };
            let is_own = |key: &str, value: &str| {
                first_request
                    .query
                    .contains(&Pair::new(key, &encode(value)))
                    && !pages(key)
            };
            let changed = query.iter().filter(|(key, value)| !is_own(key, value));
            let changed: Vec<_> = changed.map(|(key, _)| key.clone()).collect();
            query.retain(|(key, _)| changed.contains(key));
        }
        (!query.is_empty()).then_some(Position::Link { query, is_whole })
    }
}
