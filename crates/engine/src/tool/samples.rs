//! A default, an example or a choice, as it stands in a description.

use footbridge_api::Json;

/// Gives `None` for an empty value, which shows nothing.
pub(super) fn sample(value: &Json<'_>) -> Option<String> {
    let text = bare(value);
    (!text.is_empty() && text != "[]").then_some(text)
}

pub(super) fn bare(value: &Json<'_>) -> String {
    value.scalar_text().map_or_else(
        || value.to_text(),
        |text| text.split_whitespace().collect::<Vec<_>>().join(" "),
    )
}
