//! Hands each administrative command to the file that runs it.

use footbridge_manage::Workspace;
use footbridge_manage::workspace::time;
use serde_json::json;

use super::{credentials, people, storage};
use crate::cli::{AdminCommand, KeyCommand};
use crate::print::{self, Out};

pub async fn run(workspace: &Workspace, command: AdminCommand, out: Out) -> anyhow::Result<()> {
    match command {
        AdminCommand::User(command) => people::user(workspace, command, out).await,
        AdminCommand::Token(command) => people::token(workspace, command, out).await,
        AdminCommand::Credential(command) => credentials::credential(workspace, command, out).await,
        AdminCommand::Oidc(command) => people::provider(workspace, command, out).await,
        AdminCommand::Members {
            app,
            only,
            everyone,
        } => people::members(workspace, &app, only.as_deref(), everyone, out).await,
        AdminCommand::Approvals { user } => {
            let (user, url) = (
                workspace.user(&user).await?,
                super::server_url(workspace).await?,
            );
            let links: Vec<_> = workspace
                .waiting(&user)
                .await?
                .into_iter()
                .map(|one| {
                    [
                        one.value.app,
                        one.value.action,
                        format!("{url}/approvals/{}", one.key),
                    ]
                })
                .collect();
            let always: Vec<_> = workspace
                .habits(&user)
                .await?
                .into_iter()
                .map(|one| one.value)
                .collect();
            let waiting: Vec<_> = links
                .iter()
                .map(|[app, action, link]| json!({"app": app, "action": action, "link": link}))
                .collect();
            out.show(
                &json!({"waiting": waiting, "always_allowed": always}),
                || {
                    print::table(
                        ["App", "Action", "Link"],
                        links.into_iter(),
                        "Nothing is waiting.",
                    ) + "\n"
                        + &print::section("Always allowed", always).join("\n")
                },
            )
        }
        AdminCommand::Audit { limit } => {
            let rows: Vec<_> = workspace
                .store
                .changes(limit)
                .await?
                .into_iter()
                .map(|one| [time(one.at), one.who, one.what])
                .collect();
            let changes: Vec<_> = rows
                .iter()
                .map(|[time, who, what]| json!({"time": time, "who": who, "what": what}))
                .collect();
            out.show(&json!({"changes": changes}), || {
                print::table(
                    ["Time", "Who", "What"],
                    rows.into_iter().rev(),
                    "Nothing has been changed.",
                )
            })
        }
        AdminCommand::Key(KeyCommand::Rotate) => storage::rotate_key(workspace, out).await,
        AdminCommand::Key(KeyCommand::Reset { yes }) => {
            storage::reset_key(&workspace.store, yes, out).await
        }
        AdminCommand::Backup { file } => storage::backup(workspace, &file, out).await,
    }
}
