//! The list in which an owner ticks the actions that are on, for a draft and for an import.

use std::collections::{BTreeMap, BTreeSet};

use footbridge_app::{Action, App, Decision, Level};
use maud::{Markup, html};
use serde::Deserialize;

use crate::widgets::{badge, count, empty, hidden, level, level_name};

/// A row shows two lines of a description, so the page need not carry more.
const DESCRIPTION_CHARS: usize = 240;

/// The script's names for its filters and its selections, with their labels.
const FILTERS: [(&str, &str); 3] = [("", "All actions"), ("on", "On"), ("off", "Off")];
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
}

impl PickerForm {
    /// Only the ticks that the visitor changed count, so that someone else's stay.
    pub fn switches(&self) -> BTreeMap<String, bool> {
        let changed = self.on.symmetric_difference(&self.was_on);
        changed
            .map(|name| (name.clone(), self.on.contains(name)))
            .collect()
    }
}

/// The script filters the rows in place, so that no tick is lost. `title` starts each row.
pub fn picker(app: &App, title: impl Fn(&Action) -> Markup) -> Markup {
    let mut actions: Vec<_> = app.actions.iter().collect();
    actions.sort_by_key(|action| !action.settings.is_on());
    html! {
        div.picker data-auth=(app.settings.auth.to_string()) {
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
                    (row(app, action, title(action)))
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

fn row(app: &App, action: &Action, title: Markup) -> Markup {
    let settings = &action.settings;
    let needs_sign_in = App::needs_sign_in(&action.operation);
    let is_callable = settings
        .left_out
        .as_ref()
        .is_none_or(|why| why.reason.is_callable());
    html! {
        li data-level=(settings.level.as_str()) data-sign-in[needs_sign_in] {
            input type="checkbox" name="on" value=(settings.name) aria-label=(settings.name)
                checked[settings.is_on()] disabled[!is_callable];
            @if settings.is_on() {
                (hidden("was_on", &settings.name))
            }
            div {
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
        }
    }
}
