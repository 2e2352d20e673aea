//! What the rules need of a value, so that one set of them serves every syntax.

use std::borrow::Cow;

use footbridge_api::Json;

use crate::edits::MARK;

/// The name under which an element's own text stands among its attributes and children.
pub(super) const OWN_TEXT: &str = "#text";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// A null, or words that only refer to a value.
    Nothing,
    Flag(bool),
    Number,
    Text,
    List,
    Record,
}

pub(super) type Member<'t, T> = (Cow<'t, str>, T);

pub(super) trait Tree<'t>: Sized {
    /// Whether a field that goes takes its name with it. In a text only the value is replaced.
    const REMOVES_NAMES: bool;

    fn kind(&self) -> Kind;

    /// The text of a string or a number.
    fn text(&self) -> Option<&str>;

    /// The text of a scalar, also of one that reads like a variable. It can still be a name.
    fn spelling(&self) -> Option<&str> {
        self.text()
    }

    /// Whether the value stands on a line of its own in a file of settings.
    fn is_setting(&self) -> bool;

    fn items(&self) -> &[Self];

    fn items_mut(&mut self) -> &mut [Self];

    fn members(&self) -> &[Member<'t, Self>];

    fn members_mut(&mut self) -> &mut [Member<'t, Self>];

    /// Removes the members at these positions, which are in rising order.
    fn remove_members(&mut self, positions: &[usize]);

    /// Replaces a value whose position has a meaning, and which therefore cannot be removed.
    fn mask(&mut self);

    /// Removes the items of a list for which `is_unwanted` is true at the same position.
    fn remove_items(&mut self, is_unwanted: &[bool]);
}

impl<'t> Tree<'t> for Json<'t> {
    const REMOVES_NAMES: bool = true;

    fn kind(&self) -> Kind {
        match self {
            Json::Null => Kind::Nothing,
            Json::Bool(flag) => Kind::Flag(*flag),
            Json::Number(_) => Kind::Number,
            Json::String(_) => Kind::Text,
            Json::Array(_) => Kind::List,
            Json::Object(_) => Kind::Record,
        }
    }

    fn text(&self) -> Option<&str> {
        match self {
            Json::String(text) | Json::Number(text) => Some(text),
            _ => None,
        }
    }

    fn is_setting(&self) -> bool {
        false
    }

    fn items(&self) -> &[Self] {
        Json::items(self)
    }

    fn items_mut(&mut self) -> &mut [Self] {
        if let Json::Array(items) = self {
            items
        } else {
            &mut []
        }
    }

    fn members(&self) -> &[Member<'t, Self>] {
        Json::members(self)
    }

    fn members_mut(&mut self) -> &mut [Member<'t, Self>] {
        if let Json::Object(members) = self {
            members
        } else {
            &mut []
        }
    }

    fn remove_members(&mut self, positions: &[usize]) {
        let Json::Object(members) = self else { return };
        let mut unwanted = positions.iter().peekable();
        let mut position = 0;
        members.retain(|_| {
            let is_kept = unwanted.next_if_eq(&&position).is_none();
            position += 1;
            is_kept
        });
    }

    fn mask(&mut self) {
        *self = Json::string(MARK);
    }

    fn remove_items(&mut self, is_unwanted: &[bool]) {
        let Json::Array(items) = self else { return };
        let mut is_unwanted = is_unwanted.iter();
        items.retain(|_| is_unwanted.next() != Some(&true));
    }
}
