//! Which actions of an existing app a first draft would leave off.

use footbridge_app::App;
use rustc_hash::FxHashSet;

use super::survey::Survey;
use super::{left_out, levels};

/// The names of the actions that are on although the rules leave them off. An action that was added
/// by hand is not among them.
pub(crate) fn usually_off(app: &App) -> FxHashSet<&str> {
    let survey = Survey::of(app);
    let names = survey.judge_each(app, |action, subject| {
        let is_unusual = action.settings.is_on()
            && !action.operation.by_hand
            && left_out::of(subject, levels::of(subject), survey.prefix).is_some();
        is_unusual.then_some(action.settings.name.as_str())
    });
    names.into_iter().flatten().collect()
}
