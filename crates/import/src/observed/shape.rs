//! A schema that grows from samples.

use std::mem::discriminant;

use footbridge_api::{Json, Others, Schema, SchemaId, Schemas, Types, words};
use indexmap::IndexMap;
use lazy_regex::{regex_captures, regex_is_match};

use super::is_identifier;

/// An object with more keys is a map, whatever they look like.
const MAX_PROPERTIES: usize = 600;
/// What lies deeper in a sample is left untyped, which bounds the schema.
const MAX_DEPTH: usize = 20;

/// Inputs that count items or pages. A number in any other input may be an id, which is text too.
const COUNTING_INPUTS: &[&str] = &[
    "limit", "page", "perpage", "pagesize", "size", "offset", "count", "skip", "top",
];

/// The words that docs and GraphQL use for each type.
const TYPE_WORDS: [(Types, &[&str]); 6] = [
    (
        Types::STRING,
        &[
            "string", "str", "text", "date", "datetime", "uuid", "url", "email", "enum",
        ],
    ),
    (Types::INTEGER, &["integer", "int", "long"]),
    (Types::NUMBER, &["number", "float", "double", "decimal"]),
    (Types::BOOLEAN, &["boolean", "bool"]),
    (Types::ARRAY, &["array", "list"]),
    (
        Types::OBJECT,
        &["object", "hash", "map", "dict", "dictionary"],
    ),
];

#[derive(Debug, Clone, Default)]
pub(crate) struct Field {
    pub description: String,
    pub required: bool,
    pub line: Option<usize>,
    /// Always sent.
    pub fixed: Option<String>,
    pub shape: Shape,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Shape {
    /// `None` until a sample or the docs show one.
    pub types: Option<Types>,
    pub nullable: bool,
    pub is_file: bool,
    pub properties: IndexMap<String, Field>,
    pub items: Option<Box<Shape>>,
    /// For an object whose keys are data: what is under them.
    values: Option<Box<Shape>>,
}

impl Field {
    pub fn merge(&mut self, other: Self) {
        if self.description.is_empty() {
            self.description = other.description;
        }
        self.required |= other.required;
        self.line = self.line.or(other.line);
        self.fixed = self.fixed.take().or(other.fixed);
        self.shape.merge(other.shape);
    }

    pub fn fix(&mut self, value: &str) {
        self.fixed = Some(value.to_owned());
        self.shape.types = Some(Types::STRING);
    }

    pub(super) fn into_schema(self, graph: &mut Schemas) -> SchemaId {
        let Shape {
            types,
            nullable,
            is_file,
            properties,
            items,
            values,
        } = self.shape;
        let inner = |shape: Box<Shape>, graph: &mut Schemas| {
            Field {
                shape: *shape,
                ..Field::default()
            }
            .into_schema(graph)
        };
        let schema = Schema {
            description: self.description.trim().into(),
            types: types.unwrap_or(Types::ANY),
            nullable: nullable && types.is_some(),
            format: is_file.then(|| "binary".into()),
            fixed: self.fixed.is_some(),
            choices: self.fixed.into_iter().map(Json::string).collect(),
            required: properties
                .iter()
                .filter(|(_, field)| field.required)
                .map(|(name, _)| name.as_str().into())
                .collect(),
            items: items.map(|items| inner(items, graph)),
            others: values.map_or(Others::Unsaid, |values| {
                Others::Allowed(inner(values, graph))
            }),
            properties: properties
                .into_iter()
                .map(|(name, field)| (name.into(), field.into_schema(graph)))
                .collect(),
            ..Schema::default()
        };
        graph.add(schema)
    }
}

/// The type that a word such as `int`, `Boolean` or `array of strings` names.
pub(crate) fn named_type(text: &str) -> Option<Types> {
    let lower = text.trim().to_lowercase();
    if lower.contains("[]") || lower.starts_with('[') {
        return Some(Types::ARRAY);
    }
    let names_several = lower.contains(['|', '/']) || lower.contains(" or ");
    if names_several {
        return None;
    }
    let mut words = lower.split(|letter: char| !letter.is_alphabetic());
    let first = words.find(|word| !word.is_empty())?;
    let (types, _) = TYPE_WORDS
        .iter()
        .find(|(_, names)| names.contains(&first))?;
    Some(*types)
}

impl Shape {
    pub fn admit(&mut self, types: Types) {
        self.types = Some(self.types.map_or(types, |own| own | types));
    }

