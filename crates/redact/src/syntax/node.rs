//! The tree that every reader builds.

use std::borrow::Cow;
use std::ops::Range;

use lazy_regex::regex_is_match;

use super::escaping::Escaping;
use super::mentions::Mention;
use crate::edits::{Edit, MARK};
use crate::telltales;
use crate::tree::{Kind, Member, OWN_TEXT, Tree};

pub(crate) struct Node<'t> {
    pub value: Value<'t>,
    /// Where the value is written, inside its quotes. Empty for a list or a record that cannot be
    /// replaced in one piece.
    pub span: Range<usize>,
    /// A mark in this place needs quotes of its own, as it does for a number in JSON.
    pub needs_quotes: bool,
    pub is_masked: bool,
}

pub(crate) enum Value<'t> {
    Scalar(Scalar<'t>),
    List(Vec<Node<'t>>),
    Record(Vec<Member<'t, Node<'t>>>),
}

#[derive(Clone)]
pub(crate) struct Scalar<'t> {
    pub text: Cow<'t, str>,
    pub escaping: Escaping,
    /// False where the reader has looked inside the value itself.
    pub needs_search: bool,
    pub kind: Kind,
    pub is_setting: bool,
    /// A variable or an expression, which stays even under a name that the owner hides.
    pub is_code: bool,
}

impl<'t> Node<'t> {
    pub fn new(value: Value<'t>, span: Range<usize>) -> Self {
        Self {
            value,
            span,
            needs_quotes: false,
            is_masked: false,
        }
    }

    pub fn list(items: Vec<Self>) -> Self {
        Self::new(Value::List(items), 0..0)
    }

    pub fn record(members: Vec<Member<'t, Self>>) -> Self {
        Self::new(Value::Record(members), 0..0)
    }

    /// A value that its syntax calls a string.
    pub fn string(source: &'t str, span: Range<usize>, escaping: Escaping) -> Self {
        let text = escaping.decode(source.get(span.clone()).unwrap_or_default());
        let is_code = telltales::is_reference(text.trim());
        let kind = if is_code { Kind::Nothing } else { Kind::Text };
        let scalar = Scalar {
            text,
            escaping,
            needs_search: true,
            kind,
            is_setting: false,
            is_code,
        };
        Self::new(Value::Scalar(scalar), span)
    }

    /// A value whose spelling says whether it is a number, a flag or a text.
    pub fn bare(source: &'t str, span: Range<usize>, escaping: Escaping) -> Self {
        Self::string(source, span, escaping).with(|scalar| {
            if !scalar.is_code {
                scalar.kind = kind_of(&scalar.text);
            }
        })
    }

    /// Changes a scalar, and leaves any other node as it is.
    pub fn with(mut self, change: impl FnOnce(&mut Scalar<'t>)) -> Self {
        if let Value::Scalar(scalar) = &mut self.value {
            change(scalar);
        }
        self
    }

    pub(super) fn with_mention(self, mention: Option<Mention>) -> Self {
        let Some(mention) = mention else { return self };
        self.with(|scalar| {
            scalar.kind = Kind::Nothing;
            scalar.is_code |= mention == Mention::Code;
        })
    }

    pub fn edit(&self) -> Edit {
        let replacement = if self.needs_quotes {
            format!("\"{MARK}\"").into()
        } else {
            MARK.into()
        };
        Edit {
            range: self.span.clone(),
            replacement,
            is_rewrite: false,
        }
    }
}

fn kind_of(text: &str) -> Kind {
    match text {
        "true" | "True" | "TRUE" => Kind::Flag(true),
        "false" | "False" | "FALSE" => Kind::Flag(false),
        "null" | "Null" | "NULL" | "None" | "nil" | "undefined" | "~" => Kind::Nothing,
        _ if regex_is_match!(r"^-?[0-9]+(?:\.[0-9]+)?$", text) => Kind::Number,
        _ => Kind::Text,
    }
}

impl<'t> Tree<'t> for Node<'t> {
    const REMOVES_NAMES: bool = false;

    fn kind(&self) -> Kind {
        match &self.value {
            Value::Scalar(scalar) => scalar.kind,
            Value::List(_) => Kind::List,
            Value::Record(_) => Kind::Record,
        }
    }

    /// An element with attributes has the text that stands in it.
    fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Scalar(scalar) => {
                matches!(scalar.kind, Kind::Text | Kind::Number).then_some(&scalar.text)
            }
            Value::Record(members) => members
                .last()
                .filter(|(name, _)| name == OWN_TEXT)?
                .1
                .text(),
            Value::List(_) => None,
        }
    }

    fn spelling(&self) -> Option<&str> {
        if let Value::Scalar(scalar) = &self.value {
            Some(&scalar.text)
        } else {
            self.text()
        }
    }

    fn is_setting(&self) -> bool {
        matches!(&self.value, Value::Scalar(scalar) if scalar.is_setting)
    }

    /// An element that only wraps a run of like elements, as a row does its cells, has their items.
    fn items(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            Value::Record(members) => match members.as_slice() {
                [
                    (
                        _,
                        Node {
                            value: Value::List(items),
                            ..
                        },
                    ),
                ] if self.span.is_empty() => items,
                _ => &[],
            },
            Value::Scalar(_) => &[],
        }
    }

    fn items_mut(&mut self) -> &mut [Self] {
        match &mut self.value {
            Value::List(items) => items,
            Value::Record(members) => match members.as_mut_slice() {
                [
                    (
                        _,
                        Node {
                            value: Value::List(items),
                            ..
                        },
                    ),
                ] if self.span.is_empty() => items,
                _ => &mut [],
            },
            Value::Scalar(_) => &mut [],
        }
    }

    fn members(&self) -> &[Member<'t, Self>] {
        if let Value::Record(members) = &self.value {
            members
        } else {
            &[]
        }
    }

    fn members_mut(&mut self) -> &mut [Member<'t, Self>] {
        if let Value::Record(members) = &mut self.value {
            members
        } else {
            &mut []
        }
    }

    fn remove_members(&mut self, positions: &[usize]) {
        for position in positions {
            if let Some((_, member)) = self.members_mut().get_mut(*position) {
                member.mask();
            }
        }
    }

    fn mask(&mut self) {
        match &mut self.value {
            Value::Scalar(scalar) => self.is_masked = !scalar.is_code,
            _ if !self.span.is_empty() => self.is_masked = true,
            Value::List(items) => {
                for item in items {
                    item.mask();
                }
            }
            Value::Record(members) => {
                for (_, member) in members {
                    member.mask();
                }
            }
        }
    }

    fn remove_items(&mut self, is_unwanted: &[bool]) {
        for (item, is_unwanted) in self.items_mut().iter_mut().zip(is_unwanted) {
            if *is_unwanted {
                item.mask();
            }
        }
    }
}
