//! The values that clients send in place of the ones that a schema asks for.

use footbridge_api::{Combined, Json, Types};

use crate::numbers;

/// Whether null is a value here, or only a strict model's way to give nothing.
pub fn takes_null(schema: &Combined<'_>) -> bool {
    schema.admits_null() || schema.branches().any(|branch| branch.says_nullable())
}

/// Whether the docs name null as a value. A schema that says nothing takes it only by chance.
pub(crate) fn says_null(schema: &Combined<'_>) -> bool {
    schema.says_nullable() || schema.branches().any(|branch| branch.says_nullable())
}

/// Reads a number, boolean, array or object that was sent as a string, and `5.0` as an integer.
pub(crate) fn convert<'v>(given: &Json<'v>, types: Types) -> Option<Json<'v>> {
    let read = match given {
        Json::String(text) if text.trim() == text && may_spell(text, types) => {
            Json::parse(text).ok()?.to_static()
        }
        Json::Number(_) => given.clone(),
        _ => return None,
    };
    match &read {
        Json::Null | Json::String(_) => None,
        _ if types.has(Types::of(&read)) => Some(read),
        Json::Number(digits) if types.has(Types::INTEGER) => numbers::as_integer(digits),
        _ => None,
    }
}

/// Spares reading a long array or object for a schema that takes none.
fn may_spell(text: &str, types: Types) -> bool {
    match text.bytes().next() {
        Some(b'[') => types.has(Types::ARRAY),
        Some(b'{') => types.has(Types::OBJECT),
        _ => true,
    }
}
