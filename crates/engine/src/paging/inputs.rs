//! The values of the inputs that say which page is wanted.

use footbridge_api::{Json, Types};
use footbridge_app::paging::{CursorInput, PagingKind, documents_way_on};

use super::bookmark::Position;
use crate::arguments::CheckedArguments;
use crate::compiled::CompiledAction;
use crate::slot::Slot;

impl CompiledAction {
    /// The input that page tokens move.
    pub(crate) fn moved_slot(&self) -> Option<&Slot> {
        self.slots.iter().find(|slot| slot.is_moved_by_token())
    }

    /// Whether the docs say where an answer has its cursor, so that one without it is the last.
    pub(super) fn documents_cursor(&self) -> bool {
        if self.paging().is_some_and(|paging| paging.next.is_some()) {
            return true;
        }
        self.moved_slot().is_some_and(|slot| {
            let input = CursorInput::new(&slot.input.wire);
            documents_way_on(&self.action().operation, &self.app.schemas, &input)
        })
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
        let paging = self.paging()?;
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
