//! A saved request's body, in each of Postman's modes.

use footbridge_api::{BodyKind, Json, Types};

use super::members::{describe, is_enabled, list, text};
use super::scope::Scope;
use crate::document::to_strict;
use crate::observed::{Endpoint, form_pairs};

/// A variable's value shows a field's type only if it is shorter, as a number or a flag is.
const MAX_VARIABLE_BYTES: usize = 30;

pub(super) fn read_body(
    endpoint: &mut Endpoint,
    body: &Json<'_>,
    media_type: &str,
    scope: &Scope<'_>,
) {
    match text(body, "mode") {
        mode @ ("urlencoded" | "formdata") => read_form(endpoint, body, mode),
        "graphql" => read_graphql(endpoint, body.get("graphql").unwrap_or(body), scope),
        "file" => {
            let file = endpoint.body("application/octet-stream", BodyKind::File);
            file.shape.is_file = true;
        }
        _ => read_raw(endpoint, text(body, "raw").trim(), media_type, scope),
    }
}

fn read_graphql(endpoint: &mut Endpoint, graphql: &Json<'_>, scope: &Scope<'_>) {
    if let Some(variables) = relaxed_json(text(graphql, "variables"), scope)
        && !variables.members().is_empty()
    {
        let body = Json::Object(vec![("variables".into(), variables)]);
        endpoint.observe_json("", &body, None, &|_| false);
    }
    endpoint.observe_graphql(text(graphql, "query"));
}

fn read_raw(endpoint: &mut Endpoint, raw: &str, media_type: &str, scope: &Scope<'_>) {
    if raw.is_empty() {
        return;
    }
    // As in `application/x-ndjson`, whose lines are each JSON although the whole is not.
    let is_json_lines = media_type.contains("nd");
    if media_type.contains("urlencoded") && !raw.starts_with('{') {
        for (name, value) in form_pairs(raw) {
            endpoint.observe_form(false, &name, &value);
        }
    } else if let Some(value) = relaxed_json(raw, scope)
        && (value.is_object() || value.is_array() || media_type.contains("json"))
    {
        endpoint.observe_json(media_type, &value, None, &|_| false);
    } else if raw.starts_with(['{', '[']) && !is_json_lines {
        // JSON too broken to read still shows that the body is JSON.
        let body = endpoint.body("application/json", BodyKind::Json);
        body.shape.admit(Types::OBJECT | Types::ARRAY);
    } else {
        endpoint.observe_text(media_type, raw);
    }
}

/// Reads JSON that may have comments, and variables in place of values.
fn relaxed_json(raw: &str, scope: &Scope<'_>) -> Option<Json<'static>> {
    let value_of = |name: &str| {
        let value = scope.variables.get(name)?;
        let is_usable = value.len() < MAX_VARIABLE_BYTES && Json::parse(value).is_ok();
        is_usable.then(|| value.to_owned())
    };
    let strict = to_strict(raw, &value_of);
    Some(Json::parse(&strict).ok()?.to_static())
}

fn read_form(endpoint: &mut Endpoint, body: &Json<'_>, mode: &str) {
    for row in list(body, mode) {
        let value = if is_enabled(row) {
            text(row, "value")
        } else {
            ""
        };
        let Some(field) = endpoint.observe_form(mode == "formdata", text(row, "key"), value) else {
            continue;
        };
        if text(row, "type") == "file" {
            field.shape.is_file = true;
            field.required = is_enabled(row);
            field.shape.types = Some(Types::STRING);
        }
        field
            .shape
            .types
            .get_or_insert(Types::STRING | Types::NUMBER);
        describe(Some(field), row);
    }
}
