//! What a successful call answers. Error answers reach the agent as they come, so their docs are
//! not read.

use footbridge_api::{Response, is_json_media_type};

use super::Reader;
use crate::document::Node;

/// More are of no use in an `Accept` header or for spotting paging.
const MAX_NAMES: usize = 32;

const REDIRECTS: [u16; 5] = [301, 302, 303, 307, 308];

fn redirects(responses: Node<'_>) -> Vec<u16> {
    let statuses: Vec<_> = responses
        .members()
        .map(|(status, _)| status)
        .filter(|status| status.starts_with('3'))
        .collect();
    let is_documented = |redirect: &u16| {
        statuses
            .iter()
            .any(|status| status.eq_ignore_ascii_case("3xx") || status.parse() == Ok(*redirect))
    };
    REDIRECTS.into_iter().filter(is_documented).collect()
}

/// The successful answers by status, or else the default one.
fn successes<'a>(responses: Node<'a>) -> Vec<(&'a str, Node<'a>)> {
    let mut successes: Vec<_> = responses
        .members()
        .filter(|(status, _)| status.starts_with('2'))
        .collect();
    successes.sort_by_key(|(status, _)| *status);
    if successes.is_empty() {
        successes.extend(responses.get("default").map(|node| ("default", node)));
    }
    successes
}

/// The answers' headers in lower case, each once.
fn header_names(described: &[Node<'_>]) -> Vec<String> {
    let headers = described
        .iter()
        .filter_map(|node| node.get("headers"))
        .flat_map(Node::members);
    let mut names = Vec::new();
    for name in headers
        .take(MAX_NAMES)
        .map(|(name, _)| name.to_ascii_lowercase())
    {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

/// The JSON among the offered media types: `application/json`, or else the first other kind.
fn plainest_json<'a>(offered: &[(&'a str, Node<'a>)]) -> Option<(&'a str, Node<'a>)> {
    offered
        .iter()
        .copied()
        .filter(|(media_type, _)| is_json_media_type(media_type) && !media_type.contains('*'))
        .min_by_key(|(media_type, _)| !media_type.starts_with("application/json"))
}

impl<'a> Reader<'a> {
    pub(super) fn response(&mut self, operation: Node<'a>) -> Option<Response> {
        let responses = self.resolved(operation.get("responses")?)?;
        let successes = successes(responses);
        let redirects = redirects(responses);
        let creates = successes
            .iter()
            .any(|(status, _)| matches!(*status, "201" | "202"));
        let described: Vec<_> = successes
            .into_iter()
            .filter_map(|(_, node)| self.resolved(node))
            .collect();
        let has_body = |node: &&Node<'a>| node.get("schema").or(node.get("content")).is_some();
        let Some(&node) = described.iter().find(has_body).or(described.first()) else {
            return (!redirects.is_empty()).then(|| Response {
                redirects,
                ..Response::default()
            });
        };

        let mut offered = self.offered_media(operation, node);
        let has_web_page = offered.len() > 1
            && offered
                .iter()
                .any(|(media_type, _)| media_type.contains("html"));
        if let Some(json) = plainest_json(&offered) {
            offered = vec![json];
        }
        let media = offered
            .first()
            .map_or(Some(node), |(_, media)| self.resolved(*media));

        let response = Response {
            creates,
            media_types: offered
                .iter()
                .take(MAX_NAMES)
                .map(|(media_type, _)| (*media_type).to_owned())
                .collect(),
            schema: media
                .and_then(|media| media.get("schema"))
                .map(|schema| self.schema(schema)),
            headers: header_names(&described),
            redirects,
            has_web_page,
        };
        let names = response.media_types.iter().chain(&response.headers);
        self.charge(names.map(String::len).sum());
        Some(response)
    }

    /// The media types that an answer can have, each with the node that holds its schema.
    fn offered_media(&self, operation: Node<'a>, node: Node<'a>) -> Vec<(&'a str, Node<'a>)> {
        let mut offered: Vec<_> = match node.get("content") {
            Some(content) => content.members().collect(),
            None => {
                let holder = if operation.get("produces").is_some() {
                    operation
                } else {
                    self.documents.root()
                };
                holder
                    .texts("produces")
                    .map(|media_type| (media_type, node))
                    .collect()
            }
        };
        offered.retain(|(media_type, _)| {
            media_type.contains('/') && http::HeaderValue::from_str(media_type).is_ok()
        });
        offered
    }
}
