//! The inputs that say which page is wanted, and whether a page token does their job.

use footbridge_api::{Json, Operation, Schemas, Types, is_json_media_type};
use footbridge_app::inputs::Input;
use footbridge_app::paging::{CursorInput, PagingKind, answer_schema, documents_way_on};
use footbridge_app::{Action, Level};

use super::Position;
use crate::slot::{PagingInput, Slot};
use crate::{CheckedArguments, CompiledAction};

/// Whether page tokens move this input. Such a one filters nothing, even if it is called `token`.
pub(crate) fn is_moved(action: &Action, input: &Input) -> bool {
    action
        .settings
        .paging
        .as_ref()
        .is_some_and(|paging| paging.input == Some(input.key()))
}

/// Notes which of an action's inputs page.
pub(crate) fn mark_inputs(slots: &mut [Slot], action: &Action, graph: &Schemas) {
    let Some(paging) = &action.settings.paging else {
        return;
    };
    let moved = slots
        .iter()
        .find(|slot| is_moved(action, &slot.input) && slot.argument().is_some());
    let has_known_cursor = match moved {
        Some(slot) if paging.kind == PagingKind::Cursor && paging.next.is_none() => {
            let input = CursorInput::new(&slot.input.wire);
            let is_described = answer_schema(&action.operation, graph).is_some_and(|answer| {
                answer.has_properties() || answer.likely_types() == Types::ARRAY
            });
            documents_way_on(&action.operation, graph, &input)
                || (!is_described && input.is_surely_cursor())
        }
        _ => true,
    };
    let is_replaced = action.settings.level == Level::Read
        && may_answer_json(&action.operation)
        && has_known_cursor;
    for slot in slots.iter_mut().filter(|slot| slot.argument().is_some()) {
        let is_moved = is_moved(action, &slot.input);
        if is_moved || paging.unused.contains(&slot.input.key()) {
            slot.paging = Some(PagingInput {
                is_moved,
                is_replaced,
            });
        }
    }
}

fn may_answer_json(operation: &Operation) -> bool {
    let Some(response) = &operation.response else {
        return true;
    };
    let may_be_json =
        |media_type: &String| is_json_media_type(media_type) || media_type.contains('*');
    response.media_types.is_empty() || response.media_types.iter().any(may_be_json)
}

impl CompiledAction {
    /// The input that page tokens move.
    pub(crate) fn moved_slot(&self) -> Option<&Slot> {
        self.slots.iter().find(|slot| slot.is_moved_by_token())
    }

    /// Whether the docs say where an answer has its cursor, so that one without it is the last.
    pub(super) fn documents_cursor(&self) -> bool {
        let action = self.action();
        let is_declared = action
            .settings
            .paging
            .as_ref()
            .is_some_and(|paging| paging.next.is_some());
        let input = self
            .moved_slot()
            .map(|slot| CursorInput::new(&slot.input.wire));
        is_declared
            || input
                .is_some_and(|input| documents_way_on(&action.operation, &self.app.schemas, &input))
    }

    /// Whether the agent named a page itself.
    pub(super) fn starts_midway(&self, arguments: &CheckedArguments<'_>) -> bool {
        let mut slots = self.slots.iter().enumerate();
        slots.any(|(index, slot)| slot.paging.is_some() && self.given(arguments, index).is_some())
    }

    /// The value that a call gave to the input at `index` among the slots.
    pub(super) fn given<'a>(
        &self,
        arguments: &'a CheckedArguments<'a>,
        index: usize,
    ) -> Option<&'a Json<'a>> {
        let input = &self.slots.get(index)?.input;
        match input.parameter {
            Some(_) => arguments.parameters.get(index)?.as_ref(),
            None => arguments.body.as_ref()?.get(&input.wire),
        }
    }

    /// The value of the input that pages, at `position`.
    pub(crate) fn paging_value(
        &self,
        arguments: &CheckedArguments<'_>,
        position: &Position,
    ) -> Option<Json<'static>> {
        let paging = self.action().settings.paging.as_ref()?;
        let index = self.slots.iter().position(Slot::is_moved_by_token)?;
        if *position == Position::Start
            && let Some(given) = self.given(arguments, index)
        {
            return Some(given.to_static());
        }
        let input = &self.slots.get(index)?.input;
        let schema = input.schema(&self.app.schemas);
        let number = match position {
            Position::Value(text) => return Some(Json::parse(text).ok()?.to_static()),
            Position::Number(number) => *number,
            Position::Start if input.required => match paging.kind {
                PagingKind::Page => paging.first.unwrap_or(1),
                PagingKind::Offset => paging.first.unwrap_or(0),
                _ => return schema.default().cloned(),
            },
            Position::Start | Position::Link { .. } => return None,
        };
        if schema.likely_types() == Types::STRING {
            return Some(Json::string(number.to_string()));
        }
        Some(Json::count(number))
    }
}
