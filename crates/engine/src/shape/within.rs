//! Fits values that are part of a larger result: what a script returned, and the answers of a
//! batch.

use footbridge_api::Json;
use footbridge_check as check;

use super::result::ROOM;
use super::{brief, fit};
use crate::fields;

/// Cuts what a script returned to fit a result. Gives a sentence that says so, if it had to.
pub fn fit_returned(value: &mut Json<'_>) -> Option<String> {
    let size = fit::size(value);
    let cut = fit::trim(value, ROOM);
    (!cut.is_empty()).then(|| {
        format!(
            "The script returned {size} characters, so these are cut short: {:.300}. Return less.",
            check::listed(cut)
        )
    })
}

/// Leaves an answer that is over `room` its main fields, and cuts those if need be. Gives whether
/// anything was left out.
pub fn fit_answer(answer: &mut Json<'_>, room: usize) -> bool {
    if fit::size(answer) <= room {
        return false;
    }
    let context = brief::Context {
        needed: &[],
        path: "",
    };
    if answer.is_object()
        && let Some(main) = brief::main_fields(&[answer], &context)
    {
        fields::keep(answer, &main);
    }
    fit::trim(answer, room);
    true
}
