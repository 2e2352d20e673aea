//! Takes out of an answer what looks like a secret, and echoes of the credential.

use std::borrow::Cow;

use footbridge_api::Json;

use super::{MARK, Remover, is_opaque, names, text};
use crate::fields::Trail;

/// One walk over a value.
struct Looking<'l, 'r> {
    remover: &'l mut Remover<'r>,
    /// Whether the value's text as a whole gave reason to look inside each string.
    is_suspect: bool,
    has_changed: bool,
}

impl Remover<'_> {
    /// `written` is the value as JSON, and `path` is where it stands in the answer. Gives whether the value changed.
    pub fn by_look(&mut self, value: &mut Json<'_>, path: &str, written: &str) -> bool {
        let is_suspect = self.is_suspect(written);
        if !is_suspect && memchr::memchr(b'\\', written.as_bytes()).is_none() {
            return false;
        }
        let mut looking = Looking { remover: self, is_suspect, has_changed: false };
        if Trail::along(path, None, |trail| looking.value(value, trail)) {
            return looking.has_changed;
        }
        (*value, self.has_marked) = (Json::string(MARK), true);
        true
    }

    /// For an answer that is not JSON. `media_type` is what the API calls it, with no parameters.
    pub fn document(&mut self, written: &str, media_type: &str, is_about_secrets: bool) -> String {
        if is_about_secrets && is_opaque(written.trim()) {
            self.has_marked = true;
            return MARK.into();
        }
        let delimiter = match media_type {
            "text/csv" => Some(b','),
            "text/tab-separated-values" => Some(b'\t'),
            _ => None,
        };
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

    fn is_suspect(&self, written: &str) -> bool {
        self.has_echo(written) || text::may_hold_secret(written)
    }
}

impl Looking<'_, '_> {
    /// Gives whether to keep the value.
    fn value(&mut self, value: &mut Json<'_>, trail: Option<&Trail<'_>>) -> bool {
        let is_kept = match value {
            Json::Null | Json::Bool(_) => true,
            Json::Number(digits) => !(self.is_suspect && self.remover.has_echo(digits)),
            Json::String(written) => self.string(written, trail),
            Json::Array(items) => {
                items.retain_mut(|item| self.value(item, trail));
                true
            }
            Json::Object(members) => {
                members.retain_mut(|(name, member)| {
                    let is_echo =
                        (self.is_suspect || matches!(name, Cow::Owned(_))) && self.remover.has_echo(name);
                    self.has_changed |= is_echo;
                    !is_echo
                        && (self.value(member, Some(&Trail { name, parent: trail }))
                            || self.remover.note_removed(name))
                });
                true
            }
        };
        self.has_changed |= !is_kept;
        is_kept
    }

    fn string(&mut self, written: &mut Cow<'_, str>, trail: Option<&Trail<'_>>) -> bool {
        let remover = &mut *self.remover;
        // A string that had escapes reads differently from the text that was searched.
        let had_escapes = matches!(written, Cow::Owned(_));
        let holds_json = had_escapes && (written.contains("\":") || written.contains("\" :"));
        if !holds_json && (!(self.is_suspect || had_escapes) || !remover.is_suspect(written)) {
            return true;
        }
        let is_exempt = trail.is_some_and(|trail| remover.shown.has(trail) || names::is_cursor(trail.name));
        if is_exempt && !remover.has_echo(written) {
            return true;
        }
        let had_marked = remover.has_marked;
        let Some(scrubbed) = remover.text(written) else { return true };
        if scrubbed.rsplit_once(MARK).is_some_and(|(before, after)| after.is_empty() && is_scheme(before)) {
            remover.has_marked = had_marked;
            return false;
        }
        (*written, self.has_changed) = (scrubbed.into(), true);
        true
    }
}

/// Nothing, or the one word before a credential in a header.
fn is_scheme(before: &str) -> bool {
    before.is_empty()
        || before
            .strip_suffix(' ')
            .is_some_and(|word| crate::words::is_in("bearer basic token", &word.to_ascii_lowercase()))
}
