//! Takes secrets, hidden fields and echoes of the credential out of an answer.

use std::borrow::Cow;

use footbridge_api::Json;
use indexmap::IndexSet;
use lazy_regex::regex_is_match;
use rustc_hash::FxHashMap;

use super::{MARK, names, text};
use crate::Credential;
use crate::fields::{FieldSet, Trail};

/// How much the surroundings say that a value is a secret.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Context {
    Ordinary,
    /// The endpoint is about tokens or keys.
    AboutSecrets,
    /// Inside a field with a secret's name.
    InsideSecret,
}

pub(crate) struct Remover<'r> {
    hidden: &'r FieldSet,
    shown: &'r FieldSet,
    credential: Option<&'r Credential>,
    /// Whether the answer's text as a whole gave reason to look inside each string.
    is_suspect: bool,
    verdicts: FxHashMap<String, bool>,
    /// The names of the fields that were removed.
    pub removed: IndexSet<String>,
    /// Whether [`MARK`] was put into any text.
    pub has_marked: bool,
}

/// For logs: the value without anything that looks like a secret.
pub fn without_secrets(value: &mut Json<'_>, credential: Option<&Credential>) {
    let nothing = FieldSet::default();
    let text = value.to_text();
    Remover::new(&nothing, &nothing, credential).json(value, &text, false);
}

impl<'r> Remover<'r> {
    pub fn new(hidden: &'r FieldSet, shown: &'r FieldSet, credential: Option<&'r Credential>) -> Self {
        let (verdicts, removed) = Default::default();
        Self { hidden, shown, credential, is_suspect: true, verdicts, removed, has_marked: false }
    }

    /// `written` is the text that `value` was read from.
    pub fn json(&mut self, value: &mut Json<'_>, written: &str, is_about_secrets: bool) {
        self.is_suspect = self.is_suspect(written);
        let context = if is_about_secrets { Context::AboutSecrets } else { Context::Ordinary };
        let is_bare_secret = is_about_secrets && value.as_str().is_some_and(is_opaque);
        if is_bare_secret || !self.value(value, None, context) {
            *value = Json::string(MARK);
            self.has_marked = true;
        }
    }

    /// For an answer that is not JSON. `delimiter` is set for a table.
    pub fn document(&mut self, written: &str, delimiter: Option<u8>, is_about_secrets: bool) -> String {
        if is_about_secrets && is_opaque(written.trim()) {
            self.has_marked = true;
            return MARK.into();
        }
        let table = delimiter
            .and_then(|delimiter| text::scrub_table(written, delimiter, &|name| self.is_hidden_name(name)));
        if table.is_some() {
            self.removed.insert("some columns".into());
        }
        let written = table.as_deref().unwrap_or(written);
        self.text(written).unwrap_or_else(|| written.to_owned())
    }

    /// The text without its secrets, if it had any.
    pub fn text(&mut self, written: &str) -> Option<String> {
        let without_echoes =
            self.credential.map_or(Cow::Borrowed(written), |credential| credential.scrub(written));
        let scrubbed = text::scrub(&without_echoes, &|name| self.is_hidden_name(name));
        let changed = (scrubbed != written).then(|| scrubbed.into_owned());
        self.has_marked |= changed.is_some();
        changed
    }

    fn is_hidden_name(&self, name: &str) -> bool {
        self.hidden.has_name(name) || (names::is_secret(name) && !self.shown.has_name(name))
    }

    fn is_suspect(&self, written: &str) -> bool {
        self.has_echo(written) || text::may_hold_secret(written)
    }

    fn has_echo(&self, written: &str) -> bool {
        self.credential.is_some_and(|credential| credential.is_in(written.as_bytes()))
    }

    fn is_secret(&mut self, name: &str) -> bool {
        if let Some(known) = self.verdicts.get(name) {
            return *known;
        }
        *self.verdicts.entry(name.to_owned()).or_insert(names::is_secret(name))
    }

