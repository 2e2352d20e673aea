//! A JSON tree that keeps numbers exactly as written and borrows its text.
//!
//! `serde_json::Value` rounds `0.10` and 20-digit ids unless a workspace-wide feature is on, and
//! that feature breaks the MCP SDK's types. Sources, arguments and answers all use this tree.

mod lenient;
mod read;
mod skim;
mod stored;
mod write;

use std::borrow::Cow;

use indexmap::IndexMap;

pub use read::{MAX_DEPTH, ParseError};
pub use skim::{Fate, Head, Sift, Wanted};

pub type Member<'a> = (Cow<'a, str>, Json<'a>);

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub enum Json<'a> {
    #[default]
    Null,
    Bool(bool),
    /// Always a valid JSON number.
    Number(Cow<'a, str>),
    String(Cow<'a, str>),
    Array(Vec<Json<'a>>),
    /// In written order, with distinct keys.
    Object(Vec<Member<'a>>),
}

/// Past this many keys, too many would share a mark in `repeats_key`.
const FEW_KEYS: usize = 128;

/// Only a key whose length and end letters were seen before is compared with the others.
fn repeats_key(members: &[Member<'_>]) -> bool {
    if members.len() > FEW_KEYS {
        let mut seen = std::collections::HashSet::with_capacity(members.len());
        return !members.iter().all(|(key, _)| seen.insert(key));
    }
    let mut marks = [0_u64; 8];
    members.iter().enumerate().any(|(at, (key, _))| {
        let letter = |byte: Option<&u8>| byte.map_or(0, |byte| usize::from(*byte));
        let mark =
            key.len() * 67 + letter(key.as_bytes().first()) * 29 + letter(key.as_bytes().last());
        let bit = 1 << (mark % 64);
        let is_seen = marks
            .get_mut(mark / 64 % 8)
            .is_none_or(|word| std::mem::replace(word, *word | bit) & bit != 0);
        is_seen && members.iter().take(at).any(|(earlier, _)| earlier == key)
    })
}

impl<'a> Json<'a> {
    /// An object in which the last of any repeated key wins.
    pub fn object(members: Vec<Member<'a>>) -> Self {
        if !repeats_key(&members) {
            return Self::Object(members);
        }
        Self::Object(
            members
                .into_iter()
                .collect::<IndexMap<_, _>>()
                .into_iter()
                .collect(),
        )
    }

    pub fn string(text: impl Into<Cow<'a, str>>) -> Self {
        Self::String(text.into())
    }

    pub fn count(number: u64) -> Self {
        Self::Number(number.to_string().into())
    }

    /// The number that `text` spells in JSON's syntax, with nothing around it.
    pub fn number(text: &str) -> Option<Json<'static>> {
        match Json::parse(text) {
            Ok(Json::Number(digits)) if digits.len() == text.len() => {
                Some(Json::Number(text.to_owned().into()))
            }
            _ => None,
        }
    }

    pub fn get(&self, key: &str) -> Option<&Json<'a>> {
        self.members()
            .iter()
            .find(|(name, _)| name == key)
            .map(|(_, value)| value)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Json<'a>> {
        let Self::Object(members) = self else {
            return None;
        };
        members
            .iter_mut()
            .find(|(name, _)| name == key)
            .map(|(_, value)| value)
    }

    pub fn remove(&mut self, key: &str) -> Option<Json<'a>> {
        let Self::Object(members) = self else {
            return None;
        };
        let at = members.iter().position(|(name, _)| name == key)?;
        Some(members.remove(at).1)
    }

    /// Sets a member of an object; does nothing to any other value.
    pub fn set(&mut self, key: impl Into<Cow<'a, str>>, value: Json<'a>) {
        let key = key.into();
        if let Some(slot) = self.get_mut(&key) {
            *slot = value;
        } else if let Self::Object(members) = self {
            members.push((key, value));
        }
    }

    /// An object's members; empty for any other value.
    pub fn members(&self) -> &[Member<'a>] {
        if let Self::Object(members) = self {
            members
        } else {
            &[]
        }
    }

    /// An array's items; empty for any other value.
    pub fn items(&self) -> &[Json<'a>] {
        if let Self::Array(items) = self {
            items
        } else {
            &[]
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self {
            Some(text)
        } else {
            None
        }
    }

    /// A string, number or boolean as the text that would stand in a URL.
    pub fn scalar_text(&self) -> Option<&str> {
        match self {
            Self::String(text) | Self::Number(text) => Some(text),
            Self::Bool(true) => Some("true"),
            Self::Bool(false) => Some("false"),
            _ => None,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn is_object(&self) -> bool {
        matches!(self, Self::Object(_))
    }

    pub fn is_array(&self) -> bool {
        matches!(self, Self::Array(_))
    }

    /// A copy that outlives the text it was read from.
    pub fn to_static(&self) -> Json<'static> {
        match self {
            Self::Null => Json::Null,
            Self::Bool(value) => Json::Bool(*value),
            Self::Number(digits) => Json::Number(digits.to_string().into()),
            Self::String(text) => Json::String(text.to_string().into()),
            Self::Array(items) => Json::Array(items.iter().map(Self::to_static).collect()),
            Self::Object(members) => Json::Object(
                members
                    .iter()
                    .map(|(key, value)| (key.to_string().into(), value.to_static()))
                    .collect(),
            ),
        }
    }
}
