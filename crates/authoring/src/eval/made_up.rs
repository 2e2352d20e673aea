//! Answers for the look-ups that a model makes during an eval, in which nothing is sent.

use footbridge_api::{Combined, Json, Types, words};
use footbridge_engine::{CompiledAction, FieldNode};

use super::case::{Eval, is_pattern};

/// The last words of names whose values a model carries from one call to the next.
const ID_WORDS: &str = "id ids number index key slug sha uuid";

/// The fields by which a model knows a record. They come first, so that no limit cuts them off.
const LEADING_FIELDS: &str = "id number name title";

/// The fields that a model compares with the user's words.
const TITLE_FIELDS: &str = "name title";

/// Enough fields for the answer to look real, at little cost in tokens.
const MAX_FIELDS: usize = 20;

/// A record within the answer gets fewer, since there may be many such records.
const MAX_NESTED_FIELDS: usize = 8;

/// An answer from the fields that agents see. It holds one record, with the ids that the test goes
/// on to expect.
pub fn made_up_answer(action: &CompiledAction, test: &Eval) -> Json<'static> {
    let answer = documented_answer(action, test).unwrap_or_else(|| {
        let id = known_id("id", test).unwrap_or(Json::count(1));
        Json::Object(vec![("id".into(), id)])
    });
    if answer.is_array() && action.action().settings.paging.is_some() {
        return Json::Object(vec![("items".into(), answer)]);
    }
    answer
}

/// An answer in the shape that the docs give, if that is a record or a list.
fn documented_answer(action: &CompiledAction, test: &Eval) -> Option<Json<'static>> {
    let response = action.action().operation.response.as_ref()?;
    let schema = action.app().schemas.combined(response.schema?);
    let answer = value("", &schema, &action.field_outline(), test);
    (answer.is_object() || answer.is_array()).then_some(answer)
}

fn is_id(name: &str) -> bool {
    words::split(name)
        .last()
        .is_some_and(|word| words::is_in(ID_WORDS, word))
}

/// The id that the test expects under the field's name, or else the first id that it expects.
fn known_id(field: &str, test: &Eval) -> Option<Json<'static>> {
    if !is_id(field) {
        return None;
    }
    let mut ids = test
        .inputs
        .iter()
        .filter(|(name, value)| is_id(name) && !is_pattern(value));
    let namesake = ids
        .clone()
        .find(|(name, _)| words::squash(name) == words::squash(field));
    let (_, id) = namesake.or_else(|| ids.next())?;
    Some(id.clone())
}

/// A value for the field `name`, which is empty for the whole answer.
fn value(name: &str, schema: &Combined<'_>, fields: &[FieldNode], test: &Eval) -> Json<'static> {
    if schema.likely_types() == Types::ARRAY {
        let item = schema.items();
        // A list of lists may be its own item, without end.
        if item.likely_types() == Types::ARRAY {
            return Json::Array(Vec::new());
        }
        return Json::Array(vec![value(name, &item, fields, test)]);
    }
    if schema.has_properties() {
        let limit = if name.is_empty() {
            MAX_FIELDS
        } else {
            MAX_NESTED_FIELDS
        };
        return record(schema, fields, limit, test);
    }
    known_id(name, test).unwrap_or_else(|| scalar(name, schema))
}

fn record(schema: &Combined<'_>, fields: &[FieldNode], limit: usize, test: &Eval) -> Json<'static> {
    // Records within records would only make the answer long.
    let is_deep = |field: &FieldNode| !field.children.is_empty() && field.path.contains('.');
    let mut shown: Vec<_> = fields
        .iter()
        .filter(|field| !field.is_hidden && !is_deep(field))
        .collect();
    shown.sort_by_key(|field| !words::is_in(LEADING_FIELDS, &field.name));

    let member = |field: &FieldNode| {
        let property = schema.property(&field.name)?;
        let value = value(&field.name, &property, &field.children, test);
        Some((field.name.clone().into(), value))
    };
    Json::Object(shown.into_iter().filter_map(member).take(limit).collect())
}

fn scalar(name: &str, schema: &Combined<'_>) -> Json<'static> {
    if let Some(choices) = schema.choices()
        && let Some(first) = choices.first()
    {
        return (*first).clone();
    }
    let types = schema.likely_types();
    if types.has(Types::STRING) && words::is_in(TITLE_FIELDS, name) {
        Json::string("The one that the user means")
    } else if types.has(Types::STRING) {
        Json::string("example")
    } else if types.has(Types::BOOLEAN) {
        Json::Bool(false)
    } else {
        Json::count(1)
    }
}
