//! Changes to the owner's settings of one action.

use std::collections::BTreeSet;

use footbridge_api::Json;
use footbridge_app::{Action, App, InputSettings, Level, Reach, Settings};

use super::change::ChangeKind::{
    FieldShown, InputFreed, LevelLowered, Listing, Phrases, Renamed, Request, Tightened, Wording,
};
use super::comparison::{Review, SetDifference};

pub(super) const UNHIDDEN: &str = "is now shown, although the app hides it";
pub(super) const SECRET_SHOWN: &str = "is now shown, even if it holds a secret";

pub(super) fn compare(review: &mut Review, old: &Settings, new: &Settings) {
    compare_level(review, old.level, new.level);
    compare_fields(review, old, new);
    compare_listing(review, old, new);
    review.compare(Renamed, "the name", &old.name, &new.name);
    review.compare(
        Wording,
        "the description",
        &old.description,
        &new.description,
    );
    review.compare(Phrases, "the list of phrases", &old.phrases, &new.phrases);
    review.compare(Request, "the paging", &old.paging, &new.paging);
    review.compare(Request, "the order", &old.order, &new.order);

    let unedited = InputSettings::default();
    let keys: BTreeSet<_> = old.inputs.keys().chain(new.inputs.keys()).collect();
    for key in keys {
        let before = old.inputs.get(key).unwrap_or(&unedited);
        let after = new.inputs.get(key).unwrap_or(&unedited);
        compare_input(review, key, before, after);
    }
}

fn compare_level(review: &mut Review, old: Level, new: Level) {
    if new < old {
        review.add(
            LevelLowered,
            format!("the level is lowered from {old} to {new}"),
        );
    } else if new > old {
        review.add(
            Tightened,
            format!("the level is raised from {old} to {new}"),
        );
    }
}

fn compare_fields(review: &mut Review, old: &Settings, new: &Settings) {
    let hidden = SetDifference::between(&old.hidden, &new.hidden);
    review.add_each(FieldShown, &hidden.removed, "is now shown");
    review.add_each(Tightened, &hidden.added, "is now hidden");

    let unhidden = SetDifference::between(&old.unhidden, &new.unhidden);
    review.add_each(
        Tightened,
        &unhidden.removed,
        "is hidden again, as in every action",
    );
    review.add_each(FieldShown, &unhidden.added, UNHIDDEN);

    let shown = SetDifference::between(&old.shown, &new.shown);
    review.add_each(Tightened, &shown.removed, "is no longer exempt from hiding");
    review.add_each(FieldShown, &shown.added, SECRET_SHOWN);

    let untrusted = SetDifference::between(&old.untrusted, &new.untrusted);
    review.add_each(
        FieldShown,
        &untrusted.removed,
        "is no longer marked as other people's text",
    );
    review.add_each(
        Tightened,
        &untrusted.added,
        "is now marked as other people's text",
    );
}

fn compare_listing(review: &mut Review, old: &Settings, new: &Settings) {
    match (old.reach(), new.reach()) {
        (Reach::Searchable, Reach::Listed) => review.add(Listing, "it is listed"),
        (Reach::Listed, Reach::Searchable) => review.add(Listing, "it is searchable, not listed"),
        _ => {}
    }
}

/// A preview names its read by an id, which only its app can put into words.
pub(super) fn compare_previews(review: &mut Review, old: (&App, &Action), new: (&App, &Action)) {
    review.compare(Request, "the preview", &preview(old), &preview(new));
}

/// What the action's preview reads, in words.
fn preview((app, action): (&App, &Action)) -> Option<String> {
    let preview = app.shown_preview(action.settings.preview.as_ref()?);
    if preview.fields.is_empty() {
        return Some(preview.endpoint);
    }
    let fields = preview.fields.join(", ");
    Some(format!("{fields} of {}", preview.endpoint))
}

fn compare_input(review: &mut Review, key: &str, old: &InputSettings, new: &InputSettings) {
    compare_pin(review, key, old, new);
    if new.spans && !old.spans {
        review.add(InputFreed, format!("{key} may now hold slashes"));
    } else if old.spans && !new.spans {
        review.add(Tightened, format!("{key} may no longer hold slashes"));
    }
    match (old.dropped, new.dropped) {
        (None, Some(_)) => review.add(Tightened, format!("secrets in {key} are kept from agents")),
        (Some(before), after) if after != Some(before) => {
            review.add(InputFreed, format!("agents may now send more of {key}"));
        }
        _ => {}
    }
    compare_loosening(review, key, old, new);
    let old_name = input_name(key, old);
    let new_name = input_name(key, new);
    review.compare(Renamed, format!("the name of {key}"), &old_name, &new_name);
    review.compare(
        Wording,
        format!("the description of {key}"),
        &old.description,
        &new.description,
    );
}

fn compare_loosening(review: &mut Review, key: &str, old: &InputSettings, new: &InputSettings) {
    if new.any_value && !old.any_value {
        review.add(
            InputFreed,
            format!("{key} now takes any value, whatever the docs say"),
        );
    } else if old.any_value && !new.any_value {
        review.add(
            Tightened,
            format!("{key} is checked against the docs again"),
        );
    }
    if new.optional && !old.optional {
        review.add(
            InputFreed,
            format!("{key} may now be left out, whatever the docs say"),
        );
    } else if old.optional && !new.optional {
        review.add(
            Tightened,
            format!("{key} is required again where the docs say so"),
        );
    }
}

/// The owner's name for an input, or else its name on the wire.
fn input_name<'a>(key: &'a str, settings: &'a InputSettings) -> Option<&'a str> {
    let on_the_wire = key.split_once('.').map(|(_place, name)| name);
    settings.name.as_deref().or(on_the_wire)
}

fn compare_pin(review: &mut Review, key: &str, old: &InputSettings, new: &InputSettings) {
    let old_pin = old.pinned.as_ref().map(Json::to_text);
    let new_pin = new.pinned.as_ref().map(Json::to_text);
    match (old_pin, new_pin) {
        (Some(value), Some(_)) if new.dormant && !old.dormant => {
            let message = format!(
                "{key}, which was pinned to {value}, is gone from the docs. Pin any input that \
                 takes its place"
            );
            review.add(InputFreed, message);
        }
        (None, Some(value)) => review.add(Tightened, format!("{key} is pinned to {value}")),
        (Some(value), None) => {
            review.add(InputFreed, format!("{key} is no longer pinned to {value}"));
        }
        _ => {
            let what = format!("the pinned value of {key}");
            review.compare(InputFreed, what, &old.pinned, &new.pinned);
        }
    }
}
