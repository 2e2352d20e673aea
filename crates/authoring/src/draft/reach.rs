//! Gives the actions of an existing app the reach that a first draft would give them.

use footbridge_app::inputs::SharedBodies;
use footbridge_app::{Action, App, LeftOut, Reach, Settings};
use footbridge_search::route::Route;
use rayon::prelude::*;

use super::left_out::Prefix;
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
    let prefix = Prefix::of(&routes);
    let judged: Vec<_> = app
        .actions
        .par_iter()
        .zip(&routes)
        .map(|(action, route)| judge(app, action, route, &bodies, prefix))
        .collect();
    for (action, settings) in app.actions.iter_mut().zip(judged) {
        action.settings = settings;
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

/// Gives the actions that are off at least the level that today's rules give them, so that none is
/// switched on at the level of less careful rules.
pub(crate) fn raise_levels_of_off(app: &mut App) {
    let bodies = SharedBodies::default();
    let raised = |action: &Action| {
        if action.settings.is_on() {
            return None;
        }
        let level = levels::of(&Subject {
            operation: &action.operation,
            route: &Route::read(&action.operation, &app.schemas),
            inputs: &bodies.inputs(&action.operation, &app.schemas),
            graph: &app.schemas,
        });
        app.may_raise(action, level).then_some(level)
    };
    let levels: Vec<_> = app.actions.par_iter().map(raised).collect();
    for (action, level) in app.actions.iter_mut().zip(levels) {
        if let Some(level) = level {
            let settings = &mut action.settings;
            settings.set_level(level, &action.operation, &app.schemas);
        }
    }
}

/// The action's settings, with the reach that the rules give it before any is picked.
fn judge(
    app: &App,
    action: &Action,
    route: &Route,
    bodies: &SharedBodies,
    prefix: Prefix,
) -> Settings {
    let mut settings = action.settings.clone();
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
        left_out::of(&subject, usual_level, prefix)
    };
    if let Some(why) = left_out {
        settings.leave_out(why);
        return settings;
    }
    let was_off = !settings.is_on();
    settings.set_reach(Reach::Searchable);
    // An action that was off may have its settings from rules that were less careful than today's.
    if was_off {
        if app.may_raise(action, usual_level) {
            settings.set_level(usual_level, &action.operation, &app.schemas);
        }
        left_out::drop_secret_inputs(&subject, &mut settings);
    }
    settings
}
