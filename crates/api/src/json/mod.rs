//! A JSON tree that keeps numbers exactly as written and borrows its text.
//!
//! `serde_json::Value` rounds `0.10` and 20-digit ids unless a workspace-wide feature is on, and that
//! feature breaks the MCP SDK's types. Sources, arguments and answers all use this tree.

mod read;
mod stored;
mod write;

use std::borrow::Cow;

use indexmap::IndexMap;

pub use read::{MAX_DEPTH, ParseError};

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

/// Up to this many keys, comparing every pair is quicker than hashing.
const FEW_KEYS: usize = 24;

impl<'a> Json<'a> {
    /// An object in which the last of any repeated key wins.
    pub fn object(members: Vec<Member<'a>>) -> Self {
        let is_same = |one: &str, other: &str| {
            one.len() == other.len() && one.bytes().last() == other.bytes().last() && one == other
        };
        let repeats_key = |(at, (key, _)): (usize, &Member<'_>)| {
            members.iter().take(at).any(|(earlier, _)| is_same(earlier, key))
        };
        if members.len() <= FEW_KEYS && !members.iter().enumerate().any(repeats_key) {
            return Self::Object(members);
        }
        Self::Object(members.into_iter().collect::<IndexMap<_, _>>().into_iter().collect())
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
        self.members().iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Json<'a>> {
        let Self::Object(members) = self else { return None };
        members.iter_mut().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    pub fn remove(&mut self, key: &str) -> Option<Json<'a>> {
        let Self::Object(members) = self else { return None };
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
        if let Self::Object(members) = self { members } else { &[] }
    }

    /// An array's items; empty for any other value.
    pub fn items(&self) -> &[Json<'a>] {
        if let Self::Array(items) = self { items } else { &[] }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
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
                members.iter().map(|(key, value)| (key.to_string().into(), value.to_static())).collect(),
            ),
        }
    }
}
