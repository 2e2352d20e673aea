//! Gives the actions of an existing app the reach that a first draft would give them.

use footbridge_app::inputs::SharedBodies;
use footbridge_app::{Action, App, LeftOut, Level, Reach};
use footbridge_search::route::Route;
use rayon::prelude::*;

use super::subject::Subject;
use super::{left_out, levels, pick};

/// An action that was added by hand is on, and one that the docs have dropped stays off.
pub(crate) fn reset_reach(app: &mut App) {
    let bodies = SharedBodies::default();
    let routes: Vec<Route> = app
        .actions
        .par_iter()
        .map(|action| Route::read(&action.operation, &app.schemas))
        .collect();
    let judged: Vec<_> = app
        .actions
        .par_iter()
        .zip(&routes)
        .map(|(action, route)| judge(app, action, route, &bodies))
        .collect();
    for (action, judged) in app.actions.iter_mut().zip(judged) {
        let settings = &mut action.settings;
        settings.set_level(judged.level, &action.operation, &app.schemas);
        match judged.left_out {
            Some(why) => settings.leave_out(why),
            None => settings.set_reach(Reach::Searchable),
        }
    }
    pick::pick(app, &routes, &bodies);
}

/// Lists those of the rules' picks that are on, and changes nothing else.
pub(crate) fn list_picks(app: &mut App) {
    let before: Vec<_> = app.actions.iter().map(|one| one.settings.clone()).collect();
    reset_reach(app);
    for (action, before) in app.actions.iter_mut().zip(before) {
        let is_pick = action.settings.reach() == Reach::Listed;
        action.settings = before;
        if is_pick && action.settings.is_on() {
            action.settings.set_reach(Reach::Listed);
        }
    }
}

struct Judged {
    level: Level,
    left_out: Option<LeftOut>,
}

fn judge(app: &App, action: &Action, route: &Route, bodies: &SharedBodies) -> Judged {
    let settings = &action.settings;
    let subject = Subject {
        operation: &action.operation,
        route,
        inputs: &bodies.inputs(&action.operation, &app.schemas),
        graph: &app.schemas,
    };
    let usual_level = levels::of(&subject);
    let left_out = if settings.left_out == Some(LeftOut::gone_from_docs()) {
        Some(LeftOut::gone_from_docs())
    } else if action.operation.by_hand && settings.can_be_called() {
        None
    } else {
        left_out::of(&subject, usual_level)
    };
    // An action that was off may have its level from rules that were less careful than today's.
    let is_new_to_agents = !settings.is_on() && left_out.is_none();
    let level = if is_new_to_agents && app.may_raise(action, usual_level) {
        usual_level
    } else {
        settings.level
    };
    Judged { level, left_out }
}
