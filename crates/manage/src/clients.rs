//! What to give each MCP client so that it reaches an app.

use serde::Serialize;
use serde_json::json;

pub const CLIENTS: [&str; 7] = [
    "claude",
    "claude-code",
    "chatgpt",
    "cursor",
    "vscode",
    "codex",
    "gemini",
];

#[derive(Debug, Serialize)]
pub struct Setup {
    pub client: &'static str,
    pub title: &'static str,
    pub steps: &'static str,
    pub settings: String,
}

/// `path` follows `/mcp/` in `url`. Without a token, the client signs in by OAuth.
pub fn setups(path: &str, url: &str, token: Option<&str>) -> Vec<Setup> {
    let app = path.trim_start_matches("agents/");
    let entry = |mut entry: serde_json::Value| {
        entry.as_object_mut().zip(token).map(|(entry, token)| {
            entry.insert(
                "headers".into(),
                json!({"Authorization": format!("Bearer {token}")}),
            )
        });
        json!({app: entry})
    };
    let header = token
        .map(|token| format!(" --header 'Authorization: Bearer {token}'"))
        .unwrap_or_default();
    let codex = token
        .map(|token| format!("\nhttp_headers = {{ Authorization = \"Bearer {token}\" }}"))
        .unwrap_or_default();
    let all = [
        (
            "Claude",
            "Under Customize, open Connectors, choose Add custom connector, and paste this address. Claude signs in by OAuth, and needs a public HTTPS address.",
            url.to_owned(),
        ),
        (
            "Claude Code",
            "Run this in a terminal. If it has no token, then sign in with /mcp.",
            format!(
                "claude mcp add --transport http {app} '{}'{header}",
                url.replace('\'', "%27")
            ),
        ),
        (
            "ChatGPT",
            "Turn on developer mode in Settings, create an app with this address, and choose OAuth. ChatGPT needs a public HTTPS address.",
            url.to_owned(),
        ),
        (
            "Cursor",
            "Add this to ~/.cursor/mcp.json.",
            format!("{:#}", json!({"mcpServers": entry(json!({"url": url}))})),
        ),
        (
            "VS Code",
            "Run MCP: Open User Configuration, and add this.",
            format!(
                "{:#}",
                json!({"servers": entry(json!({"type": "http", "url": url}))})
            ),
        ),
        (
            "Codex",
            "Add this to ~/.codex/config.toml. If it has no token, then run codex mcp login with the server's name.",
            format!("[mcp_servers.{app}]\nurl = {}{codex}", json!(url)),
        ),
        (
            "Gemini CLI",
            "Add this to ~/.gemini/settings.json.",
            format!(
                "{:#}",
                json!({"mcpServers": entry(json!({"httpUrl": url}))})
            ),
        ),
    ];
    CLIENTS
        .into_iter()
        .zip(all)
        .map(|(client, (title, steps, settings))| Setup {
            client,
            title,
            steps,
            settings,
        })
        .collect()
}
