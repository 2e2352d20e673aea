//! Lists the inputs of one operation.

use footbridge_api::{
    Body, BodyKind, Combined, Operation, Others, Place, SchemaId, Schemas, Types,
};
use indexmap::{IndexMap, IndexSet};

use super::input::Input;

/// An operation's inputs, in the order in which they claim a name: path, query, header, cookie,
/// body.
pub fn of(operation: &Operation, graph: &Schemas) -> Vec<Input> {
    let mut inputs = besides_fields(operation, graph);
    if let Some((body, schema)) = flat_body(operation, graph) {
        inputs.extend(fields(body, schema.ids(), graph));
    }
    inputs
}

pub(super) fn flat_body<'a>(
    operation: &'a Operation,
    graph: &'a Schemas,
) -> Option<(&'a Body, Combined<'a>)> {
    let body = operation.body.as_ref()?;
    let schema = graph.combined(body.schema);
    is_flat(body, &schema).then_some((body, schema))
}

/// The parameters, and a body that is given whole.
pub(super) fn besides_fields(operation: &Operation, graph: &Schemas) -> Vec<Input> {
    let parameters = operation
        .parameters
        .iter()
        .enumerate()
        .map(|(at, parameter)| Input {
            place: parameter.place,
            wire: parameter.name.clone(),
            schemas: vec![parameter.schema],
            required: parameter.required,
            parameter: Some(at),
        });
    let mut inputs: Vec<_> = parameters.collect();
    inputs.sort_by_key(|input| input.place);
    let Some(body) = &operation.body else {
        return inputs;
    };
    let schema = graph.combined(body.schema);
    if body.kind != BodyKind::File && !is_flat(body, &schema) {
        // A text body is given as its text, whatever structure the docs say that text has.
        let is_described = body.kind != BodyKind::Text || schema.likely_types() == Types::STRING;
        let id = if is_described {
            body.schema
        } else {
            SchemaId::TEXT
        };
        inputs.push(in_body("", vec![id], body.required == Some(true)));
    }
    inputs
}

/// The fields that these members of a body's schema list or require.
pub(super) fn fields(body: &Body, records: &[SchemaId], graph: &Schemas) -> Vec<Input> {
    let records = records.iter().map(|id| &graph[*id]);
    let mut properties = IndexMap::<&str, Vec<_>>::new();
    for (name, id) in records.clone().flat_map(|record| &record.properties) {
        properties.entry(name).or_default().push(*id);
    }
    let required: IndexSet<&str> = records
        .flat_map(|record| &record.required)
        .map(|name| &**name)
        .collect();
    for name in &required {
        properties
            .entry(name)
            .or_insert_with(|| vec![SchemaId::ANY]);
    }
    let is_due = body.required != Some(false);
    let mut inputs = Vec::new();
    for (name, ids) in properties.into_iter().filter(|(name, _)| !name.is_empty()) {
        let property = graph.combine(&ids);
        if !property.is_read_only() && !is_upload(body, &property) {
            inputs.push(in_body(name, ids, is_due && required.contains(name)));
        }
    }
    inputs
}

fn in_body(wire: &str, schemas: Vec<SchemaId>, required: bool) -> Input {
    Input {
        place: Place::Body,
        wire: wire.to_owned(),
        schemas,
        required,
        parameter: None,
    }
}

/// Whether the body's properties are arguments of their own.
pub fn is_flat(body: &Body, schema: &Combined<'_>) -> bool {
    if matches!(body.kind, BodyKind::Text | BodyKind::File)
        || !schema.likely_types().has(Types::OBJECT)
    {
        return false;
    }
    if !schema.has_properties() {
        return schema.others() == Others::Forbidden && schema.open_choice().is_none();
    }
    if schema.open_choice().is_none() {
        return true;
    }
    // Branches that only say which of the listed properties to give leave the body flat.
    let listed = schema.properties().len();
    schema
        .branches()
        .all(|branch| branch.properties().len() == listed)
}

pub fn is_upload(body: &Body, property: &Combined<'_>) -> bool {
    body.kind != BodyKind::Json && property.is_file()
}
