//! The owner's edits, whether or not agents would notice them.

use std::collections::BTreeSet;

use footbridge_app::{App, Reach, Settings};

use super::change::{Change, ChangeKind};
use super::comparison::Review;
use super::predecessors::predecessors;
use super::{action_settings, app_settings};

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
