//! A value, written in each of the styles that a parameter or form field can have.

use std::borrow::Cow;

use footbridge_api::{Json, Style};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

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

/// What cannot stand in a source's own path or query text. Escapes that are already there stay.
pub(super) const IN_SOURCE_TEXT: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'#')
    .add(b'<')
    .add(b'>')
    .add(b'\\')
    .add(b'`')
    .add(b'{')
    .add(b'}');

/// A value that its style has no way to write. Each message follows the argument's name.
#[derive(Debug, thiserror::Error)]
pub(super) enum StyleError {
    #[error("cannot hold {member:?}, because the API splits this list at each {joiner:?}")]
    HoldsJoiner { member: String, joiner: char },
    #[error("cannot have the key {key:?}, because the API reads brackets as nesting")]
    BracketInKey { key: String },
}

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
fn members(value: &Json<'_>, joiner: char) -> Result<Vec<String>, StyleError> {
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
        Some(member) => Err(StyleError::HoldsJoiner {
            member: member.clone(),
            joiner,
        }),
        None => Ok(members),
    }
}

/// The value as the fields of a query, a cookie or a form.
pub(super) fn fields(name: &str, value: &Json<'_>, style: Style) -> Result<Vec<Field>, StyleError> {
    let mut fields = Vec::new();
    match (style, value) {
        (Style::Json, _) => fields.push(Field {
            name: name.into(),
            members: vec![value.to_text()],
            joiner: ',',
            is_json: true,
        }),
        (Style::Brackets, _) => bracketed(name.to_owned(), value, &mut fields)?,
        (Style::Joined(joiner), _) => {
            let members = members(value, joiner)?;
            if !members.is_empty() {
                fields.push(Field {
                    name: name.into(),
                    members,
                    joiner,
                    is_json: false,
                });
            }
        }
        (_, Json::Object(members)) => {
            for (key, member) in members {
                repeated(key, member, &mut fields);
            }
        }
        _ => repeated(name, value, &mut fields),
    }
    Ok(fields)
}

/// Adds a field for each item of an array, or one for any other value.
fn repeated(name: &str, value: &Json<'_>, fields: &mut Vec<Field>) {
    match value {
        Json::Array(items) => {
            fields.extend(items.iter().map(|item| Field::single(name.into(), item)))
        }
        _ => fields.push(Field::single(name.into(), value)),
    }
}

fn bracketed(name: String, value: &Json<'_>, fields: &mut Vec<Field>) -> Result<(), StyleError> {
    match value {
        Json::Object(members) => {
            for (key, member) in members {
                if key.contains(['[', ']']) {
                    return Err(StyleError::BracketInKey {
                        key: key.to_string(),
                    });
                }
                bracketed(format!("{name}[{key}]"), member, fields)?;
            }
        }
        Json::Array(items) => {
            let name = name.trim_end_matches("[]");
            for (at, item) in items.iter().enumerate() {
                let is_nested = item.is_object() || item.is_array();
                let item_name = if is_nested {
                    format!("{name}[{at}]")
                } else {
                    format!("{name}[]")
                };
                bracketed(item_name, item, fields)?;
            }
        }
        _ => fields.push(Field::single(name, value)),
    }
    Ok(())
}

/// The value as one text: for a path, where `escape` encodes, or a header, where it does not.
pub(super) fn inline(
    name: &str,
    value: &Json<'_>,
    style: Style,
    escape: fn(&str) -> String,
) -> Result<String, StyleError> {
    Ok(match style {
        Style::Json => escape(&value.to_text()),
        Style::Joined(joiner) => joined(value, joiner, escape)?,
        Style::Label { explode: true } => format!(".{}", exploded(value, "", escape)?.join(".")),
        Style::Label { explode: false } => format!(".{}", joined(value, ',', escape)?),
        Style::Matrix { explode: true } => {
            let before_item = format!("{}=", escape(name));
            format!(";{}", exploded(value, &before_item, escape)?.join(";"))
        }
        Style::Matrix { explode: false } => {
            format!(";{}={}", escape(name), joined(value, ',', escape)?)
        }
        Style::Exploded | Style::Brackets | Style::WholeQuery { .. } => {
            exploded(value, "", escape)?.join(",")
        }
    })
}

fn joined(
    value: &Json<'_>,
    joiner: char,
    escape: fn(&str) -> String,
) -> Result<String, StyleError> {
    let between = if joiner == ',' {
        ",".into()
    } else {
        escape(&joiner.to_string())
    };
    let members = members(value, joiner)?;
    let escaped: Vec<_> = members.iter().map(|member| escape(member)).collect();
    Ok(escaped.join(&between))
}

/// Each member of an object as `key=value`, or else each item after `before_item`.
fn exploded(
    value: &Json<'_>,
    before_item: &str,
    escape: fn(&str) -> String,
) -> Result<Vec<String>, StyleError> {
    let mut pieces = Vec::new();
    if value.is_object() {
        for (key, member) in value.members() {
            pieces.push(format!("{}={}", escape(key), escape(&text(member))));
        }
    } else {
        for item in members(value, ',')? {
            pieces.push(format!("{before_item}{}", escape(&item)));
        }
    }
    Ok(pieces)
}
