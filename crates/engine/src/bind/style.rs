//! A value, written in each of the styles that a parameter or form field can have.

use std::borrow::Cow;

use footbridge_api::{Json, Style};
use percent_encoding::{AsciiSet, utf8_percent_encode};

use crate::request::{Pair, UNRESERVED, encode};

/// What `allowReserved` lets through. `&`, `#`, `+` and `;` would still change the query's meaning.
const RESERVED_ALLOWED: &AsciiSet = &UNRESERVED
    .remove(b':')
    .remove(b'/')
    .remove(b'?')
    .remove(b'@')
    .remove(b'!')
    .remove(b'$')
    .remove(b'(')
    .remove(b')')
    .remove(b'*')
    .remove(b',')
    .remove(b'=')
    .remove(b'[')
    .remove(b']');

/// A named value of a query, cookie or form, not yet encoded.
pub(super) struct Field {
    pub name: String,
    pub members: Vec<String>,
    pub joiner: char,
    pub is_json: bool,
}

impl Field {
    fn single(name: String, value: &Json<'_>) -> Self {
        Self {
            name,
            members: vec![text(value).into_owned()],
            joiner: ',',
            is_json: value.is_object() || value.is_array(),
        }
    }

    pub fn encoded(&self, allow_reserved: bool) -> String {
        let set = if allow_reserved {
            RESERVED_ALLOWED
        } else {
            UNRESERVED
        };
        let members: Vec<_> = self
            .members
            .iter()
            .map(|member| utf8_percent_encode(member, set).to_string())
            .collect();
        members.join(&encoded_joiner(self.joiner))
    }

    pub fn pair(&self, allow_reserved: bool) -> Pair {
        Pair::new(&self.name, &self.encoded(allow_reserved))
    }
}

fn encoded_joiner(joiner: char) -> String {
    if joiner == ',' {
        ",".into()
    } else {
        encode(&joiner.to_string())
    }
}

/// No style says how to write a structure inside a structure, and JSON is what such APIs read.
fn text<'v>(value: &'v Json<'_>) -> Cow<'v, str> {
    match value.scalar_text() {
        Some(text) => text.into(),
        None if value.is_null() => "".into(),
        None => value.to_text().into(),
    }
}

/// An array's items, an object's keys and values in turn, or the value alone.
fn members(value: &Json<'_>, joiner: char) -> Result<Vec<String>, String> {
    let members: Vec<String> = match value {
        Json::Array(items) => items.iter().map(|item| text(item).into_owned()).collect(),
        Json::Object(members) => members
            .iter()
            .flat_map(|(key, value)| [key.to_string(), text(value).into_owned()])
            .collect(),
        _ => return Ok(vec![text(value).into_owned()]),
    };
    // A comma in a member can be encoded to set it apart; these joiners are encoded themselves.
    match members
        .iter()
        .find(|member| joiner != ',' && member.contains(joiner))
    {
        Some(member) => Err(format!(
            "cannot hold {member:?}, because the API splits this list at each {joiner:?}"
        )),
        None => Ok(members),
    }
}

/// For a query, a cookie or a form.
pub(super) fn fields(name: &str, value: &Json<'_>, style: Style) -> Result<Vec<Field>, String> {
    Ok(match (style, value) {
        (Style::Json, _) => {
            vec![Field {
                name: name.into(),
                members: vec![value.to_text()],
                joiner: ',',
                is_json: true,
            }]
        }
        (Style::Brackets, _) => {
            let mut fields = Vec::new();
            bracketed(name.to_owned(), value, &mut fields)?;
            fields
        }
        (Style::Joined(joiner), _) => {
            let members = members(value, joiner)?;
            let field = (!members.is_empty()).then(|| Field {
                name: name.into(),
                members,
                joiner,
                is_json: false,
            });
            field.into_iter().collect()
        }
        (_, Json::Array(items)) => items
            .iter()
            .map(|item| Field::single(name.into(), item))
            .collect(),
        (_, Json::Object(members)) => {
            let each = |(key, value): &(Cow<'_, str>, Json<'_>)| {
                let values = if value.is_array() {
                    value.items()
                } else {
                    std::slice::from_ref(value)
                };
                values
                    .iter()
                    .map(|one| Field::single(key.to_string(), one))
                    .collect::<Vec<_>>()
            };
            members.iter().flat_map(each).collect()
        }
        _ => vec![Field::single(name.into(), value)],
    })
}

fn bracketed(name: String, value: &Json<'_>, fields: &mut Vec<Field>) -> Result<(), String> {
    match value {
        Json::Object(members) => {
            for (key, member) in members {
                if key.contains(['[', ']']) {
                    return Err(format!(
                        "cannot have the key {key:?}, because the API reads brackets as nesting"
                    ));
                }
                bracketed(format!("{name}[{key}]"), member, fields)?;
            }
        }
        Json::Array(items) => {
            let name = name.trim_end_matches("[]");
            for (at, item) in items.iter().enumerate() {
                let is_nested = item.is_object() || item.is_array();
                bracketed(
                    if is_nested {
                        format!("{name}[{at}]")
                    } else {
                        format!("{name}[]")
                    },
                    item,
                    fields,
                )?;
            }
        }
        _ => fields.push(Field::single(name, value)),
    }
    Ok(())
}

/// For a path, where `escape` encodes, or a header, where it does not.
pub(super) fn inline(
    name: &str,
    value: &Json<'_>,
    style: Style,
    escape: fn(&str) -> String,
) -> Result<String, String> {
    let joined = |joiner: char| -> Result<String, String> {
        let between = if joiner == ',' {
            ",".into()
        } else {
            escape(&joiner.to_string())
        };
        Ok(members(value, joiner)?
            .iter()
            .map(|member| escape(member))
            .collect::<Vec<_>>()
            .join(&between))
    };
    let exploded = |before_item: &str, joiner: &str| -> Result<String, String> {
        let pieces: Vec<_> = match value {
            Json::Object(members) => members
                .iter()
                .map(|(key, one)| format!("{}={}", escape(key), escape(&text(one))))
                .collect(),
            _ => members(value, ',')?
                .iter()
                .map(|member| format!("{before_item}{}", escape(member)))
                .collect(),
        };
        Ok(pieces.join(joiner))
    };
    Ok(match style {
        Style::Json => escape(&value.to_text()),
        Style::Joined(joiner) => joined(joiner)?,
        Style::Label { explode: true } => format!(".{}", exploded("", ".")?),
        Style::Label { explode: false } => format!(".{}", joined(',')?),
        Style::Matrix { explode: true } => {
            format!(";{}", exploded(&format!("{}=", escape(name)), ";")?)
        }
        Style::Matrix { explode: false } => format!(";{}={}", escape(name), joined(',')?),
        Style::Exploded | Style::Brackets | Style::WholeQuery { .. } => exploded("", ",")?,
    })
}
