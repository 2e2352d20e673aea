//! Apps, reviews and logs, for people.

use footbridge_authoring::{Change, edit_lines, review_lines};
use footbridge_domain::Ending;
use footbridge_manage::activity::{CallLog, ListAdvice, LoggedCall, SuggestedAction};
use footbridge_manage::apps::AppListing;

use super::{count, section, table};

/// About a screenful of edits.
const LISTED_EDITS: usize = 30;
/// A call's arguments are cut to this many characters, so that its row stays readable.
const ARGUMENT_CHARS: usize = 80;
const CALL_COLUMNS: [&str; 10] = [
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

/// A risk that is not summed up is never left out, however many there are.
pub fn review(changes: &[Change]) -> String {
    let mut risks = Vec::new();
    let mut others = Vec::new();
    let mut has_summary = false;
    for line in review_lines(changes) {
        has_summary |= !line.summed_up.is_empty();
        if line.risk {
            risks.push(line.message);
        } else {
            others.push(line.message);
        }
    }
    let mut lines = section("Check these first", risks);
    lines.extend(section("Other changes", others));
    if has_summary {
        lines.push("\n--json has each change of each searchable action.".into());
    }
    lines.join("\n")
}

pub fn edits(changes: &[Change]) -> Vec<String> {
    let mut lines: Vec<_> = edit_lines(changes)
        .into_iter()
        .map(|line| line.message)
        .collect();
    if lines.len() > LISTED_EDITS {
        let more = lines.split_off(LISTED_EDITS).len();
        lines.push(format!("and {more} more; --json lists them all"));
    }
    lines
}

pub fn call_log(log: &CallLog) -> String {
    let rows = log.calls.iter().rev().map(call_row);
    let requests = log
        .capability_requests
        .iter()
        .map(|call| format!("{} {}: {}", call.time, call.who, call.request()));
    let wrong_inputs = log.wrong_inputs.iter().map(|wrong| {
        let times = count(wrong.count, "time");
        format!("{} of {}: {times}", wrong.input, wrong.action)
    });
    let parts = [
        vec![table(CALL_COLUMNS, rows, "There are no calls in the log.")],
        section("Asked for, and no action does it", requests.collect()),
        section("Inputs that agents get wrong", wrong_inputs.collect()),
    ];
    parts.concat().join("\n")
}

pub fn list_advice(app: &str, advice: &ListAdvice) -> String {
    let lines = |actions: &[SuggestedAction], before_calls: &str, flag: &str| {
        let mut lines = Vec::new();
        let mut command = format!("footbridge action {app}");
        for SuggestedAction {
            action,
            calls,
            days,
        } in actions
        {
            lines.push(format!(
                "{action}: {before_calls}{calls} calls on {days} days"
            ));
            command += &format!(" {action}");
        }
        if !lines.is_empty() {
            lines.push(format!("{command} {flag}"));
        }
        lines
    };
    let to_list = lines(&advice.list, "", "--list");
    let to_unlist = lines(&advice.unlist, "none of ", "--unlist");
    let mut text = section("Searchable, and used often", to_list);
    text.extend(section("Listed, and not used", to_unlist));
    if advice.is_sample && !text.is_empty() {
        text.push("\nThese are counts in a sample of the log.".into());
    }
    text.join("\n")
}

fn call_row(call: &LoggedCall) -> [String; 10] {
    let release = match call.release {
        Some(number) => number.to_string(),
        None if call.outcome == Ending::Damaged => String::new(),
        None => "draft".into(),
    };
    let status = call.status.map(|status| status.to_string());
    [
        call.time.clone(),
        call.who.clone(),
        call.action.clone(),
        release,
        call.outcome.as_str().into(),
        call.user_answer().unwrap_or_default().into(),
        status.unwrap_or_default(),
        call.milliseconds.to_string(),
        call.bytes.to_string(),
        format!("{:.ARGUMENT_CHARS$}", call.arguments.to_text()),
    ]
}
