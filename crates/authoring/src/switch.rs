//! Sets the reach of all of an app's actions in one step.

use footbridge_app::{App, LeftOut, Level, MAX_LISTED, Reach, Settings};
use serde::Deserialize;

use crate::draft;

/// Which actions are on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Switch {
    /// As in a new import: the rules' picks are listed, and the other ordinary actions searchable.
    Everyday,
    /// The rules' picks alone.
    Picked,
    /// Those that are listed now, whoever picked them.
    Listed,
    All,
    Reads,
    None,
}

/// An action that cannot be called stays off.
pub fn switch(app: &mut App, switch: Switch) {
    match switch {
        Switch::Everyday => draft::reset_reach(app),
        Switch::Picked => {
            draft::reset_reach(app);
            keep_only_listed(app);
        }
        Switch::Listed => keep_only_listed(app),
        Switch::All => {
            draft::raise_levels_of_off(app);
            switch_on_only(app, |_| true);
        }
        Switch::Reads => {
            draft::raise_levels_of_off(app);
            switch_on_only(app, |settings| settings.level == Level::Read);
        }
        Switch::None => switch_on_only(app, |_| false),
    }
}

fn keep_only_listed(app: &mut App) {
    for action in &mut app.actions {
        if action.settings.reach() == Reach::Searchable {
            action.settings.leave_out(LeftOut::not_picked());
        }
    }
}

/// A few actions are all listed. Of many, those that were listed stay so, or else the rules' picks.
fn switch_on_only(app: &mut App, is_wanted: impl Fn(&Settings) -> bool) {
    let is_wanted = |settings: &Settings| is_wanted(settings) && settings.can_be_called();
    let all_settings = app.actions.iter().map(|action| &action.settings);
    let are_few = all_settings.filter(|one| is_wanted(one)).count() <= MAX_LISTED;

    app.clear_overfull_list();
    for action in &mut app.actions {
        let settings = &mut action.settings;
        if !is_wanted(settings) {
            settings.set_reach(Reach::Off);
        } else if are_few {
            settings.set_reach(Reach::Listed);
        } else if !settings.is_on() {
            settings.set_reach(Reach::Searchable);
        }
    }
    if !are_few && app.count_listed() == 0 {
        draft::list_picks(app);
    }
}
