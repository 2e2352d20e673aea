//! The members of a collection's objects, any of which may be missing.

use footbridge_api::Json;

use crate::observed::Field;

pub(super) fn text<'j>(holder: &'j Json<'j>, key: &str) -> &'j str {
    holder
        .get(key)
        .and_then(Json::scalar_text)
        .unwrap_or_default()
}

pub(super) fn list<'j>(holder: &'j Json<'j>, key: &str) -> &'j [Json<'j>] {
    holder.get(key).map(Json::items).unwrap_or_default()
}

pub(super) fn description<'j>(holder: &'j Json<'j>) -> &'j str {
    holder
        .get("description")
        .map_or("", |written| {
            written.as_str().unwrap_or_else(|| text(written, "content"))
        })
        .trim()
}

pub(super) fn is_enabled(row: &Json<'_>) -> bool {
    text(row, "disabled") != "true" && text(row, "enabled") != "false"
}

pub(super) fn describe(field: Option<&mut Field>, row: &Json<'_>) {
    if let Some(field) = field {
        let required = description(row).strip_prefix("(Required)");
        field.required |= required.is_some() && is_enabled(row);
        required
            .unwrap_or(description(row))
            .trim()
            .clone_into(&mut field.description);
    }
}
