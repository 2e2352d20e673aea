//! Recognises a change that would write the mark over the secret that it stands for.

use footbridge_api::Json;

use crate::edits::MARK;

pub fn has_mark(value: &Json<'_>) -> bool {
    value.as_str().is_some_and(|text| text.contains(MARK))
        || value.items().iter().any(has_mark)
        || value.members().iter().any(|(_, member)| has_mark(member))
}
