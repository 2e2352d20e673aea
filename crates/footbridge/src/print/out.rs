//! Writes a result to standard output, for people or as JSON.

use std::io::{ErrorKind, Write};
use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};

#[derive(Clone, Copy)]
pub struct Out {
    pub as_json: bool,
}

/// What the demo offers beside its MCP address.
#[derive(Clone, Copy)]
pub struct Demo<'d> {
    pub console_link: &'d str,
    pub data_folder: &'d Path,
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
            text(&for_people())
        }
    }

    /// JSON takes one line, so that a script can read it while the command runs on.
    pub fn line(
        self,
        value: &impl Serialize,
        for_people: impl FnOnce() -> String,
    ) -> anyhow::Result<()> {
        if self.as_json {
            raw(&(serde_json::to_string(value)? + "\n"))
        } else {
            text(&for_people())
        }
    }

    /// What to give an MCP client. `token` is what to show for the token, if one is needed.
    pub fn connection(
        self,
        name: &str,
        url: &str,
        token: Option<&str>,
        demo: Option<Demo<'_>>,
    ) -> anyhow::Result<()> {
        let value = json!({
            "url": url,
            "token": token,
            "console": demo.map(|demo| demo.console_link),
            "data": demo.map(|demo| demo.data_folder),
        });
        self.line(&value, || {
            let mut lines = Vec::new();
            if let Some(demo) = demo {
                lines.push(format!("Console:  {}", demo.console_link));
                lines.push(format!("Store:    {}", demo.data_folder.display()));
            }
            lines.push(format!("Address:  {url}"));
            if let Some(token) = token {
                lines.push(format!("Token:    {token}"));
            }
            lines.push("\nPaste this into your MCP client's settings:\n".into());
            lines.push(format!("{:#}", client_settings(name, url, token)));
            lines.join("\n")
        })
    }
}

fn client_settings(name: &str, url: &str, token: Option<&str>) -> Value {
    let server = match token {
        Some(token) => {
            let headers = json!({"Authorization": format!("Bearer {token}")});
            json!({"type": "http", "url": url, "headers": headers})
        }
        None => json!({"type": "http", "url": url}),
    };
    json!({"mcpServers": {name: server}})
}

/// A source's or an agent's text could otherwise send commands to the terminal.
pub fn harmless(text: &str) -> String {
    let is_command = |letter: char| letter.is_control() && !matches!(letter, '\n' | '\t');
    text.replace(is_command, "\u{fffd}")
}

pub fn text(text: &str) -> anyhow::Result<()> {
    raw(&(harmless(text.trim_end()) + "\n"))
}

/// A reader that has had enough, as `head` does, is no failure.
pub fn raw(text: &str) -> anyhow::Result<()> {
    let mut output = std::io::stdout().lock();
    let written = output.write_all(text.as_bytes());
    match written.and_then(|()| output.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// One object with the members of both.
pub fn joined(value: &impl Serialize, mut more: Value) -> anyhow::Result<Value> {
    if let Value::Object(members) = serde_json::to_value(value)?
        && let Some(more) = more.as_object_mut()
    {
        more.extend(members);
    }
    Ok(more)
}

/// The members of two objects with no name in common, which are only read if JSON is asked for.
#[derive(Serialize)]
pub struct Joined<'v, T> {
    #[serde(flatten)]
    pub more: Value,
    #[serde(flatten)]
    pub value: &'v T,
}
