//! The part that a field plays in its record, going by its name.

use crate::names;
use crate::tree::{Kind, OWN_TEXT, Tree};

/// A token with a field of this name is a currency.
pub(super) const COIN: &str = "symbol";

/// Every JSON Web Key has a field of this name.
pub(super) const KEY_TYPE: &str = "kty";

/// In a home's automation, this field names the thing whose `state` the record gives.
pub(super) const ENTITY: &str = "entity_id";

/// The fields that list a table's columns.
const TABLE_HEADS: [&str; 8] = [
    "columns",
    "cols",
    "headers",
    "header",
    "fields",
    "columnHeaders",
    "columnNames",
    "column_names",
];

/// Besides any name that ends in `value`, the fields that hold the value of a pair.
const VALUES: [&str; 4] = ["val", "v", "default", OWN_TEXT];

/// These hold the value of a pair too, but far more often prose.
const CONTENTS: [&str; 3] = ["content", "contents", "text"];

/// The only labels that count for one of the `CONTENTS`.
pub(super) const CONTENT_LABELS: [&str; 2] = ["name", "key"];

/// The fields in which a stored secret keeps its entries.
const SECRET_DATA: [&str; 4] = ["data", "stringData", "string_data", "binaryData"];

/// Whether the field can decide that another beside it goes, unless that one `heeds_any_neighbour`.
pub fn sways_neighbours(name: &str) -> bool {
    [COIN, KEY_TYPE, ENTITY].contains(&name)
        || is_one_of(&TABLE_HEADS, name)
        || is_one_of(&CONTENT_LABELS, name)
}

/// Whether a field of any name can decide that this one goes, or one that it tells of.
pub fn heeds_any_neighbour(name: &str) -> bool {
    matches!(
        Role::of(name),
        Role::Value | Role::Data | Role::Items | Role::Telling
    )
}

pub(super) fn is_one_of(table: &[&str], name: &str) -> bool {
    table.iter().any(|own| own.eq_ignore_ascii_case(name))
}

/// A record with several pairs numbers them: `headerName1`, `headerValue1`.
pub(super) fn unnumbered(name: &str) -> &str {
    name.trim_end_matches(|letter: char| letter.is_ascii_digit())
}

/// The part that a field can play in its record.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    None,
    Value,
    Content,
    Data,
    Items,
    TableHead,
    /// The field shows what kind of record this is, and so which of the others are secrets.
    Telling,
}

impl Role {
    pub fn of(name: &str) -> Self {
        if names::ends_with(unnumbered(name), "value")
            || names::ends_with(name, "values")
            || is_one_of(&VALUES, name)
        {
            Self::Value
        } else if is_one_of(&CONTENTS, name) {
            Self::Content
        } else if is_one_of(&SECRET_DATA, name) {
            Self::Data
        } else if name == "items" {
            Self::Items
        } else if is_one_of(&TABLE_HEADS, name) {
            Self::TableHead
        } else if name == KEY_TYPE || name == ENTITY {
            Self::Telling
        } else {
            Self::None
        }
    }

    /// Whether the neighbours have a say about this value in this role.
    pub fn listens_with<'t, T: Tree<'t>>(self, value: &T) -> bool {
        let is_one_word = || {
            value
                .text()
                .is_some_and(|text| !text.contains(char::is_whitespace))
        };
        match self {
            Self::Value => true,
            Self::Content => is_one_word(),
            Self::Data => value.kind() == Kind::Record || is_one_word(),
            Self::Items => value.kind() == Kind::List,
            Self::None | Self::TableHead | Self::Telling => false,
        }
    }
}
