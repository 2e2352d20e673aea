//! Findings, for people.

use footbridge_manage::actions::drift::Finding;
use footbridge_manage::workspace::{Checked, Findings};

use super::{count, section};

pub fn checked(checked: &Checked) -> String {
    let lines = |finding: &Finding| {
        let action = finding
            .action
            .as_ref()
            .map(|name| format!("{name}: "))
            .unwrap_or_default();
        [format!("{}  {action}{}", finding.id, finding.message)]
            .into_iter()
            .chain(finding.advice.map(|advice| format!("{:14}{advice}", "")))
    };
    let those = |may_fail| {
        checked
            .findings
            .iter()
            .filter(|finding| finding.may_fail == may_fail)
            .flat_map(lines)
            .collect()
    };
    let new = checked
        .new_operations
        .iter()
        .map(|new| format!("{} {}  {}", new.method, new.path, new.summary));
    let notes = [
        checked
            .findings
            .is_empty()
            .then(|| "No findings for the actions that are on.".to_owned()),
        (checked.more > 0)
            .then(|| format!("\n{} not displayed.", count(checked.more, "more finding"))),
        (checked.dismissed > 0).then(|| {
            format!(
                "\n{} marked as reviewed.",
                count(checked.dismissed, "finding")
            )
        }),
    ];
    let all = [
        section("May fail", those(true)),
        section("Other changes", those(false)),
        notes.into_iter().flatten().collect(),
        section("New endpoints", new.collect()),
    ];
    all.concat().join("\n").trim().to_owned()
}

pub fn findings(findings: &Findings) -> String {
    let state = [
        Some(
            findings
                .link
                .as_ref()
                .map_or("The docs are not checked daily.".into(), |link| {
                    format!("Checked daily: {link}")
                }),
        ),
        findings
            .webhook
            .as_ref()
            .map(|origin| format!("New findings are posted to {origin}")),
        findings
            .checked_at
            .as_ref()
            .map(|time| format!("Last check: {time}")),
        findings
            .error
            .as_ref()
            .map(|error| format!("It failed: {error}")),
    ];
    let symptoms = section(
        "Seen in real calls",
        findings
            .symptoms
            .iter()
            .map(|one| format!("{}: {}", one.action, one.message))
            .collect(),
    );
    format!(
        "{}\n\n{}\n{}",
        state.into_iter().flatten().collect::<Vec<_>>().join("\n"),
        checked(&findings.checked),
        symptoms.join("\n")
    )
}
