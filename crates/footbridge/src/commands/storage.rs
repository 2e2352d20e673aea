//! The commands for the store itself: its key and its backups.

use std::path::Path;

use footbridge_manage::Workspace;
use footbridge_manage::store::{SealedRows, Store};
use serde_json::json;

use crate::print::{Out, count};
use crate::prompt;

pub async fn backup(workspace: &Workspace, file: &Path, out: Out) -> anyhow::Result<()> {
    workspace.store.backup(file).await?;
    out.show(&json!({"file": file}), || {
                format!(
                    "Copied the store to {}. Its credentials and conversations open only with the key, which is not in it.",
                    file.display()
                )
            })
}

pub async fn rotate_key(workspace: &Workspace, out: Out) -> anyhow::Result<()> {
    let sealed = workspace.store.rotate_key().await?;
    out.show(&rows_as_json("sealed", sealed), || {
        format!(
            "Sealed {} with the new key. Earlier backups need the old one.",
            rows_in_words(sealed)
        )
    })
}

pub async fn reset_key(store: &Store, yes: bool, out: Out) -> anyhow::Result<()> {
    let loss =
        "remove every secret, conversation and waiting approval that the present key does not open";
    prompt::confirm(loss, yes)?;
    let removed = store.reset_key().await?;
    out.show(&rows_as_json("removed", removed), || {
        format!("Removed {}.", rows_in_words(removed))
    })
}

/// `name` is for the number of secrets.
fn rows_as_json(name: &str, rows: SealedRows) -> serde_json::Value {
    json!({name: rows.secrets, "conversations": rows.conversations, "approvals": rows.approvals})
}

fn rows_in_words(rows: SealedRows) -> String {
    format!(
        "{}, {} and {}",
        count(rows.secrets, "secret"),
        count(rows.conversations, "conversation"),
        count(rows.approvals, "waiting approval")
    )
}
