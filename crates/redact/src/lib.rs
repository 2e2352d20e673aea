//! Keeps secrets and hidden fields from agents, whether or not the docs mention them.
//!
//! `syntax` reads any text into a tree, and `rules` judge that tree and JSON's alike, by names and
//! places. `telltales` and `echoes` go by a value's form. `fields` names what an owner hides.

mod echoes;
mod edits;
mod fields;
mod names;
mod redactor;
mod rules;
mod strings;
mod syntax;
mod telltales;
mod text;
mod tree;

use footbridge_api::{Combined, Json, Operation, SchemaId, Schemas, Template, Types, words};
use rustc_hash::FxHashSet;

pub use echoes::Echoes;
pub use fields::{
    ANCHOR, FieldSet, Trail, last_step, split_list, without_anchor, without_array_marks,
};
pub use names::{MAX_LENGTH as MAX_NAME_LENGTH, is_cursor, is_password, is_secret};
pub use redactor::Redactor;
pub use rules::{heeds_any_neighbour, sways_neighbours};

/// Stands for a secret inside longer text. A field that is a secret is removed instead, and a
/// change that would write this back is refused.
pub const MARK: &str = "[removed by Footbridge]";

/// Deeper secrets are still removed by name; they are only not listed.
const DOCUMENTED_DEPTH: usize = 4;

pub fn has_mark(value: &Json<'_>) -> bool {
    value.as_str().is_some_and(|text| text.contains(MARK))
        || value.items().iter().any(has_mark)
        || value.members().iter().any(|(_, member)| has_mark(member))
}

/// A secret field that an operation's docs describe.
pub struct Documented {
    pub path: String,
    /// Only the schema says so, by `format: password` or `writeOnly`.
    is_marked: bool,
}

impl Documented {
    pub fn marked(&self) -> Option<&String> {
        self.is_marked.then_some(&self.path)
    }
}

pub fn documented(operation: &Operation, graph: &Schemas) -> Vec<Documented> {
    let Some(root) = operation
        .response
        .as_ref()
        .and_then(|response| response.schema)
    else {
        return Vec::new();
    };
    let mut found: Vec<Documented> = Vec::new();
    let mut seen = FxHashSet::<SchemaId>::default();
    let mut level = vec![(String::new(), graph.combined(root))];
    for _ in 0..DOCUMENTED_DEPTH {
        let mut next = Vec::new();
        while let Some((path, schema)) = level.pop() {
            if !schema
                .ids()
                .iter()
                .fold(false, |is_new, id| seen.insert(*id) | is_new)
            {
                continue;
            }
            level.extend(
                schema
                    .branches()
                    .chain([schema.items()])
                    .map(|inner| (path.clone(), inner)),
            );
            for (name, id) in schema.members().flat_map(|member| &member.properties) {
                let (property, is_named) = (graph.combined(*id), is_secret(name));
                let is_text =
                    property.likely_types().has(Types::STRING) && property.choices().is_none();
                if is_text && (is_named || is_marked(&property)) {
                    let path = if is_named {
                        name.to_string()
                    } else {
                        format!("{path}{name}")
                    };
                    if found.iter().all(|known| known.path != path) {
                        found.push(Documented {
                            path,
                            is_marked: !is_named,
                        });
                    }
                } else if property.types() & (Types::OBJECT | Types::ARRAY) != Types::NONE {
                    next.push((format!("{path}{name}."), property));
                }
            }
        }
        level = next;
    }
    found
}

fn is_marked(property: &Combined<'_>) -> bool {
    property.format() == Some("password") || property.members().any(|member| member.write_only)
}

pub fn is_endpoint_for_secrets(template: &Template) -> bool {
    let is_noun = |text: &&str| text.contains(char::is_alphabetic) && !text.starts_with('.');
    let last_two = template
        .fixed_text()
        .rev()
        .filter(is_noun)
        .take(2)
        .map(words::split);
    last_two
        .into_iter()
        .any(|words| words::any_in("token secret credential password key apikey", &words))
}
