//! The owner's word against the docs', on what an input takes and whether it is required.

use footbridge_api::Place;
use footbridge_app::Action;

use super::role::Slot;

/// This follows the choice of roles, so that it frees nothing that is pinned or withheld.
pub(super) fn apply(slots: &mut [Slot], action: &Action) {
    if action.settings.inputs.is_empty() {
        return;
    }
    for slot in slots.iter_mut().filter(|slot| slot.argument().is_some()) {
        let Some(settings) = action.settings.inputs.get(&slot.input.key()) else {
            continue;
        };
        slot.takes_any_value = settings.any_value;
        if settings.optional && slot.input.place != Place::Path {
            slot.is_made_optional = true;
            slot.input.required = false;
            slot.fallback = None;
        }
    }
}
