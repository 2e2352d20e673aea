//! The owner's edits, whether or not agents would notice them.

use std::collections::BTreeSet;

use footbridge_app::{App, Reach, Settings};

use super::change::{Change, ChangeKind};
use super::comparison::Review;
use super::predecessors::predecessors;
use super::{action_settings, app_settings};
use crate::draft;

/// Every difference in the owner's settings from `old` to `app`, in actions that are off too.
pub fn edits_since(app: &App, old: &App) -> Vec<Change> {
    let mut review = Review::default();
    let positions = predecessors(app, old);
    for (action, position) in app.actions.iter().zip(&positions) {
        review.turn_to_action(&action.settings.name);
        let Some(before) = position.and_then(|position| old.actions.get(position)) else {
            let endpoint = action.operation.endpoint();
            review.add(ChangeKind::NewAction, format!("it is added, as {endpoint}"));
            continue;
        };
        compare_switch(&mut review, &before.settings, &action.settings);
        action_settings::compare(&mut review, &before.settings, &action.settings);
        action_settings::compare_previews(&mut review, (old, before), (app, action));
    }
    let kept: BTreeSet<_> = positions.into_iter().flatten().collect();
    for (position, action) in old.actions.iter().enumerate() {
        if !kept.contains(&position) {
            review.turn_to_action(&action.settings.name);
            review.add(ChangeKind::ActionRemoved, "it is removed");
        }
    }
    app_settings::compare(&mut review, &old.settings, &app.settings);
    review.finish()
}

fn compare_switch(review: &mut Review, old: &Settings, new: &Settings) {
    match (old.reach(), new.reach()) {
        (Reach::Off, Reach::Listed) => review.add(ChangeKind::NewAction, "it is switched on"),
        (Reach::Off, Reach::Searchable) => {
            review.add(ChangeKind::NewAction, "it is switched on, as searchable");
        }
        (Reach::Listed | Reach::Searchable, Reach::Off) => {
            review.add(ChangeKind::ActionRemoved, "it is switched off");
        }
        _ => {}
    }
}

/// The owner's edits to `app` that `replacement` lacks.
pub fn edits_lost_in(app: &App, replacement: &App) -> Vec<Change> {
    let mut unedited = draft(app.documented());
    unedited.settings = app.settings.clone();
    let mut edits = edits_since(app, &unedited);

    // An edit is lost where going from the replacement to this app would make it again.
    let to_redo = edits_since(app, replacement);
    let missing: BTreeSet<_> = to_redo
        .iter()
        .map(|change| (&change.action, change.kind))
        .collect();
    let gone = actions_gone_from(app, replacement);
    edits.retain(|edit| {
        let is_gone = edit
            .action
            .as_deref()
            .is_some_and(|name| gone.contains(name));
        is_gone || missing.contains(&(&edit.action, edit.kind))
    });
    edits
}

/// The names of the actions whose endpoints `replacement` does not have.
fn actions_gone_from<'a>(app: &'a App, replacement: &App) -> BTreeSet<&'a str> {
    let operations = replacement.actions.iter().map(|action| &action.operation);
    let mut names = BTreeSet::new();
    for (action, counterpart) in app.actions.iter().zip(app.counterparts(operations)) {
        if counterpart.is_none() {
            names.insert(action.settings.name.as_str());
        }
    }
    names
}
