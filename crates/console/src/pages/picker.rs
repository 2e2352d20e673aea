//! The list in which an owner ticks the actions that are on and those that are listed, for a draft
//! and for an import.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use footbridge_app::{Action, App, Decision, Level, MAX_LISTED, Reach};
use maud::{Markup, html};
use serde::Deserialize;

use crate::widgets::{badge, count, empty, hidden, level, level_name};

/// A row shows two lines of a description, so the page need not carry more.
const DESCRIPTION_CHARS: usize = 240;

/// The script's names for its filters and its selections, with their labels.
const FILTERS: [(&str, &str); 5] = [
    ("", "All actions"),
    ("on", "On"),
    ("listed", "Listed"),
    ("searchable", "Searchable"),
    ("off", "Off"),
];
const SELECTIONS: [(&str, &str); 3] = [
    ("all", "Select all"),
    ("none", "None"),
    ("reads", "Reads only"),
];

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct PickerForm {
    on: BTreeSet<String>,
    was_on: BTreeSet<String>,
    listed: BTreeSet<String>,
    was_listed: BTreeSet<String>,
}

impl PickerForm {
    /// Only the ticks that the visitor changed count, so that someone else's stay.
    pub fn switches(&self) -> BTreeMap<String, Reach> {
        let switched = self.on.symmetric_difference(&self.was_on);
        let changed = switched.chain(self.listed.symmetric_difference(&self.was_listed));
        let reach = |name| ticked_reach(self.on.contains(name), self.listed.contains(name));
        changed.map(|name| (name.clone(), reach(name))).collect()
    }
}

/// What the two boxes of an action say.
pub fn ticked_reach(is_on: bool, is_listed: bool) -> Reach {
    match (is_on, is_listed) {
        (false, _) => Reach::Off,
        (true, false) => Reach::Searchable,
        (true, true) => Reach::Listed,
    }
}

/// The script filters the rows in place, so that no tick is lost. `title` starts each row.
pub fn picker(app: &App, title: impl Fn(&Action) -> Markup) -> Markup {
    let mut actions: Vec<_> = app.actions.iter().collect();
    actions.sort_by_key(|action| Reverse(action.settings.reach()));
    let has_list = !app.is_list_overfull();
    html! {
        div.picker data-auth=(app.settings.auth.to_string()) data-most-listed=(MAX_LISTED) {
            p.muted {
                "Agents can call every action that is on. They see the listed ones as tools, "
                "and find the others by search."
            }
            (toolbar())
            p.note.warn.row data-signed-out hidden {
                "No sign-in is chosen, and the flagged actions need one."
                button type="button" data-select="public" { "Switch them off" }
            }
            p.muted data-count aria-live="polite" { (app.actions_on().count()) " on" }
            @if actions.is_empty() {
                (empty("There are no actions yet."))
            }
            ul.actions {
                @for action in actions {
                    (row(app, action, has_list, title(action)))
                }
            }
        }
    }
}

pub fn findings_badge(findings: usize, may_fail: bool) -> Markup {
    let tone = if may_fail { "bad" } else { "warn" };
    badge(tone, format!("API changed: {}", count(findings, "finding")))
}

fn toolbar() -> Markup {
    html! {
        div.row {
            input.grow type="search" aria-label="Search actions" placeholder="Search actions"
                data-filter;
            select aria-label="Filter actions" data-filter {
                @for (value, label) in FILTERS {
                    option value=(value) { (label) }
                }
                @for level in Level::ALL {
                    option value=(level.as_str()) { (level_name(level)) }
                }
            }
            @for (which, label) in SELECTIONS {
                button type="button" data-select=(which) { (label) }
            }
        }
    }
}

fn row(app: &App, action: &Action, has_list: bool, title: Markup) -> Markup {
    let settings = &action.settings;
    let needs_sign_in = App::needs_sign_in(&action.operation);
    let is_listed = has_list && settings.reach() == Reach::Listed;
    html! {
        li data-level=(settings.level.as_str()) data-sign-in[needs_sign_in] {
            input type="checkbox" name="on" value=(settings.name) aria-label=(settings.name)
                checked[settings.is_on()] disabled[!settings.can_be_called()];
            @if settings.is_on() {
                (hidden("was_on", &settings.name))
            }
            @if is_listed {
                (hidden("was_listed", &settings.name))
            }
            div.grow {
                div.badges {
                    (title)
                    (level(settings.level))
                    @if app.settings.policy.decide(settings.level) == Decision::Block {
                        (badge("", "Blocked by policy"))
                    }
                    @if needs_sign_in {
                        (badge("warn flag", "Needs sign-in"))
                    }
                    code { (action.operation.endpoint()) }
                }
                p.clamp { (format!("{:.DESCRIPTION_CHARS$}", settings.description)) }
                @if let Some(why) = &settings.left_out {
                    small.why { "Left out: " (why.detail) }
                }
            }
            label.check.listed {
                input type="checkbox" name="listed" value=(settings.name) checked[is_listed]
                    aria-label={ "Listed: " (settings.name) };
                "Listed"
            }
        }
    }
}
