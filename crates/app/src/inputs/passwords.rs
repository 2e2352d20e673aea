//! Finds passwords in an input's schema, and in a value that is given for it.

use std::collections::VecDeque;

use footbridge_api::{Combined, Json, SchemaId, Types};
use footbridge_redact as redact;
use rustc_hash::FxHashSet;

/// How far required fields are followed, since a schema may require itself.
const MAX_REQUIRED_DEPTH: usize = 6;
/// How many schemas are searched for one input. The nearest come first, and a password in one
/// that lies further off would not fit in a tool's schema.
const MAX_SEARCHED: usize = 500;

fn is_password(name: &str, schema: &Combined<'_>) -> bool {
    // Sources also give the format `password` to keys and tokens, which are no one's password.
    let is_called_one = redact::is_password(name)
        || (schema.format() == Some("password") && !redact::is_secret(name));
    is_called_one && !schema.is_read_only() && schema.types().has(Types::STRING)
}

/// Whether every value of the field `name` is a password, or has to hold one.
pub fn is_needed(name: &str, schema: &Combined<'_>) -> bool {
    is_password(name, schema) || requires_one(schema, MAX_REQUIRED_DEPTH, &mut FxHashSet::default())
}

fn requires_one(schema: &Combined<'_>, depth: usize, seen: &mut FxHashSet<Vec<SchemaId>>) -> bool {
    if depth == 0 || !seen.insert(schema.ids().to_vec()) {
        return false;
    }
    let mut requires_within = |inner: &Combined<'_>| requires_one(inner, depth - 1, seen);
    for name in schema.required() {
        if let Some(field) = schema.property(name)
            && (is_password(name, &field) || requires_within(&field))
        {
            return true;
        }
    }
    if schema.likely_types() == Types::ARRAY {
        return requires_within(&schema.items());
    }
    schema.open_choice().is_some() && schema.branches().all(|branch| requires_within(&branch))
}

/// Whether the field `name` is a password, or may hold one at any depth.
pub fn has_any(name: &str, schema: &Combined<'_>) -> bool {
    if is_password(name, schema) {
        return true;
    }
    let graph = schema.graph();
    let mut seen = FxHashSet::<SchemaId>::default();
    let mut waiting = VecDeque::from([schema.clone()]);
    while let Some(schema) = waiting.pop_front()
        && seen.len() < MAX_SEARCHED
    {
        let seen_before = seen.len();
        seen.extend(schema.ids());
        if seen.len() == seen_before || schema.is_read_only() {
            continue;
        }
        for (name, id) in schema.members().flat_map(|member| &member.properties) {
            let field = graph.combined(*id);
            if is_password(name, &field) {
                return true;
            }
            if field.types() & (Types::OBJECT | Types::ARRAY) != Types::NONE {
                waiting.push_back(field);
            }
        }
        waiting.extend(schema.branches().chain([schema.items()]));
    }
    false
}

/// The name of a field of `value`, at any depth, that holds a password.
pub fn given_in<'v>(value: &'v Json<'_>, schema: &Combined<'_>) -> Option<&'v str> {
    let mut forms: Vec<_> = schema.branches().collect();
    forms.push(schema.clone());
    for item in value.items() {
        let found = forms.iter().find_map(|form| given_in(item, &form.items()));
        if found.is_some() {
            return found;
        }
    }
    for (name, member) in value.members() {
        let documented = forms.iter().find_map(|form| form.property(name));
        let field = documented.unwrap_or_else(|| schema.graph().combined(SchemaId::ANY));
        if member.scalar_text().is_some() && is_password(name, &field) {
            return Some(name);
        }
        if let Some(found) = given_in(member, &field) {
            return Some(found);
        }
    }
    None
}
