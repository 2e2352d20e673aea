//! Values that only the other fields of their record show to be secrets.

use lazy_regex::regex_is_match;

use super::fate::{Context, Fate, Field, fate_of_secret};
use super::harmless;
use crate::fields::Trail;
use crate::redactor::Redactor;
use crate::roles::{CONTENT_LABELS, Role, is_one_of, unnumbered};
use crate::tree::{Kind, OWN_TEXT, Tree};
use crate::verdict::Verdict;
use crate::{names, telltales};

/// The ends of the names of fields that say what a pair's value is.
const LABEL_ENDS: [&str; 12] = [
    "name",
    "key",
    "label",
    "field",
    "variable",
    "header",
    "param",
    "parameter",
    "property",
    "attribute",
    "setting",
    "option",
];

/// Labels too short to be known by their end.
const SHORT_LABELS: [&str; 4] = ["k", "n", "id", "var"];

/// The ends of the names of fields that give a record's type.
const TYPE_ENDS: [&str; 4] = ["type", "kind", "class", "typename"];

/// A pair of one of these types holds a secret, whatever its name.
const SECRET_TYPES: [&str; 6] = [
    "securestring",
    "secret",
    "password",
    "secret_text",
    "concealed",
    "encrypted",
];

/// No record labels its value more often than this, and each label costs a look at the value.
const MAX_LABELS: usize = 8;

/// How surely a field's text is the name of the record's value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    /// The field could be anything, but its text is spelled like a variable.
    Possible,
    Label,
    ContentLabel,
}

struct Label {
    text: String,
    verdict: Verdict,
    standing: Standing,
}

/// What a record's fields say about its value.
#[derive(Default)]
pub(super) struct Neighbours {
    labels: Vec<Label>,
    /// A type or a flag calls the value a secret.
    is_declared_secret: bool,
    /// A flag says that the value is stored encrypted.
    is_encrypted: bool,
    /// The encrypted value's name is that of a quantity or a choice.
    is_setting: bool,
    /// The name of the record's type or class speaks of a secret.
    has_secret_type: bool,
    /// A field such as `keyName` says that the record is a key.
    is_key: bool,
    /// The record is a stored secret, with its entries under `data`.
    is_stored_secret: bool,
    /// The record's `items` are stored secrets.
    is_list_of_secrets: bool,
}

impl Neighbours {
    fn note_flag(&mut self, name: &str) {
        if !names::declares_secret(name) {
            return;
        }
        if harmless::is_storage_flag(name) {
            self.is_encrypted = true;
        } else {
            self.is_declared_secret = true;
        }
    }

    /// Whether the record's type or flags are enough to remove this value.
    fn declare_secret<'t, T: Tree<'t>>(&self, value: &T) -> bool {
        let is_harmless = |text| harmless::is_harmless(text, self.is_setting);
        self.is_declared_secret || (self.is_encrypted && !value.text().is_some_and(is_harmless))
    }
}

