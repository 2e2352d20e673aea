//! The least that JSON Schema says of an argument: its types, and those of its items.

use footbridge_api::Types;
use indexmap::IndexSet;
use serde_json::{Value, json};

use super::portable::{any_item, one_of};
use super::shape::{Form, Shape};

/// The choices, if JSON Schema's `enum` can have them all.
fn as_enum<'g>(form: &Form<'g>, most: usize) -> Option<IndexSet<&'g str>> {
    let Form::Choices(choices) = form else {
        return None;
    };
    if choices.len() > most {
        return None;
    }
    choices.iter().map(|choice| choice.as_str()).collect()
}

/// The JSON types of a value and, `with_items`, of its items.
pub(super) fn types_of(shape: &Shape<'_>, most_choices: usize, with_items: bool) -> Value {
    let mut nodes = Vec::new();
    for form in shape.forms() {
        let own = match (form, as_enum(form, most_choices)) {
            (_, Some(choices)) => vec![json!({"type": "string", "enum": Vec::from_iter(choices)})],
            (Form::Any, _) => return any_value(with_items),
            (Form::Scalar(name, _), _) => vec![json!({"type": name})],
            (Form::Choices(choices), _) => {
                let of_each = choices.iter().map(|choice| Types::of(choice));
                let types = of_each.fold(Types::NONE, |all, one| all | one);
                types.each().map(|(_, name)| of_type(name)).collect()
            }
            (Form::List(item), _) if with_items => {
                vec![json!({"type": "array", "items": types_of(item, most_choices, false)})]
            }
            (Form::List(_), _) => vec![of_type("array")],
            (Form::Map(_) | Form::Record(_), _) => vec![of_type("object")],
        };
        for node in own {
            if !nodes.contains(&node) {
                nodes.push(node);
            }
        }
    }
    one_of(nodes)
}

fn any_value(with_lists: bool) -> Value {
    let mut node = any_item();
    if with_lists && let Some(Value::Array(forms)) = node.get_mut("anyOf") {
        forms.push(of_type("array"));
    }
    node
}

fn of_type(name: &str) -> Value {
    if name == "array" {
        json!({"type": name, "items": any_item()})
    } else {
        json!({"type": name})
    }
}

/// Whether a sketch would add nothing to [`types_of`].
pub(super) fn is_told_by_types(shape: &Shape<'_>, most_choices: usize) -> bool {
    let is_plain = |form: &Form<'_>| match form {
        Form::Any => true,
        Form::Scalar(name, word) => name == word,
        _ => as_enum(form, most_choices).is_some(),
    };
    shape.forms().iter().all(|form| match form {
        Form::List(item) => item.forms().iter().all(is_plain),
        Form::Map(value) => matches!(value.forms(), [Form::Any]),
        _ => is_plain(form),
    })
}
