//! Results, on standard output.

mod drift;
mod report;
mod stored;
mod tests;

use std::io::{ErrorKind, Write};

pub use drift::{checked, findings, offer, offers, updated};
pub use report::{action, report};
use serde::Serialize;
use serde_json::json;
pub use stored::{apps, call_log, edits, review, state};
pub use tests::run;

/// A source's or an agent's text could otherwise send commands to the terminal.
pub fn harmless(text: &str) -> String {
    text.chars()
        .map(|letter| {
            if letter.is_control() && !matches!(letter, '\n' | '\t') {
                char::REPLACEMENT_CHARACTER
            } else {
                letter
            }
        })
        .collect()
}

#[derive(Clone, Copy)]
pub struct Out {
    pub as_json: bool,
}

impl Out {
    pub fn show(
        self,
        value: &impl Serialize,
        for_people: impl FnOnce() -> String,
    ) -> anyhow::Result<()> {
        if self.as_json {
            raw(&(serde_json::to_string_pretty(value)? + "\n"))
        } else {
            self.line(value, for_people)
        }
    }

    /// JSON takes one line, so that a script can read it while the command runs on.
    pub fn line(
        self,
        value: &impl Serialize,
        for_people: impl FnOnce() -> String,
    ) -> anyhow::Result<()> {
        raw(&(if self.as_json {
            serde_json::to_string(value)?
        } else {
            harmless(for_people().trim_end())
        } + "\n"))
    }

    /// What to give an MCP client. `token` is what to show for the token, if one is needed.
    pub fn connection(
        self,
        name: &str,
        url: &str,
        token: Option<&str>,
        demo: Option<(&str, &std::path::Path)>,
    ) -> anyhow::Result<()> {
        let mut server = json!({"type": "http", "url": url});
        if let (Some(token), Some(server)) = (token, server.as_object_mut()) {
            server.insert(
                "headers".into(),
                json!({"Authorization": format!("Bearer {token}")}),
            );
        }
        let (console, data) = demo.unzip();
        self.line(&json!({"url": url, "token": token, "console": console, "data": data}), || {
            let console = demo
                .map(|(link, data)| format!("Console:  {link}\nStore:    {}\n", data.display()))
                .unwrap_or_default();
            let token = token.map(|token| format!("Token:    {token}\n")).unwrap_or_default();
            format!(
                "{console}Address:  {url}\n{token}\nPaste this into your MCP client's settings:\n\n{:#}",
                json!({"mcpServers": {name: server}})
            )
        })
    }
}

pub fn text(text: &str) -> anyhow::Result<()> {
    raw(&(harmless(text.trim_end()) + "\n"))
}

/// One object with the members of both.
pub fn joined(
    value: &impl Serialize,
    mut more: serde_json::Value,
) -> anyhow::Result<serde_json::Value> {
    if let (Some(more), serde_json::Value::Object(members)) =
        (more.as_object_mut(), serde_json::to_value(value)?)
    {
        more.extend(members);
    }
    Ok(more)
}

/// The members of two objects with no name in common, which are only read if JSON is asked for.
#[derive(Serialize)]
pub struct Joined<'v, T> {
    #[serde(flatten)]
    pub more: serde_json::Value,
    #[serde(flatten)]
    pub value: &'v T,
}

pub fn section(title: &str, lines: Vec<String>) -> Vec<String> {
    let title = (!lines.is_empty()).then(|| format!("\n{title}"));
    title
        .into_iter()
        .chain(
            lines
                .into_iter()
                .map(|line| format!("  {}", line.replace('\n', " "))),
        )
        .collect()
}

pub fn table<const N: usize>(
    head: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
    if_empty: &str,
) -> String {
    let rows: Vec<_> = [head.map(str::to_owned)].into_iter().chain(rows).collect();
    let mut widths = [0; N];
    rows.iter().for_each(|row| {
        widths
            .iter_mut()
            .zip(row)
            .for_each(|(width, cell)| *width = cell.chars().count().max(*width))
    });
    let line = |row: &[String; N]| {
        let cells = row
            .iter()
            .zip(widths)
            .map(|(cell, width)| format!("{:width$}  ", cell.replace('\n', " ")));
        cells.collect::<String>().trim_end().to_owned()
    };
    if rows.len() == 1 {
        if_empty.to_owned()
    } else {
        rows.iter().map(line).collect::<Vec<_>>().join("\n")
    }
}

/// A reader that has had enough, as `head` does, is no failure.
pub fn raw(text: &str) -> anyhow::Result<()> {
    let mut output = std::io::stdout().lock();
    match output
        .write_all(text.as_bytes())
        .and_then(|()| output.flush())
    {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// "1 action", "2 actions".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
