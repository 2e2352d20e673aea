//! What the docs say of the way from one page to the next.

use footbridge_api::{Combined, Operation, Schemas};

use super::cursors::{CursorInput, Likeness};
use super::field_names;

pub fn answer_schema<'g>(operation: &Operation, graph: &'g Schemas) -> Option<Combined<'g>> {
    Some(graph.combined(operation.response.as_ref()?.schema?))
}

/// Whether the docs show a link to the next page, or a cursor for `input`.
pub fn documents_way_on(operation: &Operation, graph: &Schemas, input: &CursorInput) -> bool {
    let has_link_header = operation
        .response
        .iter()
        .flat_map(|response| &response.headers)
        .any(|name| name == "link");
    has_link_header
        || documented_likeness(operation, graph, input).is_some()
        || documented_fields(operation, graph)
            .iter()
            .any(|name| field_names::names_next_page(name))
}

/// How well the best of the documented fields and headers suits `input` as its cursor.
pub(super) fn documented_likeness(
    operation: &Operation,
    graph: &Schemas,
    input: &CursorInput,
) -> Option<Likeness> {
    let headers = operation
        .response
        .iter()
        .flat_map(|response| &response.headers);
    let in_headers = headers.filter_map(|header| input.header_likeness(header));
    let fields = documented_fields(operation, graph);
    fields
        .iter()
        .filter_map(|name| input.likeness(name))
        .chain(in_headers)
        .max()
}

/// The words of each documented field that stands outside any list.
pub(super) fn documented_fields(operation: &Operation, graph: &Schemas) -> Vec<Vec<String>> {
    let mut names = Vec::new();
    let Some(answer) = answer_schema(operation, graph) else {
        return names;
    };
    let mut objects = vec![("", answer)];
    for _ in 0..field_names::MAX_DEPTH {
        let mut inner = Vec::new();
        for (parent, object) in objects.iter().take(field_names::MAX_FIELDS) {
            let properties = object.members().flat_map(|member| &member.properties);
            for (name, id) in properties.take(field_names::MAX_FIELDS) {
                names.push(field_names::field_words(parent, name));
                inner.push((&**name, graph.combined(*id)));
            }
        }
        inner.retain(|(_, schema)| schema.has_properties());
        objects = inner;
    }
    names
}
