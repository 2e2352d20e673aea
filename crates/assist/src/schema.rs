//! The JSON schemas that hold a model's answer to a shape.

use serde_json::{Map, Value, json};

/// Without a bound, a small model can run on.
const MAX_TEXT_CHARS: usize = 250;

/// Strict providers want every key required, and no other allowed.
pub fn object(members: &[(&str, Value)]) -> Value {
    let mut required = Vec::new();
    let mut properties = Map::new();
    for (name, schema) in members {
        required.push(*name);
        properties.insert((*name).to_owned(), schema.clone());
    }
    json!({
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": false,
    })
}

pub fn text() -> Value {
    json!({"type": "string", "maxLength": MAX_TEXT_CHARS})
}

/// With no choices it is any text, since an empty `enum` is not valid.
pub fn one_of<'c>(choices: impl IntoIterator<Item = &'c str>) -> Value {
    let choices: Vec<_> = choices.into_iter().collect();
    if choices.is_empty() {
        return text();
    }
    json!({"type": "string", "enum": choices})
}

pub fn list(items: Value, most: usize) -> Value {
    json!({"type": "array", "items": items, "maxItems": most})
}
