//! An app's report, for people.

use std::collections::BTreeMap;

use footbridge_app::{Decision, LeftOut, Level};
use footbridge_authoring::{ActionReport, Report, first_names};

use super::{count, section};

/// Longer lists are for `--json`.
const LISTED_WARNINGS: usize = 10;

/// The usual rule of thumb. Its result is rounded up, so that it does not pass for a measurement.
const CHARACTERS_A_TOKEN: usize = 4;
const TOKENS_ROUNDED_TO: usize = 100;

const NEEDS_REVIEW: &str =
    "Needs review: this was read from written docs by rules. Check each action against its line.";

/// `stored_as` is the app's name in the store, for the commands that the report suggests.
pub fn report(report: &Report<'_>, stored_as: Option<&str>) -> String {
    let on: Vec<_> = report.actions.iter().filter(|action| action.on).collect();
    let is_searchable = |action: &&ActionReport<'_>| report.tool_list.search && !action.listed;
    let (searchable, listed): (Vec<_>, Vec<_>) = on.iter().copied().partition(is_searchable);
    let mut lines = vec![
        format!("{} ({})", report.name, report.format),
        address(report.base_url),
        totals(report, on.len()),
    ];
    if report.needs_review {
        lines.push(NEEDS_REVIEW.into());
    }
    lines.extend(section("Listed", on_table(report, &listed)));
    let searchable = if report.needs_review {
        on_table(report, &searchable)
    } else {
        by_level(report, &searchable)
    };
    lines.extend(section("Searchable", searchable));
    lines.extend(section("Left out", left_out(report, stored_as)));
    lines.extend(section(
        "To make this API easier for agents",
        advice(report),
    ));
    lines.extend(section("Warnings", warnings(report)));
    lines.join("\n")
}

fn address(base_url: Option<&str>) -> String {
    match base_url {
        Some(url) if url.contains("://") => format!("Address: {url}"),
        Some(path) => format!("Address: none given, only the path {path}. Set it with --base-url"),
        None => "Address: none given. Set it with --base-url".into(),
    }
}

fn totals(report: &Report<'_>, on: usize) -> String {
    let list = &report.tool_list;
    let actions = count(report.actions.len(), "action");
    let tools = count(list.tools, "tool");
    let search = if list.search {
        ", with a search for the rest"
    } else {
        ""
    };
    let characters = list.characters;
    let tokens = characters
        .div_ceil(CHARACTERS_A_TOKEN)
        .next_multiple_of(TOKENS_ROUNDED_TO);
    format!(
        "{on} of {actions} on. Agents see {tools}{search}, {characters} characters in all (about \
         {tokens} tokens)."
    )
}

fn on_table(report: &Report<'_>, on: &[&ActionReport<'_>]) -> Vec<String> {
    let width = on.iter().map(|action| action.name.len()).max().unwrap_or(0);
    let mut rows = Vec::new();
    for action in on {
        let effect = effect(report, action.level);
        let mut row = format!(
            "{:width$}  {:7}  {effect:7}  {:6} {}",
            action.name, action.level, action.method, action.path
        );
        if let Some(line) = action.line {
            row += &format!("  (line {line})");
        }
        rows.push(row);
    }
    rows
}

fn effect(report: &Report<'_>, level: Level) -> &'static str {
    match report.policy.decide(level) {
        Decision::Allow => "runs",
        Decision::Ask => "asks",
        Decision::Block => "blocked",
    }
}

fn by_level(report: &Report<'_>, actions: &[&ActionReport<'_>]) -> Vec<String> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for action in actions {
        let names = groups.entry(action.level).or_default();
        names.push(action.name.to_owned());
    }
    let mut lines = Vec::new();
    for (level, names) in groups {
        let effect = effect(report, level);
        let first = first_names(&names);
        lines.push(format!("{:4} {level:7}  {effect:7}  {first}", names.len()));
    }
    lines
}