    /// Gives whether to keep the value.
    fn value(&mut self, value: &mut Json<'_>, trail: Option<&Trail<'_>>, context: Context) -> bool {
        match value {
            Json::Null | Json::Bool(_) => true,
            Json::Number(digits) => !(self.is_suspect && self.has_echo(digits)),
            Json::String(written) => self.string(written, trail),
            Json::Array(items) => {
                // A header or setting as a pair: `["Authorization", "Bearer ..."]`.
                if let [Json::String(name), Json::String(value)] = items.as_slice()
                    && self.is_secret_label(name)
                    && value.contains(|letter: char| letter == ' ' || letter.is_ascii_digit())
                {
                    self.removed.insert(format!("{name:.60}"));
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

    fn string(&mut self, written: &mut Cow<'_, str>, trail: Option<&Trail<'_>>) -> bool {
        // A string that had escapes reads differently from the text that was searched.
        let had_escapes = matches!(written, Cow::Owned(_));
        let holds_json = had_escapes && (written.contains("\":") || written.contains("\" :"));
        if !holds_json && (!(self.is_suspect || had_escapes) || !self.is_suspect(written)) {
            return true;
        }
        let is_exempt = trail.is_some_and(|trail| self.shown.has(trail) || names::is_cursor(trail.name));
        if is_exempt && !self.has_echo(written) {
            return true;
        }
        let had_marked = self.has_marked;
        match self.text(written) {
            Some(scrubbed)
                if scrubbed
                    .rsplit_once(MARK)
                    .is_some_and(|(before, after)| after.is_empty() && is_scheme(before)) =>
            {
                self.has_marked = had_marked;
                return false;
            }
            Some(scrubbed) => *written = scrubbed.into(),
            None => {}
        }
        true
    }

    fn object(&mut self, object: &mut Json<'_>, parent: Option<&Trail<'_>>, context: Context) {
        self.remove_columns(object);
        // A token with a symbol is a currency.
        let is_coin = context != Context::Ordinary && object.get("symbol").is_some();
        let context = if is_coin { Context::Ordinary } else { context };
        let is_secret_pair = object.members().len() <= 12 && self.is_secret_pair(object);
        let Json::Object(members) = object else { return };
        members.retain_mut(|(name, member)| {
            let trail = Trail { name, parent };
            if (self.is_suspect || matches!(name, Cow::Owned(_))) && self.has_echo(name) {
                return false;
            }
            let is_shown = !self.shown.is_empty() && self.shown.has(&trail);
            let is_named = !is_shown && self.is_secret(name);
            let is_secret = is_named || (!is_shown && is_secret_here(name, member, context, is_secret_pair));
            let inner = match context {
                _ if is_secret => Context::InsideSecret,
                Context::InsideSecret if is_shown || names::is_label(name) => Context::Ordinary,
                context => context,
            };
            let is_hidden =
                (!is_shown && self.hidden.has(&trail)) || (is_secret && holds_the_secret(name, member));
            let is_kept = !is_hidden && self.value(member, Some(&trail), inner);
            if !is_kept && self.removed.len() < 20 && !self.removed.contains(&**name) {
                self.removed.insert(format!("{name:.60}"));
            }
            is_kept
        });
    }

    fn is_secret_label(&mut self, label: &str) -> bool {
        label.len() <= 80
            && !self.shown.has_name(label)
            && (self.is_secret(label) || label.eq_ignore_ascii_case("authorization"))
    }

    /// Settings, variables and headers come as `{"name": "DB_PASSWORD", "value": "..."}`.
    fn is_secret_pair(&mut self, object: &Json<'_>) -> bool {
        object.members().iter().any(|(name, _)| ends_with(name, "value"))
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
            member.is_array() && matches!(&**name, "columns" | "cols" | "headers" | "fields")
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
        self.removed.extend(
            names
                .iter()
                .zip(&is_hidden)
                .filter(|(_, is_hidden)| **is_hidden)
                .map(|(name, _)| format!("{name:.60}")),
        );
    }
}

fn ends_with(name: &str, end: &str) -> bool {
    name.as_bytes()
        .get(name.len().wrapping_sub(end.len())..)
        .is_some_and(|own| own.eq_ignore_ascii_case(end.as_bytes()))
}

fn is_secret_here(name: &str, member: &Json<'_>, context: Context, is_secret_pair: bool) -> bool {
    let is_opaque = || member.as_str().is_some_and(is_opaque);
    (is_secret_pair && ends_with(name, "value"))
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

/// One long word, as a key is. A public key has spaces in it.
fn is_opaque(text: &str) -> bool {
    text.len() >= 16 && !text.contains(char::is_whitespace) && !text.starts_with(['<', '{'])
}

/// Nothing, or the one word before a credential in a header.
fn is_scheme(before: &str) -> bool {
    before.is_empty()
        || before
            .strip_suffix(' ')
            .is_some_and(|word| crate::words::is_in("bearer basic token", &word.to_ascii_lowercase()))
}
