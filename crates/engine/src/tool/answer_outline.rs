//! The shape of an action's answer in one line, from which an agent can write a script.

use footbridge_api::{Combined, Types};
use footbridge_app::paging::answer_schema;

use crate::compiled::CompiledAction;
use crate::field_tree::FieldNode;

/// Deeper records give up their fields until the outline is no longer than this.
const ROOM: usize = 1_500;
const MAX_DEPTH: usize = 3;

impl CompiledAction {
    /// Such as `[{id: number, title, labels: [{name}]}]`. A field with no type is text. `None`
    /// where the docs do not describe the answer.
    pub fn answer_outline(&self) -> Option<String> {
        let answer = answer_schema(&self.action().operation, &self.app.schemas)?;
        let fields = self.field_outline();
        if fields.is_empty() {
            return None;
        }
        let mut outline = String::new();
        for depth in (1..=MAX_DEPTH).rev() {
            outline = shape(&answer, &fields, depth);
            if outline.len() <= ROOM {
                return Some(outline);
            }
        }
        Some(format!("{outline:.ROOM$}…"))
    }
}

/// `fields` are those of the record that `schema` is, or is a list of.
fn shape(schema: &Combined<'_>, fields: &[FieldNode], depth: usize) -> String {
    if schema.likely_types() == Types::ARRAY {
        return format!("[{}]", item_shape(&schema.items(), fields, depth));
    }
    item_shape(schema, fields, depth)
}

fn item_shape(schema: &Combined<'_>, fields: &[FieldNode], depth: usize) -> String {
    if fields.is_empty() {
        return kind(schema.likely_types()).to_owned();
    }
    if depth == 0 {
        return "{…}".into();
    }
    let mut written = Vec::new();
    for field in fields.iter().filter(|field| !field.is_hidden) {
        let in_branch = || schema.branches().find_map(|one| one.property(&field.name));
        let inner = schema.property(&field.name).or_else(in_branch);
        match inner.map(|inner| shape(&inner, &field.children, depth - 1)) {
            Some(shape) if shape != TEXT => written.push(format!("{}: {shape}", field.name)),
            _ => written.push(field.name.clone()),
        }
    }
    format!("{{{}}}", written.join(", "))
}

const TEXT: &str = "string";

fn kind(types: Types) -> &'static str {
    let kinds = [
        (Types::STRING, TEXT),
        (Types::INTEGER, "number"),
        (Types::NUMBER, "number"),
        (Types::BOOLEAN, "boolean"),
        (Types::ARRAY, "[…]"),
    ];
    let known = kinds.into_iter().find(|(kind, _)| types.has(*kind));
    known.map_or("{…}", |(_, word)| word)
}