/// The actions that are off, grouped by why.
fn left_out(report: &Report<'_>, stored_as: Option<&str>) -> Vec<String> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for action in &report.actions {
        if let Some(why) = action.left_out {
            let names = groups.entry((why.reason, &why.detail)).or_default();
            names.push(action.name.to_owned());
        }
    }
    let mut lines = Vec::new();
    for ((reason, detail), names) in &groups {
        let reason = serde_json::to_value(reason).unwrap_or_default();
        let reason = reason.as_str().unwrap_or_default();
        lines.push(format!("{} {reason}: {detail}", names.len()));
        lines.push(format!("  {}", first_names(names)));
    }
    let mut reasons = report.actions.iter().filter_map(|action| action.left_out);
    if let Some(name) = stored_as
        && reasons.clone().any(|why| *why == LeftOut::not_picked())
    {
        lines.push(format!(
            "footbridge set {name} --actions everyday makes the ordinary ones searchable."
        ));
    } else if reasons.any(|why| why.reason.is_callable()) {
        let command = stored_as.map(|name| format!("footbridge set {name} "));
        let command = command.unwrap_or_default();
        lines.push(format!(
            "{command}--all switches on every action that can be called."
        ));
    }
    lines
}

fn advice(report: &Report<'_>) -> Vec<String> {
    let mut lines = Vec::new();
    for advice in &report.advice {
        lines.push(advice.message.to_owned());
        lines.push(format!("  {}", first_names(&advice.about)));
    }
    lines
}

fn warnings(report: &Report<'_>) -> Vec<String> {
    let mut lines = Vec::new();
    for warning in report.warnings.iter().take(LISTED_WARNINGS) {
        if warning.at.is_empty() {
            lines.push(warning.message.clone());
        } else {
            lines.push(format!("{}: {}", warning.at, warning.message));
        }
    }
    let more = report.warnings.len().saturating_sub(LISTED_WARNINGS);
    if more > 0 {
        lines.push(format!("and {more} more; --json lists them all"));
    }
    lines
}

pub fn action(action: &ActionReport<'_>) -> String {
    let state = match action.left_out {
        Some(why) => format!("off. {}", why.detail),
        None if action.listed => "on and listed".to_owned(),
        None => "on, and not in the tool list".to_owned(),
    };
    let mut lines = vec![
        format!("{}  {} {}", action.name, action.method, action.path),
        format!("Level {}, {state}", action.level),
        format!("\n{}", action.description),
    ];
    lines.extend(section("Phrases for search", action.phrases.to_vec()));
    lines.extend(section("Arguments", arguments(action)));
    lines.extend(section("Pinned", pinned(action)));
    lines.extend(section("Preview", preview(action)));
    lines.extend(section("Hidden", action.hidden.clone()));
    lines.extend(section("Other people's text", action.untrusted.to_vec()));
    if let Some(paging) = &action.paging
        && let Ok(paging) = serde_json::to_string(paging)
    {
        lines.extend(section("Paging", vec![paging]));
    }
    lines.join("\n")
}

fn arguments(action: &ActionReport<'_>) -> Vec<String> {
    let schema = &action.input_schema;
    let Some(properties) = schema.get("properties").and_then(|all| all.as_object()) else {
        return Vec::new();
    };
    let required = schema.get("required").and_then(|names| names.as_array());
    let mut lines = Vec::new();
    for (name, property) in properties {
        let mut label = name.clone();
        if required.is_some_and(|names| names.iter().any(|required| required == name)) {
            label += " (required)";
        }
        if let Some(line) = action.input_lines.get(name.as_str()) {
            label += &format!(" (line {line})");
        }
        let description = property.get("description").and_then(|text| text.as_str());
        lines.push(format!("{label}  {}", description.unwrap_or_default()));
    }
    lines
}

fn pinned(action: &ActionReport<'_>) -> Vec<String> {
    let mut lines = Vec::new();
    for (key, input) in action.inputs.iter() {
        if let Some(value) = &input.pinned {
            lines.push(format!("{key} = {value}"));
        }
    }
    lines
}

fn preview(action: &ActionReport<'_>) -> Vec<String> {
    if let Some(preview) = &action.preview {
        vec![format!("{} {}", preview.endpoint, preview.fields.join(" "))]
    } else if let Some(read) = action.suggested_preview {
        vec![format!(
            "None. To show the record when asking, add --preview {read}"
        )]
    } else {
        Vec::new()
    }
}
