//! Takes out of an answer the fields that are hidden, or whose name or place says that they are secrets.

use footbridge_api::Json;

use lazy_regex::regex_is_match;

use super::{MARK, Remover, is_opaque, names};
use crate::fields::Trail;

/// How much the surroundings say that a value is a secret.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Context {
    Ordinary,
    /// The endpoint is about tokens or keys.
    AboutSecrets,
    /// Inside a field with a secret's name.
    InsideSecret,
}

const TABLE_HEADS: [&str; 4] = ["columns", "cols", "headers", "fields"];
const COIN: &str = "symbol";

/// Whether the field can decide that another beside it stays or goes, unless that one `heeds_any_neighbour`.
pub(crate) fn sways_neighbours(name: &str) -> bool {
    name == COIN || TABLE_HEADS.contains(&name)
}

pub(crate) fn heeds_any_neighbour(name: &str) -> bool {
    ends_with(name, "value")
}

/// What a name alone says of its field.
#[derive(Clone, Copy)]
pub(super) struct Verdict {
    is_secret: bool,
    /// Nothing but its surroundings can make it go.
    is_plain: bool,
}

impl Remover<'_> {
    /// Half of the work: what is given to an agent must go through `by_look` too.
    pub fn by_name(&mut self, value: &mut Json<'_>, is_about_secrets: bool) {
        let context = if is_about_secrets { Context::AboutSecrets } else { Context::Ordinary };
        let is_bare_secret = is_about_secrets && value.as_str().is_some_and(is_opaque);
        if is_bare_secret || !self.value(value, None, context) {
            *value = Json::string(MARK);
            self.has_marked = true;
        }
    }

    fn verdict(&mut self, name: &str) -> Verdict {
        if let Some(known) = self.verdicts.get(name) {
            return *known;
        }
        let is_secret = names::is_secret(name);
        let is_plain =
            !is_secret && !self.hidden.may_have(name) && !SUSPECT_ENDS.iter().any(|end| ends_with(name, end));
        *self.verdicts.entry(name.to_owned()).or_insert(Verdict { is_secret, is_plain })
    }

    /// Gives whether to keep the value.
    fn value(&mut self, value: &mut Json<'_>, trail: Option<&Trail<'_>>, context: Context) -> bool {
        match value {
            Json::Null | Json::Bool(_) | Json::Number(_) | Json::String(_) => true,
            Json::Array(items) => {
                // A header or setting as a pair: `["Authorization", "Bearer ..."]`.
                if let [Json::String(name), Json::String(value)] = items.as_slice()
                    && self.is_secret_label(name)
                    && value.contains(|letter: char| letter == ' ' || letter.is_ascii_digit())
                {
                    self.note_removed(name);
                    return false;
                }
                items.retain_mut(|item| self.value(item, trail, context));
                true
            }
            Json::Object(_) => {
                self.object(value, trail, context);
                true
            }
        }
    }

    fn object(&mut self, object: &mut Json<'_>, parent: Option<&Trail<'_>>, context: Context) {
        self.remove_columns(object);
        // A token with a symbol is a currency.
        let is_coin = context != Context::Ordinary && object.get(COIN).is_some();
        let context = if is_coin { Context::Ordinary } else { context };
        let is_secret_pair = object.members().len() <= 12 && self.is_secret_pair(object);
        let Json::Object(members) = object else { return };
        members.retain_mut(|(name, member)| {
            let trail = Trail { name, parent };
            let verdict = self.verdict(name);
            if verdict.is_plain && context == Context::Ordinary {
                return !(member.is_object() || member.is_array())
                    || self.value(member, Some(&trail), context)
                    || self.note_removed(name);
            }
            let is_shown = !self.shown.is_empty() && self.shown.has(&trail);
            let is_named = !is_shown && verdict.is_secret && !is_namesake(&trail, member);
            let is_secret = is_named || (!is_shown && is_secret_here(name, member, context, is_secret_pair));
            let inner = match context {
                _ if is_secret => Context::InsideSecret,
                Context::InsideSecret if is_shown || names::is_label(name) => Context::Ordinary,
                context => context,
            };
            let is_hidden =
                (!is_shown && self.hidden.has(&trail)) || (is_secret && holds_the_secret(name, member));
            (!is_hidden && self.value(member, Some(&trail), inner)) || self.note_removed(name)
        });
    }

    fn is_secret_label(&mut self, label: &str) -> bool {
        label.len() <= 80
            && !self.shown.has_name(label)
            && (self.verdict(label).is_secret || label.eq_ignore_ascii_case("authorization"))
    }

    /// Settings, variables and headers come as `{"name": "DB_PASSWORD", "value": "..."}`.
    fn is_secret_pair(&mut self, object: &Json<'_>) -> bool {
        object.members().iter().any(|(name, _)| heeds_any_neighbour(name))
            && object.members().iter().any(|(name, member)| match member {
                Json::String(label) if ends_with(name, "name") || ends_with(name, "key") => {
                    self.is_secret_label(label)
                }
                Json::String(kind) if name.eq_ignore_ascii_case("type") => {
                    crate::words::is_in("securestring secret password secret_text", &kind.to_lowercase())
                }
                Json::Bool(true) => {
                    crate::words::any_in("secret sensitive masked", &crate::words::split(name))
                }
                _ => false,
            })
    }

    /// A table as `{"columns": ["user", "password"], "rows": [[..]]}` loses its hidden columns.
    fn remove_columns(&mut self, table: &mut Json<'_>) {
        let Json::Object(members) = table else { return };
        let is_head = |(name, member): &footbridge_api::json::Member<'_>| {
            member.is_array() && TABLE_HEADS.contains(&&**name)
        };
        let Some(head) = members.iter().position(is_head) else { return };
        let names: Vec<_> = members
            .get(head)
            .into_iter()
            .flat_map(|(_, head)| head.items())
            .map(|column| column.get("name").unwrap_or(column).as_str().unwrap_or_default().to_owned())
            .collect();
        let are_rows = |member: &Json<'_>| {
            member.items().first().is_some_and(|row| row.is_array() && row.items().len() == names.len())
        };
        let is_hidden: Vec<_> = names.iter().map(|name| self.is_hidden_name(name)).collect();
        if !is_hidden.contains(&true) || !members.iter().any(|(_, member)| are_rows(member)) {
            return;
        }
        let thin = |row: &mut Json<'_>| {
            let mut hidden = is_hidden.iter();
            if let Json::Array(cells) = row {
                cells.retain(|_| hidden.next() != Some(&true));
            }
        };
        for (at, (_, member)) in members.iter_mut().enumerate() {
            match (are_rows(member), member) {
                (_, member) if at == head => thin(member),
                (true, Json::Array(rows)) => rows.iter_mut().for_each(thin),
                _ => {}
            }
        }
        for (name, _) in names.iter().zip(&is_hidden).filter(|(_, is_hidden)| **is_hidden) {
            self.note_removed(name);
        }
    }
}

