//! A question as plain text, for a client's form and the terminal, and as one line for a list.

use footbridge_api::Json;
use footbridge_app::Level;
use footbridge_engine::{LabelledValue, Piece, PreviewRow, escape_invisible, label};

use super::request::{ApprovalRequest, AskedCall, Group};

/// A row of a list of questions has room for about this much beside its title.
const MAX_DETAILS_LENGTH: usize = 120;

impl ApprovalRequest {
    /// What is to be done: `Edit a repository: "acme/web"`, or `16 changes`.
    pub fn title(&self) -> String {
        let title = match &*self.calls() {
            [call] => match call.record() {
                Some(record) => format!("{}: {record}", call.plain.what),
                None => call.plain.what.clone(),
            },
            calls if calls.iter().any(|call| call.level == Level::Read) => {
                format!("{} calls", calls.len())
            }
            calls => format!("{} changes", calls.len()),
        };
        escape_invisible(&title)
    }

    /// What tells it from other questions with the same title.
    pub fn details(&self) -> String {
        let calls = self.calls();
        let mut parts = Vec::new();
        if let [call] = &*calls {
            parts = lines_of(call, call.plain.values.iter());
        } else {
            for group in Group::all_of(&calls) {
                let record = group.first.record().map(|name| format!(", from {name}"));
                let what = &group.first.plain.what;
                let count = group.calls.len();
                parts.push(format!("{what} ({count}{})", record.unwrap_or_default()));
            }
        }
        let details = escape_invisible(&parts.join("; "));
        match details.char_indices().nth(MAX_DETAILS_LENGTH) {
            Some(_) => format!("{details:.MAX_DETAILS_LENGTH$}…"),
            None => details,
        }
    }

    pub(crate) fn as_text(&self) -> String {
        let calls = self.calls();
        let Self { app, action, .. } = self;
        let mut paragraphs = Vec::new();
        if let [call] = &*calls {
            paragraphs.push(format!("Allow this in {app}? {}", self.title()));
            paragraphs.push(self.stakes.clone());
            paragraphs.push(lines_of(call, call.plain.values.iter()).join("\n"));
            paragraphs.push(format!("This exact request will be sent, by {action}:"));
        } else {
            paragraphs.push(format!("Allow these {} in {app}?", self.title()));
            paragraphs.push(self.stakes.clone());
            paragraphs.extend(Group::all_of(&calls).iter().map(group_as_text));
            paragraphs.push("These exact requests will be sent, in this order:".into());
        }
        paragraphs.retain(|paragraph| !paragraph.is_empty());
        let readable = escape_invisible(&paragraphs.join("\n\n"));
        format!("{readable}\n\n{}", self.request)
    }
}

fn group_as_text(group: &Group<'_>) -> String {
    let first = group.first;
    let mut lines = vec![format!("{} ({}):", first.plain.what, first.action)];
    if !group.shared.is_empty() {
        let shared: Vec<_> = group.shared.iter().copied().map(value_as_text).collect();
        lines.push(format!(
            "For all {}: {}",
            group.calls.len(),
            shared.join("; ")
        ));
    }
    for (number, call) in &group.calls {
        let mut parts: Vec<_> = call.record().map(str::to_owned).into_iter().collect();
        parts.extend(lines_of(call, group.own_values(call)));
        lines.push(format!("{number}. {}", parts.join("; ")));
    }
    lines.join("\n")
}

/// What changes comes first, and what says where comes last.
fn lines_of<'c>(call: &AskedCall, values: impl Iterator<Item = &'c LabelledValue>) -> Vec<String> {
    let rows = call.preview.iter().flat_map(|preview| &preview.rows);
    let mut lines: Vec<_> = rows.map(row_as_text).collect();
    let mut values: Vec<_> = values.collect();
    values.sort_by_key(|value| value.is_address);
    lines.extend(values.into_iter().map(value_as_text));
    lines.extend(call.left_out());
    lines
}

impl AskedCall {
    /// Says which of the values that are sent have no line of their own, and why a record has
    /// none.
    pub fn left_out(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        if self.preview.as_ref().is_some_and(|one| one.is_absent) {
            sentences.push("No such record was found".into());
        }
        let unchanged = self.preview.iter().flat_map(|preview| &preview.unchanged);
        let unchanged: Vec<_> = unchanged.map(|field| label(field)).collect();
        if !unchanged.is_empty() {
            sentences.push(format!("Sent unchanged: {:.300}", unchanged.join(", ")));
        }
        if self.plain.more_values > 0 {
            let more = self.plain.more_values;
            sentences.push(format!("{more} more values are in the exact request"));
        }
        sentences
    }
}

fn value_as_text(value: &LabelledValue) -> String {
    format!("{}: {}", value.label, value.value)
}

fn row_as_text(row: &PreviewRow) -> String {
    let field = label(&row.field);
    if !row.difference.is_empty() {
        let pieces: Vec<_> = row.difference.iter().map(piece_as_text).collect();
        return format!("{field}: {}", pieces.join(" "));
    }
    match &row.new {
        Some(new) => format!("{field}: {} -> {new}", row.now),
        None => format!("{field}: {} (as it is now)", row.now),
    }
}

/// Each text is quoted, so that none can pass for a mark or a line of the question.
fn piece_as_text(piece: &Piece) -> String {
    let quoted = |text: &str| Json::string(text).to_text();
    match piece {
        Piece::Same(text) => quoted(text),
        Piece::Removed(text) => format!("[removed {}]", quoted(text)),
        Piece::Added(text) => format!("[added {}]", quoted(text)),
        Piece::NotShown(count) => format!("[{count} more characters differ]"),
    }
}
