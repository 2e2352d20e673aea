//! Hands each administrative command to the file that runs it.

use footbridge_manage::Workspace;

use super::{approvals, audit, credentials, people, storage};
use crate::cli::{AdminCommand, KeyCommand};
use crate::print::Out;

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
        AdminCommand::Approvals { user } => approvals::show(workspace, &user, out).await,
        AdminCommand::Audit { limit } => audit::show(workspace, limit, out).await,
        AdminCommand::Key(KeyCommand::Rotate) => storage::rotate_key(workspace, out).await,
        AdminCommand::Key(KeyCommand::Reset { yes }) => {
            storage::reset_key(&workspace.store, yes, out).await
        }
        AdminCommand::Backup { file } => storage::backup(workspace, &file, out).await,
    }
}
