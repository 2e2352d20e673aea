//! What is wrong with a value, in words from which a model can correct itself in one step.

use std::fmt::Write;

use footbridge_api::{Json, Types};

/// More names than this would bury the message.
pub const MAX_LISTED: usize = 60;
/// Characters of a value that are enough to recognise it.
const MAX_QUOTED: usize = 60;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Step {
    Field(String),
    Item(usize),
}

impl Step {
    /// A path as an agent would write it, such as `items[0].price`.
    pub fn joined(path: &[Self]) -> String {
        let mut name = String::new();
        for step in path {
            let _ = match step {
                Self::Field(field) if name.is_empty() => write!(name, "{field:.80}"),
                Self::Field(field) => write!(name, ".{field:.80}"),
                Self::Item(at) => write!(name, "[{at}]"),
            };
        }
        name
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Fault {
    /// The value is laid out rightly, and breaks some rule.
    #[default]
    Rule,
    Missing,
    /// The value is of another type, fits none of its forms, or is under an unknown name.
    Shape,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Problem {
    pub fault: Fault,
    pub path: Vec<Step>,
    /// Follows the value's name: "must be at least 1".
    pub message: String,
    /// Set when the value has another type than these.
    pub wanted: Option<Types>,
    /// The schema allows the value, but it looks like a misspelling.
    pub is_guess: bool,
}

impl Problem {
    pub fn about(name: &str, message: impl Into<String>) -> Self {
        Self {
            path: vec![Step::Field(name.to_owned())],
            message: message.into(),
            ..Self::default()
        }
    }

    pub fn missing(name: &str) -> Self {
        Self {
            fault: Fault::Missing,
            ..Self::about(name, "is required")
        }
    }

    /// The argument that the problem is in.
    pub fn argument(&self) -> Option<&str> {
        if let Some(Step::Field(name)) = self.path.first() {
            Some(name)
        } else {
            None
        }
    }

    pub fn sentence(&self) -> String {
        self.sentence_below(0)
    }

    /// Leaves out the first steps of the path, which the reader has already been given.
    pub fn sentence_below(&self, depth: usize) -> String {
        let name = Step::joined(self.path.get(depth..).unwrap_or_default());
        let subject = match name.as_str() {
            "" if depth == 0 => "the input",
            "" => "it",
            name => name,
        };
        format!("{subject} {}", self.message)
    }
}

/// A value as JSON, cut if it is long.
pub fn quoted(value: &Json<'_>) -> String {
    let text = opening(value, &mut MAX_QUOTED.clone()).to_text();
    if text.chars().nth(MAX_QUOTED).is_some() {
        format!("{text:.MAX_QUOTED$}…")
    } else {
        text
    }
}

/// A value whose JSON starts as that of `value` does, for more characters than `parts_left`.
fn opening<'v>(value: &'v Json<'_>, parts_left: &mut usize) -> Json<'v> {
    let start_of = |text: &'v str| {
        text.char_indices()
            .nth(MAX_QUOTED)
            .map_or(text, |(at, _)| text.split_at(at).0)
    };
    let mut next = |part: &'v Json<'_>| {
        *parts_left = parts_left.checked_sub(1)?;
        Some(opening(part, parts_left))
    };
    match value {
        Json::String(text) => Json::string(start_of(text)),
        Json::Array(items) => Json::Array(items.iter().map_while(next).collect()),
        Json::Object(members) => Json::Object(
            members
                .iter()
                .map_while(|(name, member)| Some((start_of(name).into(), next(member)?)))
                .collect(),
        ),
        Json::Null | Json::Bool(_) | Json::Number(_) => value.clone(),
    }
}

pub fn listed<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    let mut names = names.into_iter();
    let shown: Vec<_> = names
        .by_ref()
        .take(MAX_LISTED)
        .map(|name| format!("{:.80}", name.as_ref()))
        .collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
