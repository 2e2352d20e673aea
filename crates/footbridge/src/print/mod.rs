//! Results, on standard output.

mod report;

use std::io::{ErrorKind, Write};

pub use report::report;
use serde_json::json;

/// A source's or an agent's text could otherwise send commands to the terminal.
pub fn harmless(text: &str) -> String {
    text.chars()
        .map(
            |letter| if letter.is_control() && letter != '\n' { char::REPLACEMENT_CHARACTER } else { letter },
        )
        .collect()
}

pub fn text(text: &str) -> anyhow::Result<()> {
    raw(&(harmless(text.trim_end()) + "\n"))
}

pub fn json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    raw(&(serde_json::to_string_pretty(value)? + "\n"))
}

/// A reader that has had enough, as `head` does, is no failure.
pub fn raw(text: &str) -> anyhow::Result<()> {
    let mut output = std::io::stdout().lock();
    match output.write_all(text.as_bytes()).and_then(|()| output.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// What to give an MCP client. `token` is what to show for the token, if one is needed.
pub fn connection(name: &str, url: &str, token: Option<&str>, as_json: bool) -> anyhow::Result<()> {
    if as_json {
        return raw(&format!("{}\n", json!({"url": url, "token": token})));
    }
    let mut server = json!({"type": "http", "url": url});
    if let (Some(token), Some(server)) = (token, server.as_object_mut()) {
        server.insert("headers".into(), json!({"Authorization": format!("Bearer {token}")}));
    }
    let settings = serde_json::to_string_pretty(&json!({"mcpServers": {name: server}}))?;
    let token = token.map(|token| format!("Token:    {token}\n")).unwrap_or_default();
    text(&format!("Address:  {url}\n{token}\nPaste this into your MCP client's settings:\n\n{settings}"))
}

/// "1 action", "2 actions".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
