//! Which actions of an existing app a first draft would leave off.

use footbridge_app::App;
use footbridge_app::inputs::SharedBodies;
use footbridge_search::route::Route;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::left_out::{self, Prefix};
use super::levels;
use super::subject::Subject;

/// The names of the actions that are on although the rules leave them off. An action that was added
/// by hand is not among them.
pub(crate) fn usually_off(app: &App) -> FxHashSet<&str> {
    let bodies = SharedBodies::default();
    let routes: Vec<Route> = app
        .actions
        .par_iter()
        .map(|action| Route::read(&action.operation, &app.schemas))
        .collect();
    let prefix = Prefix::of(&routes);
    let actions = app.actions.par_iter().zip(&routes);
    actions
        .filter(|(action, _)| action.settings.is_on() && !action.operation.by_hand)
        .filter(|(action, route)| {
            let subject = Subject {
                operation: &action.operation,
                route,
                inputs: &bodies.inputs(&action.operation, &app.schemas),
                graph: &app.schemas,
            };
            left_out::of(&subject, levels::of(&subject), prefix).is_some()
        })
        .map(|(action, _)| action.settings.name.as_str())
        .collect()
}
