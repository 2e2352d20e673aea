//! Which read can show the thing that a call is about to change.

use footbridge_api::{Place, Template};

use crate::inputs::{self, Input};
use crate::{Action, App, Level, Preview};

/// The input of `change` that gives a read's input its value: at the same place in the same path,
/// or of the same name.
pub fn giver<'i>(
    change: &Action,
    given: &[&'i Input],
    read: &Action,
    wanted: &Input,
) -> Option<&'i Input> {
    let (own, theirs) = (
        Template::parse(&change.operation.path),
        Template::parse(&read.operation.path),
    );
    let shared = own
        .segments
        .iter()
        .zip(&theirs.segments)
        .take_while(|(own, theirs)| {
            own.iter()
                .map(|part| part.text())
                .eq(theirs.iter().map(|part| part.text()))
        });
    let mut pairs = shared.flat_map(|(own, theirs)| own.iter().zip(theirs));
    let in_path = pairs
        .find(|(_, theirs)| wanted.place == Place::Path && theirs.input() == Some(&wanted.wire))
        .and_then(|(own, _)| own.input());
    let is_named = |input: &&&Input| {
        in_path.map_or(input.wire == wanted.wire, |name| {
            input.place == Place::Path && input.wire == name
        })
    };
    given
        .iter()
        .find(is_named)
        .copied()
        .filter(|_| wanted.required)
}

impl App {
    pub fn previewer(&self, preview: &Preview) -> Option<(usize, &Action)> {
        self.actions
            .iter()
            .enumerate()
            .find(|(_, other)| other.operation.endpoint() == preview.endpoint)
    }

    pub fn preview_problem(&self, change: &Action, preview: &Preview) -> Option<String> {
        let Some((_, read)) = self
            .previewer(preview)
            .filter(|(_, read)| read.settings.level == Level::Read)
        else {
            return Some(format!(
                "its preview, {}, is not a read action",
                preview.endpoint
            ));
        };
        let given = inputs::of(&change.operation, &self.schemas);
        let is_pinned = |input: &Input| {
            read.settings
                .inputs
                .get(&input.key())
                .is_some_and(|own| own.pinned.is_some())
        };
        let lacks = |input: &Input| {
            input.place == Place::Path
                && !is_pinned(input)
                && giver(change, &Vec::from_iter(&given), read, input).is_none()
        };
        let missing = inputs::of(&read.operation, &self.schemas)
            .into_iter()
            .find(lacks)?;
        Some(format!(
            "its preview, {}, needs {}, which it has no input for",
            read.settings.name, missing.wire
        ))
    }

    /// Where the docs list a read's fields, a preview cannot choose another.
    pub fn unknown_preview_field(&self, read: &Action, field: &str) -> Option<String> {
        let mut schema = self
            .schemas
            .combined(read.operation.response.as_ref()?.schema?);
        for step in field.split('.') {
            if !schema.has_properties() || schema.branches().next().is_some() {
                return None;
            }
            let Some(property) = schema.property(step) else {
                let names = schema.properties().into_iter().map(|(name, _)| name);
                return Some(format!(
                    "the answer of {} has no field {field:.80}. It has: {:.600}",
                    read.settings.name,
                    footbridge_check::listed(names)
                ));
            };
            schema = property;
        }
        None
    }

    pub fn suggested_preview(&self, change: &Action) -> Option<&str> {
        let reads = self
            .actions
            .iter()
            .filter(|other| lacks_preview(change) && can_preview(other));
        let mut at_same_path = reads.filter(|read| read.operation.path == change.operation.path);
        Some(&at_same_path.next()?.settings.name)
    }
}

/// Whether the action changes one record, and shows nothing of it when asking.
pub fn lacks_preview(change: &Action) -> bool {
    change.settings.level != Level::Read
        && change.settings.preview.is_none()
        && change.operation.path.ends_with('}')
}

pub fn can_preview(action: &Action) -> bool {
    action.operation.method == "GET" && action.settings.level == Level::Read
}
