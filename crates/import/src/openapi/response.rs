//! What a successful call answers. Error answers reach the agent as they come, so their docs are not read.

use footbridge_api::{Response, is_json_media_type};

use super::Reader;
use crate::document::Node;

/// More are of no use in an `Accept` header or for spotting paging.
const MAX_NAMES: usize = 32;

impl<'a> Reader<'a> {
    pub(super) fn response(&mut self, operation: Node<'a>) -> Option<Response> {
        let responses = self.resolved(operation.get("responses")?)?;
        let mut successes: Vec<_> =
            responses.members().filter(|(status, _)| status.starts_with('2')).collect();
        successes.sort_by_key(|(status, _)| *status);
        if successes.is_empty() {
            successes.extend(responses.get("default").map(|node| ("default", node)));
        }
        let creates = successes.iter().any(|(status, _)| matches!(*status, "201" | "202"));
        let described: Vec<_> = successes.into_iter().filter_map(|(_, node)| self.resolved(node)).collect();
        let has_body = |node: &&Node<'a>| node.get("schema").or(node.get("content")).is_some();
        let node = *described.iter().find(has_body).or(described.first())?;

        let mut offered: Vec<_> = match node.get("content") {
            Some(content) => content.members().collect(),
            None => {
                let holder =
                    if operation.get("produces").is_some() { operation } else { self.documents.root() };
                holder.texts("produces").map(|media_type| (media_type, node)).collect()
            }
        };
        offered.retain(|(media_type, _)| {
            media_type.contains('/') && http::HeaderValue::from_str(media_type).is_ok()
        });
        let json = offered
            .iter()
            .filter(|(media_type, _)| is_json_media_type(media_type) && !media_type.contains('*'));
        if let Some(best) = json.min_by_key(|(media_type, _)| !media_type.starts_with("application/json")) {
            offered = vec![*best];
        }
        let media = offered.first().map_or(Some(node), |(_, media)| self.resolved(*media));
        let headers = node.get("headers").into_iter().flat_map(Node::members);
        let response = Response {
            creates,
            media_types: offered
                .iter()
                .take(MAX_NAMES)
                .map(|(media_type, _)| (*media_type).to_owned())
                .collect(),
            schema: media.and_then(|media| media.get("schema")).map(|schema| self.schema(schema)),
            headers: headers.take(MAX_NAMES).map(|(name, _)| name.to_ascii_lowercase()).collect(),
        };
        self.charge(response.media_types.iter().chain(&response.headers).map(String::len).sum());
        Some(response)
    }
}
