//! An app's report, for people.

use std::collections::BTreeMap;

use footbridge_manage::actions::{ActionReport, Decision, Reason, Report};

use super::{count, section};

/// Longer lists are for `--json`.
const EXAMPLES: usize = 4;
const WARNINGS: usize = 10;

/// `all` is how to switch everything on.
pub fn report(report: &Report<'_>, all: &str) -> String {
    let on: Vec<_> = report.actions.iter().filter(|action| action.on).collect();
    let list = &report.tool_list;
    let mut lines = vec![
        format!("{} ({})", report.name, report.format),
        match report.base_url {
            Some(url) if url.contains("://") => format!("Address: {url}"),
            Some(path) => {
                format!("Address: none given, only the path {path}. Set it with --base-url")
            }
            None => "Address: none given. Set it with --base-url".into(),
        },
        format!(
            "{} of {} on. Agents see {}{}, {} characters in all (about {} tokens).",
            on.len(),
            count(report.actions.len(), "action"),
            count(list.tools, "tool"),
            if list.search {
                ", and search for the actions"
            } else {
                ""
            },
            list.characters,
            list.characters.div_ceil(400) * 100
        ),
    ];
    lines.extend(report.needs_review.then(|| {
        "Needs review: this was read from written docs by rules. Check each action against its line.".into()
    }));
    lines.extend(section("On", on_table(report, &on)));
    lines.extend(section("Left out", left_out(report, all)));
    let advice = report.advice.iter().flat_map(|advice| {
        [
            advice.message.to_owned(),
            format!("  {}", some(&advice.about)),
        ]
    });
    lines.extend(section(
        "To make this API easier for agents",
        advice.collect(),
    ));
    let warnings = report.warnings.iter().take(WARNINGS).map(|warning| {
        format!("{}: {}", warning.at, warning.message)
            .trim_start_matches(": ")
            .to_owned()
    });
    let more = report
        .warnings
        .len()
        .checked_sub(WARNINGS)
        .filter(|more| *more > 0)
        .map(|more| format!("and {more} more; --json lists them all"));
    lines.extend(section("Warnings", warnings.chain(more).collect()));
    lines.join("\n")
}

fn on_table(report: &Report<'_>, on: &[&ActionReport<'_>]) -> Vec<String> {
    let width = on.iter().map(|action| action.name.len()).max().unwrap_or(0);
    let row = |action: &&ActionReport<'_>| {
        let effect = match report.policy.decide(action.level) {
            Decision::Allow => "runs",
            Decision::Ask => "asks",
            Decision::Block => "blocked",
        };
        let line = action
            .line
            .map(|line| format!("  (line {line})"))
            .unwrap_or_default();
        format!(
            "{:width$}  {:7}  {effect:7}  {:6} {}{line}",
            action.name, action.level, action.method, action.path
        )
    };
    on.iter().map(row).collect()
}

fn left_out(report: &Report<'_>, all: &str) -> Vec<String> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for action in &report.actions {
        if let Some(left_out) = action.left_out {
            groups
                .entry((left_out.reason, &left_out.detail))
                .or_default()
                .push(action.name.to_owned());
        }
    }
    let hint = groups
        .keys()
        .any(|(reason, _)| *reason == Reason::NotPicked)
        .then(|| format!("{all} switches on every action that can be called."));
    let group = |((reason, detail), names): ((Reason, &String), Vec<String>)| {
        let reason = serde_json::to_value(reason).unwrap_or_default();
        [
            format!(
                "{} {}: {detail}",
                names.len(),
                reason.as_str().unwrap_or_default()
            ),
            format!("  {}", some(&names)),
        ]
    };
    groups.into_iter().flat_map(group).chain(hint).collect()
}

fn some(names: &[String]) -> String {
    match names.split_at_checked(EXAMPLES) {
        Some((first, more)) if !more.is_empty() => {
            format!("{} and {} more", first.join(", "), more.len())
        }
        _ => names.join(", "),
    }
}

pub fn action(action: &ActionReport<'_>) -> String {
    let state = action
        .left_out
        .map_or("on".into(), |left_out| format!("off. {}", left_out.detail));
    let mut lines = vec![format!(
        "{}  {} {}\nLevel {}, {state}\n\n{}",
        action.name, action.method, action.path, action.level, action.description
    )];
    let arguments = action
        .input_schema
        .get("properties")
        .and_then(|all| all.as_object())
        .into_iter()
        .flatten();
    let required = action
        .input_schema
        .get("required")
        .and_then(|names| names.as_array());
    let argument = |(name, schema): (&String, &serde_json::Value)| {
        let required = if required.is_some_and(|names| names.contains(&name.as_str().into())) {
            " (required)"
        } else {
            ""
        };
        let line = action
            .input_lines
            .get(name.as_str())
            .map(|line| format!(" (line {line})"))
            .unwrap_or_default();
        format!(
            "{name}{required}{line}  {}",
            schema
                .get("description")
                .and_then(|text| text.as_str())
                .unwrap_or_default()
        )
    };
    lines.extend(section("Arguments", arguments.map(argument).collect()));
    let pinned = action
        .inputs
        .iter()
        .filter_map(|(key, own)| Some(format!("{key} = {}", own.pinned.as_ref()?)));
    lines.extend(section("Pinned", pinned.collect()));
    let suggested = action
        .suggested_preview
        .map(|read| format!("None. To show the record when asking, add --preview {read}"));
    lines.extend(section(
        "Preview",
        action
            .preview
            .map(|preview| format!("{} {}", preview.endpoint, preview.fields.join(" ")))
            .or(suggested)
            .into_iter()
            .collect(),
    ));
    lines.extend(section("Hidden", action.hidden.clone()));
    lines.extend(section("Other people's text", action.untrusted.to_vec()));
    lines.extend(section(
        "Paging",
        action
            .paging
            .iter()
            .filter_map(|paging| serde_json::to_string(paging).ok())
            .collect(),
    ));
    lines.join("\n")
}
