//! The fields that identify each item of a large list, and that other actions need.

use footbridge_api::Json;
use indexmap::IndexSet;

use crate::words::{self, is_in};

/// How many items are read to learn the list's fields.
pub(super) const SAMPLE: usize = 25;

// Field names, without case or separators.
const IDS: &str = "id uuid guid gid sid uid key number index slug code sha ts identifier sku ref";
const NAMES: &str = "name title fullname displayname friendlyname subject label login username email summary \
    headline firstname lastname path filename symbol tagname";
const STATES: &str = "state status type kind private archived done completed closed merged draft active enabled \
    priority severity amount total price currency quantity from to";
const TIMES: &str = "created createdat createdon datecreated createddate createdtime creationtimestamp date \
    timestamp time updatedat updated start end startsat starttime duedate due";
/// What an item with no name is about.
const TEXTS: &str = "body text content message comment description snippet note value";
const PEOPLE: &str = "user author owner creator sender artists authors";

pub(super) fn field_names(value: &Json<'_>) -> IndexSet<String> {
    let records = if value.is_array() { value.items() } else { std::slice::from_ref(value) };
    records.iter().take(SAMPLE).flat_map(Json::members).map(|(name, _)| name.to_string()).collect()
}

/// Dotted paths to keep, or none where the items have nothing to be known by. `needed` holds the
/// inputs that the app's actions require.
pub(super) fn main_fields(items: &[&Json<'_>], needed: &[String], levels: usize) -> Vec<String> {
    let mut fields = indexmap::IndexMap::<&str, Vec<&Json<'_>>>::new();
    for (name, value) in items.iter().take(SAMPLE).flat_map(|item| item.members()) {
        let values = if value.items().iter().any(Json::is_object) {
            value.items()
        } else {
            std::slice::from_ref(value)
        };
        fields.entry(name).or_default().extend(values.iter().filter(|value| !value.is_null()));
    }
    let is_scalar = |values: &[&Json<'_>]| values.iter().all(|value| value.scalar_text().is_some());
    let has = |table| {
        fields.iter().any(|(name, values)| {
            !values.is_empty() && is_scalar(values) && is_in(table, &words::squash(name))
        })
    };
    let (has_name, has_id) = (has(NAMES), has(IDS));
    let mut kept = Vec::new();
    let mut is_known = has_name || has_id;
    for (name, values) in &fields {
        let short = words::squash(name);
        let is_needed = needed.contains(&short) || needed.contains(&format!("{short}id"));
        if is_scalar(values) {
            let is_long = values.iter().filter_map(|value| value.as_str()).any(|text| text.len() > 120);
            let last = words::split(name).pop().unwrap_or_default();
            let stands_in = !values.is_empty()
                && ((!has_id && is_in("id url uri", &last)) || (!has_name && is_in("name title", &last)));
            is_known |= stands_in;
            let is_main = [IDS, NAMES, STATES, TIMES].iter().any(|table| is_in(table, &short)) || stands_in;
            // With no name to go by, any short value may be what tells the items apart.
            let tells_apart =
                !has_name && !values.is_empty() && !is_long && !has(TEXTS) && !is_in("url href link", &last);
            if is_main
                || tells_apart
                || (is_in(TEXTS, &short) && !has_name)
                || (is_needed && !is_long && !is_in(TEXTS, &short))
            {
                kept.push((*name).to_owned());
            }
        } else if levels > 0 && (is_needed || is_in(PEOPLE, &short) || is_in(STATES, &short)) {
            let names =
                field_names(&Json::Array(values.iter().take(3).map(|value| (*value).clone()).collect()));
            let known_by =
                ["login", "username", "name", "display_name", "displayName", "email", "amount", "value"];
            let best = known_by.into_iter().find(|known| names.contains(*known));
            let id = names
                .contains("id")
                .then_some("id")
                .filter(|_| best.is_none() || needed.contains(&format!("{short}id")));
            kept.extend(best.into_iter().chain(id).map(|inner| format!("{name}.{inner}")));
        } else if levels > 0 && !has_name {
            // The record itself is one level down, as in `attributes`, `metadata` or `node`.
            let inner = main_fields(values, needed, levels - 1);
            is_known |= !inner.is_empty();
            kept.extend(inner.into_iter().map(|inner| format!("{name}.{inner}")));
        }
    }
    if is_known { kept } else { Vec::new() }
}