    pub fn property(&mut self, name: &str) -> &mut Field {
        self.admit(Types::OBJECT);
        self.properties.entry(name.to_owned()).or_default()
    }

    /// `is_data` tells a key that is someone's data from a field's name.
    pub fn observe(
        &mut self,
        value: &Json<'_>,
        line: Option<usize>,
        is_data: &dyn Fn(&str) -> bool,
    ) {
        self.observe_within(value, line, is_data, MAX_DEPTH);
    }

    fn observe_within(
        &mut self,
        value: &Json<'_>,
        line: Option<usize>,
        is_data: &dyn Fn(&str) -> bool,
        depth: usize,
    ) {
        let Some(depth) = depth.checked_sub(1) else {
            return;
        };
        match value {
            Json::Null => self.nullable = true,
            // A sample price of 10 does not rule out 10.5.
            Json::Number(_) => self.admit(Types::NUMBER),
            Json::String(text) if text == crate::document::UNKNOWN_VALUE => {}
            Json::String(text) => self.admit(stand_in(text).unwrap_or(Types::STRING)),
            Json::Bool(_) => self.admit(Types::BOOLEAN),
            Json::Array(items) => {
                self.admit(Types::ARRAY);
                for item in items {
                    let shape = self.items.get_or_insert_default();
                    shape.observe_within(item, line, is_data, depth);
                }
            }
            Json::Object(members) => {
                self.admit(Types::OBJECT);
                let is_name = |key: &str| {
                    regex_is_match!(r"^[@$_]*\p{L}[\w.:\[\]-]{0,63}$", key) && !is_identifier(key)
                };
                let is_map = self.values.is_some()
                    || self.properties.len() + members.len() > MAX_PROPERTIES
                    || has_data_for_keys(value, is_data);
                for (key, member) in members {
                    if is_map || !is_name(key) {
                        self.values
                            .get_or_insert_default()
                            .observe_within(member, line, is_data, depth);
                    } else {
                        let field = self.property(key);
                        field.line = field.line.or(line);
                        field.shape.observe_within(member, line, is_data, depth);
                    }
                }
            }
        }
    }

    /// For a value in a query or a form, where everything is text.
    pub fn observe_text(&mut self, name: &str, text: &str) {
        let is_count = COUNTING_INPUTS.contains(&words::squash(name).as_str());
        let types = match text {
            _ if name.ends_with("[]") => Types::ARRAY,
            _ if is_count && text.parse::<u32>().is_ok() => Types::INTEGER,
            "true" | "false" => Types::BOOLEAN,
            _ if text.is_empty() || text.contains("{{") => return,
            _ if Json::number(text).is_some() => Types::STRING | Types::NUMBER,
            _ => stand_in(text).unwrap_or(Types::STRING),
        };
        self.admit(types);
    }

    pub fn merge(&mut self, other: Self) {
        if let Some(types) = other.types {
            self.admit(types);
        }
        self.nullable |= other.nullable;
        self.is_file |= other.is_file;
        for (name, field) in other.properties {
            if self.properties.len() < MAX_PROPERTIES || self.properties.contains_key(&name) {
                self.properties.entry(name).or_default().merge(field);
            }
        }
        for (own, theirs) in [
            (&mut self.items, other.items),
            (&mut self.values, other.values),
        ] {
            if let Some(theirs) = theirs {
                own.get_or_insert_default().merge(*theirs);
            }
        }
    }
}

/// Where the values are alike, keys that are known to be data give the others away.
fn has_data_for_keys(object: &Json<'_>, is_data: &dyn Fn(&str) -> bool) -> bool {
    let members = object.members();
    let Some((_, first)) = members.first() else {
        return false;
    };
    let known = members.iter().filter(|(key, _)| is_data(key)).count();
    let are_alike = members.iter().all(|(_, value)| {
        discriminant(value) == discriminant(first)
            && value
                .members()
                .iter()
                .map(|(key, _)| key)
                .eq(first.members().iter().map(|(key, _)| key))
    });
    let enough = if first.members().is_empty() {
        members.len().div_ceil(2).max(2)
    } else {
        1
    };
    known == members.len() || (are_alike && known >= enough)
}

/// Generated samples say `<integer>` in place of one.
fn stand_in(text: &str) -> Option<Types> {
    named_type(regex_captures!(r"^<(\w+)>$", text)?.1)
        .filter(|types| (Types::NUMBER | Types::BOOLEAN).has(*types))
}
