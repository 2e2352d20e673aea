//! Shows as text the content that an answer, or its docs, mark as base64.

use footbridge_api::{Combined, Json};
use footbridge_app::paging::answer_schema;
use footbridge_redact::Redactor;
use indexmap::IndexSet;

use crate::compiled::CompiledAction;
use crate::encoded::marks::{self, Decoded, Marked};
use crate::paging;

/// How the docs describe a value. It is looked up only for a field that is named like content.
type Described<'d, 'g> = &'d dyn Fn() -> Option<Combined<'g>>;

struct Decoder<'d, 'r> {
    redactor: &'d mut Redactor<'r>,
    decoded: IndexSet<String>,
}

impl CompiledAction {
    /// Gives the names of the fields that now hold text. Hidden fields must be gone already.
    pub(super) fn decode_content(
        &self,
        answer: &mut Json<'_>,
        redactor: &mut Redactor<'_>,
    ) -> IndexSet<String> {
        // A long list takes another way, and a field must not change its form with the length.
        if paging::find_list(answer).is_some() && Marked::in_record(answer).is_none() {
            return IndexSet::new();
        }
        let mut decoder = Decoder {
            redactor,
            decoded: IndexSet::new(),
        };
        let described = || answer_schema(&self.action().operation, &self.app.schemas);
        decoder.decode_within(answer, &described);
        decoder.decoded
    }
}

impl Decoder<'_, '_> {
    fn decode_within(&mut self, value: &mut Json<'_>, described: Described<'_, '_>) {
        if let Some(marked) = Marked::in_record(value)
            && let Some(written) = value.get(&marked.content).and_then(Json::as_str)
            && let Some(text) = self.text_of(&marked.content, written)
        {
            marked.replace_by_text(value, text);
            return;
        }
        match value {
            Json::Array(items) => {
                for item in items {
                    self.decode_within(item, &|| Some(described()?.items()));
                }
            }
            Json::Object(members) => {
                for (name, member) in members {
                    self.decode_within(member, &|| described()?.property(name));
                    self.decode_documented(name, member, described);
                }
            }
            _ => {}
        }
    }

    fn decode_documented(&mut self, name: &str, field: &mut Json<'_>, record: Described<'_, '_>) {
        if let Some(written) = field.as_str()
            && marks::may_be_base64(written)
            && marks::names_content(name)
            && record().is_some_and(|record| marks::documented(&record, name).is_some())
            && let Some(text) = self.text_of(name, written)
        {
            *field = Json::string(text);
        }
    }

    /// Secrets go while the text is still in base64, so that it is judged as a file and not as a
    /// field's value.
    fn text_of(&mut self, name: &str, written: &str) -> Option<String> {
        let redacted = self.redactor.redact_text(written);
        let Decoded::Text(text) = marks::decode(redacted.as_deref().unwrap_or(written)) else {
            return None;
        };
        self.decoded.insert(name.to_owned());
        Some(text)
    }
}
