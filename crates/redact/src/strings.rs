//! Searches the strings of a JSON answer, each of which may be a text in any syntax.

use std::borrow::Cow;

use footbridge_api::Json;
use lazy_regex::regex_is_match;

use crate::edits::MARK;
use crate::fields::Trail;
use crate::redactor::Redactor;
use crate::rules::Context;
use crate::{encoded, syntax, telltales};

/// One walk over a value.
struct Search<'s, 'r> {
    redactor: &'s mut Redactor<'r>,
    /// Whether the text of the whole value has an echo, or the start of a telltale form.
    has_telltale: bool,
    /// Whether any string may be in a syntax. If none is, only base64 can hold a secret.
    has_sign: bool,
    has_changed: bool,
}

impl Redactor<'_> {
    /// Takes out what is inside strings, and says whether the value changed. `written` is the value
    /// as JSON, and `path` is where it stands in the answer.
    pub fn redact_by_pattern(&mut self, value: &mut Json<'_>, path: &str, written: &str) -> bool {
        let has_telltale = self.has_echo(written) || telltales::may_be_in(written);
        let mut search = Search {
            redactor: self,
            has_telltale,
            has_sign: has_telltale || syntax::may_be_in_strings_of(written),
            has_changed: false,
        };
        if Trail::along(path, None, |trail| search.keeps(value, trail)) {
            return search.has_changed;
        }
        *value = Json::string(MARK);
        self.has_marked = true;
        true
    }
}

impl Search<'_, '_> {
    fn keeps(&mut self, value: &mut Json<'_>, trail: Option<&Trail<'_>>) -> bool {
        let is_kept = match value {
            Json::Null | Json::Bool(_) => true,
            Json::Number(digits) => !(self.has_telltale && self.redactor.has_echo(digits)),
            Json::String(text) => self.keeps_string(text, trail),
            Json::Array(items) => {
                items.retain_mut(|item| self.keeps(item, trail));
                true
            }
            Json::Object(members) => {
                members.retain_mut(|(name, member)| {
                    let needs_look =
                        self.has_telltale || (self.has_sign && matches!(name, Cow::Owned(_)));
                    if needs_look && (self.redactor.has_echo(name) || telltales::has_any(name)) {
                        self.has_changed = true;
                        return false;
                    }
                    let is_kept = self.keeps(
                        member,
                        Some(&Trail {
                            name,
                            parent: trail,
                        }),
                    );
                    if !is_kept {
                        self.redactor.note_removed(name);
                    }
                    is_kept
                });
                true
            }
        };
        self.has_changed |= !is_kept;
        is_kept
    }

    fn may_name_secret(&self, text: &str) -> bool {
        syntax::may_be_in(text) && self.redactor.may_name_secret(text, Context::Ordinary)
    }

    fn keeps_string(&mut self, text: &mut Cow<'_, str>, trail: Option<&Trail<'_>>) -> bool {
        // A string that had escapes reads differently from the text that was searched.
        let had_escapes = matches!(text, Cow::Owned(_));
        let needs_search = self.has_telltale
            || (self.has_sign && (had_escapes || self.may_name_secret(text)))
            || (text.len() >= encoded::SHORTEST_RUN && encoded::runs(text).next().is_some());
        if !needs_search {
            return true;
        }
        let Some(redacted) = self.redactor.redact_field(text, trail) else {
            return true;
        };
        if redacted.strip_suffix(MARK).is_some_and(is_scheme) {
            return false;
        }
        *text = redacted.into();
        self.redactor.has_marked = true;
        self.has_changed = true;
        true
    }
}

/// Nothing, or the one word before a credential in a header.
fn is_scheme(before: &str) -> bool {
    regex_is_match!(r"^(?i-u:bearer |basic |token )?$", before)
}
