//! The fields inside an input, at any depth and in any branch.

use std::collections::{HashSet, VecDeque};

use footbridge_api::{Combined, Json, SchemaId};

/// How many schemas are searched for one input, the nearest first. Some refer to a whole API.
const MAX_SEARCHED: usize = 500;

pub(in crate::draft) struct Field<'f, 'g> {
    pub name: &'f str,
    pub schema: &'f Combined<'g>,
    /// The record that has the field, and the name under which that record stands.
    pub record: &'f Combined<'g>,
    pub record_name: &'f str,
}

/// Whether a field that can be sent inside the input `name` passes `test`.
pub(in crate::draft) fn any_field<'g>(
    name: &'g str,
    schema: Combined<'g>,
    test: impl Fn(&Field<'_, 'g>) -> bool,
) -> bool {
    let mut seen = HashSet::<SchemaId>::new();
    let mut waiting = VecDeque::from([(name, schema)]);
    while let Some((record_name, record)) = waiting.pop_front()
        && seen.len() < MAX_SEARCHED
    {
        let seen_before = seen.len();
        seen.extend(record.ids());
        if seen.len() == seen_before {
            continue;
        }
        for (name, ids) in record.properties() {
            let schema = record.graph().combine(&ids);
            if schema.is_read_only() {
                continue;
            }
            let field = Field {
                name,
                schema: &schema,
                record: &record,
                record_name,
            };
            if test(&field) {
                return true;
            }
            if may_hold_fields(&schema) {
                waiting.push_back((name, schema));
            }
        }
        let forms = record.branches().chain([record.items()]);
        waiting.extend(forms.map(|form| (record_name, form)));
    }
    false
}

fn may_hold_fields(schema: &Combined<'_>) -> bool {
    schema.has_properties()
        || schema.open_choice().is_some()
        || schema.members().any(|member| member.items.is_some())
}

/// The texts that a field offers, itself or in one of its branches.
pub(in crate::draft) fn choices_of<'g>(schema: &Combined<'g>) -> Vec<&'g str> {
    let forms = schema.branches().chain([schema.clone()]);
    let choices = forms.flat_map(|form| form.choices().unwrap_or_default());
    choices.filter_map(Json::as_str).collect()
}
