//! Records whose kind shows which of their fields are secrets, though those names are ordinary.
//!
//! Names such as `state` and `d` are too common to cost a look at their neighbours each time. So
//! these rules start from the rare field that tells the kind.

use crate::names;
use crate::roles::{ENTITY, KEY_TYPE};
use crate::tree::Tree;

/// The private members of a JSON Web Key, for every type of key.
const PRIVATE_PARTS: [&str; 9] = ["d", "p", "q", "dp", "dq", "qi", "oth", "k", "priv"];

/// What an entity reports when it is a switch, or has no value.
const EMPTY_STATES: [&str; 5] = ["", "on", "off", "unknown", "unavailable"];

/// The names of the fields that a record's kind makes secret.
pub(super) fn secret_fields<'m, 't: 'm, T: Tree<'t> + 'm>(
    members: impl Iterator<Item = (&'m str, &'m T)>,
) -> &'static [&'static str] {
    let mut is_secret_entity = false;
    let mut has_state = false;
    for (name, value) in members {
        let text = value.text().unwrap_or_default();
        match name {
            KEY_TYPE => return &PRIVATE_PARTS,
            ENTITY => is_secret_entity |= text.len() <= names::MAX_LENGTH && names::is_secret(text),
            "attributes" => is_secret_entity |= is_typed_unseen(value),
            "state" => has_state = !EMPTY_STATES.contains(&text),
            _ => {}
        }
    }
    if is_secret_entity && has_state {
        &["state"]
    } else {
        &[]
    }
}

/// Whether an entity's attributes say that its text is entered as a password.
fn is_typed_unseen<'t, T: Tree<'t>>(attributes: &T) -> bool {
    let mut members = attributes.members().iter();
    members.any(|(name, value)| name == "mode" && value.text() == Some("password"))
}
