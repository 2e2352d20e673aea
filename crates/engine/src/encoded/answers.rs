//! Shows as text the content that an answer, or its docs, mark as base64.

use footbridge_api::{Combined, Json};
use footbridge_app::paging::answer_schema;
use indexmap::IndexSet;

use super::marks::{self, Decoded, ENCODING_FIELDS};
use crate::compiled::CompiledAction;

/// How the docs describe a value. It is looked up only for a field that is named like content.
type Described<'d, 'g> = &'d dyn Fn() -> Option<Combined<'g>>;

impl CompiledAction {
    /// Gives the names of the fields that now hold text. This must come before secrets are removed.
    pub(crate) fn decode_content(&self, answer: &mut Json<'_>) -> IndexSet<String> {
        let mut decoded = IndexSet::new();
        let described = || answer_schema(&self.action().operation, &self.app.schemas);
        decode_within(answer, &described, &mut decoded);
        decoded
    }
}

fn decode_within(value: &mut Json<'_>, described: Described<'_, '_>, found: &mut IndexSet<String>) {
    decode_fields(value, described, found);
    match value {
        Json::Array(items) => {
            for item in items {
                decode_within(item, &|| Some(described()?.items()), found);
            }
        }
        Json::Object(members) => {
            for (name, member) in members {
                decode_within(member, &|| described()?.property(name), found);
            }
        }
        _ => {}
    }
}

fn decode_fields(
    record: &mut Json<'_>,
    described: Described<'_, '_>,
    found: &mut IndexSet<String>,
) {
    let says_base64 = |name: &&str| {
        let encoding = record.get(name).and_then(Json::as_str);
        encoding.is_some_and(|encoding| encoding.eq_ignore_ascii_case("base64"))
    };
    let marker = ENCODING_FIELDS.into_iter().find(says_base64);
    let mut texts = Vec::new();
    for (name, member) in record.members() {
        let is_documented = || described().and_then(|docs| marks::documented(&docs, name));
        if let Some(written) = member.as_str().filter(|written| may_be_base64(written))
            && marks::names_content(name)
            && (marker.is_some() || is_documented().is_some())
            && let Decoded::Text(text) = marks::decode(written)
        {
            texts.push((name.to_string(), text));
        }
    }
    // The record must stay true, since an agent may send it back as it is.
    if let Some(marker) = marker.filter(|_| !texts.is_empty()) {
        record.set(marker, Json::string("text"));
    }
    for (name, text) in texts {
        record.set(name.clone(), Json::string(text));
        found.insert(name);
    }
}

/// A glance that spares prose, links and dates any further look.
fn may_be_base64(written: &str) -> bool {
    !written.is_empty() && !written.contains([' ', '.', ':'])
}
