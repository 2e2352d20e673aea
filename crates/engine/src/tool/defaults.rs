//! Defaults that an agent would not assume, which no shortening may drop.
//!
//! An agent takes a flag that it leaves out to be off. If `dry_run` is on unless it is given, a
//! call that a person approved does nothing.

use footbridge_api::{Combined, Json};
use footbridge_app::Level;

use super::samples;
use crate::compiled::CompiledAction;
use crate::slot::Slot;

/// Characters of a default that are enough to recognise it.
const SHORT_DEFAULT: usize = 60;

/// `true` anywhere, and any value for an input of a change.
pub(super) fn unassumed<'g>(schema: &Combined<'g>, is_change: bool) -> Option<&'g Json<'static>> {
    let default = schema.default()?;
    let is_telling = match default {
        Json::Bool(true) => true,
        Json::Null => false,
        Json::Object(members) if members.is_empty() => false,
        _ => is_change && samples::sample(default).is_some(),
    };
    is_telling.then_some(default)
}

pub(super) fn in_short(default: &Json<'_>) -> String {
    let text = samples::bare(default);
    if text.chars().count() > SHORT_DEFAULT {
        format!("{text:.SHORT_DEFAULT$}…")
    } else {
        text
    }
}

/// The word alone proves nothing, as in "Use the default branch".
pub(super) fn is_told(prose: &str, default: &Json<'_>) -> bool {
    let prose = prose.to_lowercase();
    let value = in_short(default).to_lowercase();
    prose.contains("default") && prose.contains(value.trim_end_matches('…'))
}

impl CompiledAction {
    pub(super) fn is_change(&self) -> bool {
        self.level() != Level::Read
    }

    /// Footbridge's own default for the input, or else the API's if an agent would not assume it.
    pub(super) fn unassumed_default(&self, slot: &Slot) -> Option<&Json<'static>> {
        let ours = self.action().settings.order.get(&slot.input.key());
        ours.or_else(|| unassumed(&self.accepted_by(slot), self.is_change()))
    }
}
