//! Gives the actions of an existing app the reach that a first draft would give them.

use footbridge_app::{Action, App, LeftOut, Reach, Settings};

use super::left_out::Prefix;
use super::subject::Subject;
use super::survey::Survey;
use super::{left_out, levels, pick};

/// An action that was added by hand is on, and one that the docs have dropped stays off.
pub(crate) fn reset_reach(app: &mut App) {
    let survey = Survey::of(app);
    let judged = survey.judge_each(app, |action, subject| {
        judge(app, action, subject, survey.prefix)
    });
    for (action, settings) in app.actions.iter_mut().zip(judged) {
        action.settings = settings;
    }
    pick::pick(app, &survey.routes, &survey.bodies);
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
    let levels = Survey::of(app).judge_each(app, |action, subject| {
        if action.settings.is_on() {
            return None;
        }
        let level = levels::of(subject);
        app.may_raise(action, level).then_some(level)
    });
    for (action, level) in app.actions.iter_mut().zip(levels) {
        if let Some(level) = level {
            let settings = &mut action.settings;
            settings.set_level(level, &action.operation, &app.schemas);
        }
    }
}

/// The action's settings, with the reach that the rules give it before any is picked.
fn judge(app: &App, action: &Action, subject: &Subject<'_>, prefix: Prefix) -> Settings {
    let mut settings = action.settings.clone();
    let usual_level = levels::of(subject);
    let left_out = if settings.left_out == Some(LeftOut::gone_from_docs()) {
        Some(LeftOut::gone_from_docs())
    } else if action.operation.by_hand && settings.can_be_called() {
        None
    } else {
        left_out::of(subject, usual_level, prefix)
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
        left_out::drop_secret_inputs(subject, &mut settings);
    }
    settings
}
