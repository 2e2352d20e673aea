//! Where in a request a described input goes, which docs often leave unsaid.

use footbridge_api::{BodyKind, Place, Template, Types};

use super::input::Input;
use crate::observed::{Endpoint, Field};

/// How deep a dotted name may nest, which bounds the depth of the schema.
const MAX_NAME_STEPS: usize = 8;

/// `line` is where the page describes the input.
pub(super) fn add_input(endpoint: &mut Endpoint, input: Input<'_>, line: Option<usize>) {
    let Some(field) = field_for(endpoint, &input) else {
        return;
    };
    field.required |= input.is_required();
    field.line = line;
    field.shape.types = input.stated_type().or(field.shape.types);
    let description = input.description.trim();
    if !description.is_empty() {
        field.description = description.to_owned();
    }
}

/// `None` for what is no input, such as a credential or a placeholder that the path lacks.
fn field_for<'e>(endpoint: &'e mut Endpoint, input: &Input<'_>) -> Option<&'e mut Field> {
    let Input { name, place, .. } = *input;
    let template = Template::parse(&endpoint.operation.path);
    if place != Some(Place::Body) && template.path_inputs().any(|own| own == name) {
        return Some(endpoint.parameter(Place::Path, name));
    }
    let method = endpoint.operation.method.as_str();
    let has_body = endpoint.body.is_some() || matches!(method, "POST" | "PUT" | "PATCH");
    let query_key = (Place::Query, name.to_owned());
    let was_seen_in_query = endpoint.parameters.contains_key(&query_key);
    match place {
        Some(Place::Path | Place::Cookie) => None,
        Some(Place::Header) => {
            // Tables of headers often give the value in place of a description.
            let value = input.description.trim_start_matches('`');
            endpoint.observe_header(name, value, false)
        }
        Some(Place::Query) => endpoint.observe_query(name, ""),
        None if was_seen_in_query => endpoint.observe_query(name, ""),
        None | Some(Place::Body) if !has_body => endpoint.observe_query(name, ""),
        None | Some(Place::Body) => {
            let body = endpoint.body("application/json", BodyKind::Json);
            Some(in_body(body, name, input.notes.contains("required")))
        }
    }
}

/// Docs list the fields of `{"user": {...}}` without the wrapper, and nested ones with dots.
fn in_body<'f>(body: &'f mut Field, name: &str, is_required: bool) -> &'f mut Field {
    let properties = &body.shape.properties;
    let wrapper = properties.first().filter(|(own, only)| {
        properties.len() == 1
            && !only.shape.properties.is_empty()
            && name.split('.').next() != Some(own)
    });
    let wrapper = wrapper.map(|(own, _)| own.clone());
    let mut steps = wrapper
        .as_deref()
        .into_iter()
        .chain(name.split('.').take(MAX_NAME_STEPS))
        .peekable();
    let mut field = body;
    while let Some(step) = steps.next() {
        field = field.shape.property(step.trim_end_matches("[]"));
        field.required |= is_required && wrapper.as_deref() == Some(step);
        if step.ends_with("[]") && steps.peek().is_some() {
            field.shape.types = Some(Types::ARRAY);
            break;
        }
    }
    field
}
