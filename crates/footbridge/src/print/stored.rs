//! Apps, reviews and logs, for people.

use footbridge_manage::actions::Change;
use footbridge_manage::store::Ending;
use footbridge_manage::workspace::{Activity, AppListing};

use super::{count, section, table};

const EDITS: usize = 30;

pub fn state(app: &AppListing) -> String {
    match app.live {
        Some(release) if app.unpublished_changes => {
            format!("release {release} is live, and the draft differs")
        }
        Some(release) => format!("release {release} is live"),
        None => "not published".into(),
    }
}

pub fn apps(apps: &[AppListing]) -> String {
    let row = |app: &AppListing| {
        [
            app.name.clone(),
            format!("{} of {}", app.actions_on, app.operations),
            state(app),
            app.base_url.clone().unwrap_or_default(),
        ]
    };
    table(
        ["App", "Actions on", "State", "Address"],
        apps.iter().map(row),
        "There are no apps. Make one with: footbridge import APP SOURCE",
    )
}

/// A review is never shortened.
pub fn review(changes: &[Change]) -> String {
    let those = |risk| {
        changes
            .iter()
            .filter(|change| change.risk == risk)
            .map(|change| change.message.clone())
            .collect()
    };
    [
        section("Check these first", those(true)),
        section("Other changes", those(false)),
    ]
    .concat()
    .join("\n")
}

pub fn edits(changes: &[Change]) -> String {
    let more = (changes.len() > EDITS)
        .then(|| format!("and {} more; --json lists them all", changes.len() - EDITS));
    changes
        .iter()
        .take(EDITS)
        .map(|change| change.message.clone())
        .chain(more)
        .collect::<Vec<_>>()
        .join("\n")
}

pub fn activity(activity: &Activity) -> String {
    let rows = activity.calls.iter().rev().map(|call| {
        let no_release = if call.outcome == Ending::Damaged {
            ""
        } else {
            "draft"
        };
        [
            call.time.clone(),
            call.who.clone(),
            call.action.clone(),
            call.release
                .map_or(no_release.into(), |number| number.to_string()),
            call.outcome.as_str().into(),
            call.approval
                .clone()
                .filter(|approval| approval != "not_needed")
                .unwrap_or_default(),
            call.status
                .map(|status| status.to_string())
                .unwrap_or_default(),
            call.milliseconds.to_string(),
            call.bytes.to_string(),
            format!("{:.80}", call.arguments.to_text()),
        ]
    });
    let head = [
        "Time",
        "Who",
        "Action",
        "Release",
        "Outcome",
        "Approval",
        "Status",
        "ms",
        "Bytes",
        "Arguments",
    ];
    let requests = activity.capability_requests.iter().map(|call| {
        format!(
            "{} {}: {}",
            call.time,
            call.who,
            call.arguments.get("request").unwrap_or(&call.arguments)
        )
    });
    let wrong = activity.wrong_inputs.iter().map(|wrong| {
        format!(
            "{} of {}: {}",
            wrong.input,
            wrong.action,
            count(wrong.count, "time")
        )
    });
    [
        vec![table(head, rows, "There are no calls in the log.")],
        section("Asked for, and no action does it", requests.collect()),
        section("Inputs that agents get wrong", wrong.collect()),
    ]
    .concat()
    .join("\n")
}
