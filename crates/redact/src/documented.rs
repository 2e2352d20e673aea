//! What an API's docs say about the secrets in its answers.

use footbridge_api::{Combined, Operation, SchemaId, Schemas, Template, Types, words};
use rustc_hash::FxHashSet;

use crate::names::{declares_secret, is_secret};
use crate::roles::Role;

/// Deeper secrets are still removed by name; they are only not listed.
const DOCUMENTED_DEPTH: usize = 4;

/// An endpoint with one of these near the end of its path lists or makes secrets.
const SECRET_SUBJECTS: &str = "token secret credential password key apikey";

/// The subject is the last noun of a path, or the one before a verb, as in `/tokens/{id}/rotate`.
const SUBJECT_STEPS: usize = 2;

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

/// A field that is a secret in those records where a flag beside it is set.
pub struct Flagged {
    pub path: String,
    pub flag: String,
}

pub fn documented(operation: &Operation, graph: &Schemas) -> Vec<Documented> {
    let mut found = Vec::new();
    visit_fields(operation, graph, |field| {
        if let Some(secret) = as_secret(field.parent, field.name, field.schema) {
            add_once(&mut found, secret);
            return false;
        }
        true
    });
    found
}

pub fn flagged(operation: &Operation, graph: &Schemas) -> Vec<Flagged> {
    let mut found = Vec::new();
    visit_fields(operation, graph, |field| {
        if Role::of(field.name) == Role::Value
            && let Some(flag) = flag_of_secrets(field.record)
        {
            let path = format!("{}{}", field.parent, field.name);
            found.push(Flagged { path, flag });
        }
        true
    });
    found
}

fn flag_of_secrets(record: &Combined<'_>) -> Option<String> {
    for (name, ids) in record.properties() {
        let is_flag = || record.graph().combine(&ids).likely_types() == Types::BOOLEAN;
        if declares_secret(name) && is_flag() {
            return Some(name.to_owned());
        }
    }
    None
}

/// A field of an answer, as its docs describe it.
struct Field<'f, 'g> {
    /// The path of its record, with a dot at the end.
    parent: &'f str,
    record: &'f Combined<'g>,
    name: &'f str,
    schema: &'f Combined<'g>,
}

/// `visit` says whether to look inside the field.
fn visit_fields(
    operation: &Operation,
    graph: &Schemas,
    mut visit: impl FnMut(&Field<'_, '_>) -> bool,
) {
    let response = operation.response.as_ref();
    let Some(root) = response.and_then(|response| response.schema) else {
        return;
    };
    let mut seen = FxHashSet::<SchemaId>::default();
    let mut level = vec![(String::new(), graph.combined(root))];
    for _ in 0..DOCUMENTED_DEPTH {
        let mut next = Vec::new();
        while let Some((path, schema)) = level.pop() {
            let seen_before = seen.len();
            seen.extend(schema.ids());
            if seen.len() == seen_before {
                continue;
            }
            for inner in schema.branches().chain([schema.items()]) {
                level.push((path.clone(), inner));
            }
            for (name, id) in schema.members().flat_map(|member| &member.properties) {
                let property = graph.combined(*id);
                let field = Field {
                    parent: &path,
                    record: &schema,
                    name,
                    schema: &property,
                };
                let has_parts = property.types() & (Types::OBJECT | Types::ARRAY) != Types::NONE;
                if visit(&field) && has_parts {
                    next.push((format!("{path}{name}."), property));
                }
            }
        }
        level = next;
    }
}

/// A secret's name counts at any depth, and the schema's mark only at its own path.
fn as_secret(parent: &str, name: &str, property: &Combined<'_>) -> Option<Documented> {
    let is_text = property.likely_types().has(Types::STRING) && property.choices().is_none();
    if is_text && is_secret(name) {
        Some(Documented {
            path: name.to_owned(),
            is_marked: false,
        })
    } else if is_text && is_marked(property) {
        Some(Documented {
            path: format!("{parent}{name}"),
            is_marked: true,
        })
    } else {
        None
    }
}

fn add_once(found: &mut Vec<Documented>, secret: Documented) {
    if found.iter().all(|known| known.path != secret.path) {
        found.push(secret);
    }
}

fn is_marked(property: &Combined<'_>) -> bool {
    property.format() == Some("password") || property.members().any(|member| member.write_only)
}

pub fn is_endpoint_for_secrets(template: &Template) -> bool {
    let is_noun = |text: &&str| text.contains(char::is_alphabetic) && !text.starts_with('.');
    let nouns = template.fixed_text().rev().filter(is_noun);
    nouns
        .take(SUBJECT_STEPS)
        .any(|noun| words::any_in(SECRET_SUBJECTS, &words::split(noun)))
}
