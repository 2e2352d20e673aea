//! What can become of a value, and what a secret's name means for each kind of value.

use crate::fields::Trail;
use crate::tree::{Kind, Tree};
use crate::verdict::Verdict;
use crate::{names, telltales};

/// How much the surroundings say that a value is a secret.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Context {
    Ordinary,
    /// The endpoint or the list is about tokens or keys.
    AboutSecrets,
    /// Inside a field with a secret's name, where all but the labels is secret.
    InsideSecret,
    /// Inside the data of a stored secret, where even a user's name is a part of it.
    SecretData,
}

impl Context {
    pub fn of_endpoint(is_about_secrets: bool) -> Self {
        if is_about_secrets {
            Self::AboutSecrets
        } else {
            Self::Ordinary
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Fate {
    Removed,
    /// The value stays, and what is inside it is judged in this context.
    Kept(Context),
}

/// A value with the name that it goes by.
pub(super) struct Field<'f, T> {
    pub trail: Trail<'f>,
    pub verdict: Verdict,
    pub value: &'f T,
}

/// A flag, an empty value or a count under a secret's name gives nothing away.
pub(super) fn fate_of_secret<'t, T: Tree<'t>>(name: &str, value: &T) -> Fate {
    if is_list_of_namesakes(name, value) {
        return Fate::Kept(Context::AboutSecrets);
    }
    let holds_it = match value.kind() {
        Kind::Text => value.text() != Some(""),
        Kind::Number => names::can_be_digits(name),
        // A bare `tokens` with short members is a model's, not a person's.
        Kind::List if name.eq_ignore_ascii_case("tokens") => value
            .items()
            .iter()
            .any(|item| item.text().is_some_and(telltales::is_opaque)),
        Kind::List => value
            .items()
            .iter()
            .any(|item| matches!(item.kind(), Kind::Text | Kind::Number | Kind::List)),
        Kind::Nothing | Kind::Flag(_) | Kind::Record => false,
    };
    if holds_it {
        Fate::Removed
    } else {
        Fate::Kept(Context::InsideSecret)
    }
}

/// A sentence has `tokens` and a bakery has `cookies`: records in which nothing looks like a key.
fn is_list_of_namesakes<'t, T: Tree<'t>>(name: &str, value: &T) -> bool {
    let is_plain_record = |item: &T| {
        let mut texts = item
            .members()
            .iter()
            .filter_map(|(_, member)| member.text());
        item.kind() == Kind::Record && !texts.any(telltales::looks_random)
    };
    matches!(name, "tokens" | "cookies")
        && value.kind() == Kind::List
        && value.items().iter().all(is_plain_record)
}

pub(super) fn has_scalars<'t, T: Tree<'t>>(value: &T) -> bool {
    value.text().is_some_and(|text| !text.is_empty())
        || value.items().iter().any(|item| item.kind() == Kind::Text)
}