fn ends_with(name: &str, end: &str) -> bool {
    name.as_bytes()
        .get(name.len().wrapping_sub(end.len())..)
        .is_some_and(|own| own.eq_ignore_ascii_case(end.as_bytes()))
}

/// The only names that `is_secret_here` can hold for in ordinary surroundings.
const SUSPECT_ENDS: [&str; 3] = ["value", "key", "authorization"];

fn is_secret_here(name: &str, member: &Json<'_>, context: Context, is_secret_pair: bool) -> bool {
    let is_opaque = || member.as_str().is_some_and(is_opaque);
    (is_secret_pair && heeds_any_neighbour(name))
        || (ends_with(name, "key")
            && member.as_str().is_some_and(|text| text.len() >= 44 && text.ends_with('=') && is_opaque())
            && regex_is_match!(r"^(?i-u)(primary|secondary)", name))
        || match context {
            Context::InsideSecret => member.as_str().is_some() && !names::is_label(name),
            Context::AboutSecrets if name == "key" || name == "code" => is_opaque(),
            Context::AboutSecrets => names::is_bare_value(name) && member.as_str().is_some(),
            // A payment's authorization is an id with a prefix, or a short code.
            Context::Ordinary if ends_with(name, "authorization") => member.as_str().is_some_and(|text| {
                text.contains(' ') || (is_opaque() && !regex_is_match!(r"^[a-z]{2,8}_[A-Za-z0-9]+$", text))
            }),
            Context::Ordinary => false,
        }
}

/// The `pin` of an address is India's postal code, and a person's `credentials` can be their degrees.
fn is_namesake(Trail { name, parent }: &Trail<'_>, member: &Json<'_>) -> bool {
    let text = member.scalar_text().unwrap_or_default();
    if name.eq_ignore_ascii_case("pin") {
        regex_is_match!(r"^[1-9][0-9]{2} ?[0-9]{3}$", text)
            && parent.is_some_and(|parent| regex_is_match!(r"(?i-u)address(es)?$", parent.name))
    } else {
        regex_is_match!(r"^(?i-u)credentials?$", name) && names::are_degrees(text)
    }
}

/// A flag, an empty value or a count under a secret's name gives nothing away.
fn holds_the_secret(name: &str, member: &Json<'_>) -> bool {
    match member {
        Json::String(text) => !text.is_empty(),
        Json::Number(_) => names::can_be_digits(name),
        // A bare `tokens` with short members is a model's, not a person's.
        Json::Array(items) if name.eq_ignore_ascii_case("tokens") => {
            items.iter().any(|item| item.as_str().is_some_and(is_opaque))
        }
        Json::Array(items) => items.iter().any(|item| item.scalar_text().is_some() || item.is_array()),
        Json::Null | Json::Bool(_) | Json::Object(_) => false,
    }
}