impl Redactor<'_> {
    pub(super) fn neighbours<'m, 't, T: Tree<'t> + 'm>(
        &mut self,
        members: impl Iterator<Item = (&'m str, &'m T)>,
        context: Context,
    ) -> Neighbours {
        let mut found = Neighbours::default();
        let mut own_name = None;
        for (name, member) in members {
            if member.kind() == Kind::Flag(true) {
                found.note_flag(name);
            } else if name == "metadata" {
                found.is_stored_secret |= is_of_stored_secret(member, context);
            }
            let Some(text) = member
                .spelling()
                .filter(|text| text.len() <= names::MAX_LENGTH)
            else {
                continue;
            };
            if name.eq_ignore_ascii_case("type") || name.eq_ignore_ascii_case("kind") {
                found.is_declared_secret |= is_one_of(&SECRET_TYPES, text);
                found.is_stored_secret |= is_stored_secret_type(text);
                found.is_list_of_secrets |= text == "SecretList";
            }
            if is_one_of(&CONTENT_LABELS, name) {
                own_name = Some(text);
            }
            let may_matter = names::has_hint(text) || self.hidden.has_name(text);
            if may_matter {
                found.has_secret_type |= names_type(name) && names::is_secret_type(text);
            }
            found.is_key |= name == "keyName" || name == "key_name";
            if may_matter && found.labels.len() < MAX_LABELS {
                let verdict = self.verdict(text);
                if let Some(standing) = standing(name, text).filter(|_| verdict.is_suspect()) {
                    found.labels.push(Label {
                        text: text.to_owned(),
                        verdict,
                        standing,
                    });
                }
            }
        }
        found.is_setting = found.is_encrypted && own_name.is_some_and(harmless::names_setting);
        found
    }

    /// `None` where the neighbours have nothing to say about the field.
    pub(super) fn fate_beside<'t, T: Tree<'t>>(
        &self,
        field: &Field<'_, T>,
        neighbours: &Neighbours,
    ) -> Option<Fate> {
        let role = field.verdict.role;
        let is_own_text = field.trail.name == OWN_TEXT;
        if !role.listens_with(field.value)
            || (is_own_text && field.value.text().is_some_and(is_caption))
        {
            return None;
        }
        if role == Role::Items {
            return neighbours
                .is_list_of_secrets
                .then_some(Fate::Kept(Context::AboutSecrets));
        }
        if role == Role::Data && neighbours.is_stored_secret {
            let has_entries = field.value.kind() == Kind::Record;
            return Some(if has_entries {
                Fate::Kept(Context::SecretData)
            } else {
                Fate::Removed
            });
        }
        if role == Role::Value && neighbours.declare_secret(field.value) {
            return Some(fate_of_secret("value", field.value));
        }
        if role == Role::Value && !is_own_text && is_secret_by_type(field, neighbours) {
            return Some(fate_of_secret("value", field.value));
        }
        let least = match role {
            Role::Value if is_own_text => Standing::Label,
            Role::Value => Standing::Possible,
            _ => Standing::ContentLabel,
        };
        let mut labels = neighbours
            .labels
            .iter()
            .filter(|label| label.standing >= least);
        labels.find_map(|label| {
            let trail = Trail {
                name: &label.text,
                parent: field.trail.parent,
            };
            self.fate_under_label(&Field {
                trail,
                verdict: label.verdict,
                value: field.value,
            })
        })
    }

    /// The fate of a value whose name is another value. `None` where that name says nothing.
    pub(super) fn fate_under_label<'t, T: Tree<'t>>(&self, field: &Field<'_, T>) -> Option<Fate> {
        if self.is_shown(&field.trail) {
            None
        } else if self.is_hidden(&field.trail) {
            Some(Fate::Removed)
        } else if field.verdict.is_secret(&field.trail, field.value, true) {
            Some(fate_of_secret(field.trail.name, field.value))
        } else {
            None
        }
    }
}

fn names_type(name: &str) -> bool {
    TYPE_ENDS.iter().any(|end| names::ends_with(name, end))
}

/// A record's type is in one of its fields, or is the name of the element or list that holds it.
fn is_secret_by_type<'t, T: Tree<'t>>(field: &Field<'_, T>, neighbours: &Neighbours) -> bool {
    // A number in such a record is as often a limit or a count.
    if field.value.kind() == Kind::Number {
        return false;
    }
    let holder = field.trail.parent.map_or("", |parent| parent.name);
    let is_key = neighbours.is_key || holder.eq_ignore_ascii_case("keys");
    // Where the holder has a secret's own name, the context has judged the value.
    neighbours.has_secret_type
        || (is_key && field.value.text().is_some_and(telltales::is_key_material))
        || (names::is_secret_type(holder) && !names::is_secret(holder))
}

fn standing(name: &str, text: &str) -> Option<Standing> {
    let is_one_word = !text.contains(char::is_whitespace);
    if is_one_word && is_one_of(&CONTENT_LABELS, name) {
        Some(Standing::ContentLabel)
    } else if LABEL_ENDS
        .iter()
        .any(|end| names::ends_with(unnumbered(name), end))
        || is_one_of(&SHORT_LABELS, name)
    {
        Some(Standing::Label)
    } else if is_one_word && Role::of(name) == Role::None && names::is_compound(text) {
        Some(Standing::Possible)
    } else {
        None
    }
}

/// The wording of a form or a translation, as in `<string name="password">Your password</string>`.
fn is_caption(text: &str) -> bool {
    regex_is_match!(r"^[A-Z][a-z]+(?: [A-Za-z]+)*[:?.]?$", text) && names::is_secret(text)
}

/// The items of a list of Kubernetes Secrets have no `kind`, and are known by their `type`.
fn is_stored_secret_type(text: &str) -> bool {
    regex_is_match!(
        r"(?x) ^(?:(?i-u:secret)|Opaque|
        (?:bootstrap\.)?kubernetes\.io/.+|helm\.sh/release.+)$",
        text
    )
}

/// Where secrets are the subject, a record with the metadata of a stored object is one of them.
fn is_of_stored_secret<'t, T: Tree<'t>>(metadata: &T, context: Context) -> bool {
    const MARKS: [&str; 3] = ["name", "namespace", "created_time"];
    context != Context::Ordinary
        && metadata
            .members()
            .iter()
            .any(|(name, _)| MARKS.contains(&&**name))
}
