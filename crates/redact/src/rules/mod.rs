//! The rules that go by a value's name or place. They are the same for every syntax.

mod lists;
mod neighbours;
mod verdict;

use footbridge_api::Json;

pub use neighbours::{heeds_any_neighbour, sways_neighbours};
pub(super) use verdict::Verdict;

use self::neighbours::{COIN, Neighbours, Role};
use super::syntax::OWN_TEXT;
use super::tree::{Kind, Tree};
use super::{MARK, Redactor, names, telltales};
use crate::fields::Trail;

/// How much the surroundings say that a value is a secret.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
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
enum Fate {
    Removed,
    /// The value stays, and what is inside it is judged in this context.
    Kept(Context),
}

/// A value with the name that it goes by.
struct Field<'f, T> {
    trail: Trail<'f>,
    verdict: Verdict,
    value: &'f T,
}

impl Redactor<'_> {
    /// Half of the work: what is given to an agent must go through `redact_by_pattern` too.
    pub fn redact_by_name(&mut self, value: &mut Json<'_>, is_about_secrets: bool) {
        if is_about_secrets && value.as_str().is_some_and(telltales::is_opaque) {
            *value = Json::string(MARK);
            self.has_marked = true;
        }
        self.apply_rules(value, None, Context::of_endpoint(is_about_secrets));
    }

    pub(super) fn apply_rules<'t, T: Tree<'t>>(
        &mut self,
        value: &mut T,
        trail: Option<&Trail<'_>>,
        context: Context,
    ) {
        match value.kind() {
            Kind::Record => self.redact_record(value, trail, context),
            Kind::List => self.redact_list(value, trail, context),
            _ => {}
        }
    }

    fn redact_record<'t, T: Tree<'t>>(
        &mut self,
        record: &mut T,
        parent: Option<&Trail<'_>>,
        context: Context,
    ) {
        // A token with a symbol is a currency.
        let is_coin = matches!(context, Context::AboutSecrets | Context::InsideSecret)
            && record.members().iter().any(|(name, _)| name == COIN);
        let context = if is_coin { Context::Ordinary } else { context };
        let mut neighbours = None;
        let mut has_seen_head = false;
        let mut unwanted = Vec::new();
        for position in 0..record.members().len() {
            let Some((name, value)) = record.members().get(position) else {
                break;
            };
            let verdict = self.verdict(name);
            let mut fate = Fate::Kept(context);
            if !verdict.is_plain || context != Context::Ordinary {
                if verdict.role.listens_with(value) && neighbours.is_none() {
                    let members = record
                        .members()
                        .iter()
                        .map(|(name, value)| (&**name, value));
                    neighbours = Some(self.neighbours(members, context));
                }
                let field = Field {
                    trail: Trail { name, parent },
                    verdict,
                    value,
                };
                fate = self.fate(&field, neighbours.as_ref(), context);
                if verdict.role == Role::TableHead && value.items().len() > 1 && !has_seen_head {
                    has_seen_head = true;
                    self.remove_columns(record, position, parent);
                }
            }
            let Some((name, value)) = record.members_mut().get_mut(position) else {
                break;
            };
            match fate {
                Fate::Removed => {
                    if T::REMOVES_NAMES {
                        self.note_removed(name);
                    }
                    unwanted.push(position);
                }
                Fate::Kept(inner) if matches!(value.kind(), Kind::List | Kind::Record) => {
                    let trail = Trail { name, parent };
                    self.apply_rules(
                        value,
                        if name.is_empty() {
                            parent
                        } else {
                            Some(&trail)
                        },
                        inner,
                    );
                }
                Fate::Kept(_) => {}
            }
        }
        if !unwanted.is_empty() {
            record.remove_members(&unwanted);
        }
    }

    fn fate<'t, T: Tree<'t>>(
        &self,
        field: &Field<'_, T>,
        neighbours: Option<&Neighbours>,
        context: Context,
    ) -> Fate {
        let name = field.trail.name;
        if self.is_shown(&field.trail) {
            let is_inside = matches!(context, Context::InsideSecret | Context::SecretData);
            return Fate::Kept(if is_inside {
                Context::Ordinary
            } else {
                context
            });
        }
        if self.is_hidden(&field.trail) {
            return Fate::Removed;
        }
        if let Some(fate) = neighbours.and_then(|neighbours| self.fate_beside(field, neighbours)) {
            return fate;
        }
        if field.verdict.is_secret(&field.trail, field.value, false) {
            return fate_of_secret(name, field.value);
        }
        let is_secret = match context {
            Context::Ordinary => false,
            Context::SecretData => has_scalars(field.value),
            Context::InsideSecret if names::is_label(name) => return Fate::Kept(Context::Ordinary),
            Context::InsideSecret if field.value.kind() == Kind::Number => {
                name == OWN_TEXT || names::is_bare_value(name)
            }
            Context::InsideSecret => has_scalars(field.value),
            Context::AboutSecrets if names::is_key_or_code(name) => {
                field.value.text().is_some_and(telltales::is_opaque)
            }
            Context::AboutSecrets => {
                names::is_bare_value(name)
                    && field.value.kind() != Kind::Number
                    && has_scalars(field.value)
            }
        };
        match field.value.kind() {
            _ if !is_secret => Fate::Kept(context),
            Kind::Record if context == Context::AboutSecrets => Fate::Kept(Context::InsideSecret),
            Kind::Record => Fate::Kept(context),
            _ => Fate::Removed,
        }
    }

    /// The owner's word on one field outweighs their word on all fields of that name.
    pub(super) fn is_shown(&self, trail: &Trail<'_>) -> bool {
        self.shown.has(trail) && !self.hidden.has_anchored(trail)
    }

    fn is_hidden(&self, trail: &Trail<'_>) -> bool {
        if self.ignores_anchors {
            self.hidden.has_anywhere(trail)
        } else {
            self.hidden.has(trail)
        }
    }

    fn mask<'t, T: Tree<'t>>(&mut self, value: &mut T) {
        value.mask();
        self.has_marked |= T::REMOVES_NAMES;
    }
}

/// A flag, an empty value or a count under a secret's name gives nothing away.
fn fate_of_secret<'t, T: Tree<'t>>(name: &str, value: &T) -> Fate {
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

fn has_scalars<'t, T: Tree<'t>>(value: &T) -> bool {
    value.text().is_some_and(|text| !text.is_empty())
        || value.items().iter().any(|item| item.kind() == Kind::Text)
}
