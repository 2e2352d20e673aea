//! The values of the inputs that say which page is wanted.

use std::ptr;

use footbridge_api::{Json, Types};
use footbridge_app::paging::{CursorInput, PagingKind, documents_way_on};

use super::bookmark::Position;
use crate::arguments::CheckedArguments;
use crate::compiled::CompiledAction;
use crate::slot::Slot;

impl CompiledAction {
    /// The input that page tokens move.
    pub(crate) fn moved_slot(&self) -> Option<&Slot> {
        self.slots_and_nested()
            .find(|slot| slot.is_moved_by_token())
    }

    /// The input that gives a page's size.
    pub(super) fn size_slot(&self) -> Option<&Slot> {
        let key = self.paging()?.size.as_ref()?;
        match self.nested_slots.iter().find(|nested| nested.key == *key) {
            Some(nested) => Some(&nested.slot),
            None => self.slots.iter().find(|slot| slot.input.key() == *key),
        }
    }

    fn slots_and_nested(&self) -> impl Iterator<Item = &Slot> {
        let nested = self.nested_slots.iter().map(|nested| &nested.slot);
        self.slots.iter().chain(nested)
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
        let mut slots = self.slots_and_nested();
        slots.any(|slot| slot.paging.is_some() && self.given(arguments, slot).is_some())
    }

    /// The value that a call gave to one of this action's slots.
    pub(super) fn given<'a>(
        &self,
        arguments: &'a CheckedArguments<'a>,
        slot: &Slot,
    ) -> Option<&'a Json<'a>> {
        if slot.input.parameter.is_some() {
            let index = self.slots.iter().position(|own| ptr::eq(own, slot))?;
            return arguments.parameters.get(index)?.as_ref();
        }
        let body = arguments.body.as_ref()?;
        match self.holder_of(slot) {
            Some(holder) => body.get(holder)?.get(&slot.input.wire),
            None => body.get(&slot.input.wire),
        }
    }

    fn holder_of(&self, slot: &Slot) -> Option<&str> {
        let mut nested = self.nested_slots.iter();
        let found = nested.find(|nested| ptr::eq(&nested.slot, slot))?;
        Some(&found.holder)
    }

    /// The value of the input that pages, at `position`.
    pub(crate) fn paging_value(
        &self,
        arguments: &CheckedArguments<'_>,
        position: &Position,
    ) -> Option<Json<'static>> {
        let paging = self.paging()?;
        let slot = self.moved_slot()?;
        if *position == Position::Start {
            let given = self.given(arguments, slot);
            // An object is sent for the first page as the agent gave it.
            if given.is_some() || self.holder_of(slot).is_some() {
                return given.map(Json::to_static);
            }
        }
        let input = &slot.input;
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

    /// Sets the fields that page from inside an object, for a page after the first.
    pub(crate) fn move_nested(&self, body: &mut Option<Json<'_>>, value: Option<&Json<'static>>) {
        for nested in &self.nested_slots {
            let body = body.get_or_insert(Json::Object(Vec::new()));
            if !body.get(&nested.holder).is_some_and(Json::is_object) {
                body.set(nested.holder.clone(), Json::Object(Vec::new()));
            }
            let Some(holder) = body.get_mut(&nested.holder) else {
                continue;
            };
            let slot = &nested.slot;
            let name = &slot.input.wire;
            if slot.paging.is_some() {
                holder.remove(name);
            }
            let wanted = if slot.is_moved_by_token() {
                value
            } else if slot.input.required && holder.get(name).is_none() {
                self.schema_of(slot).default()
            } else {
                None
            };
            if let Some(wanted) = wanted {
                holder.set(name.clone(), wanted.clone());
            }
        }
    }
}
