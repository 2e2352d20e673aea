//! Hands each administrative command to the file that runs it.

use footbridge_manage::Services;

use super::{approvals, audit, credentials, people, storage};
use crate::cli::{AdminCommand, KeyCommand};
use crate::print::Out;

pub async fn run(services: &Services, command: AdminCommand, out: Out) -> anyhow::Result<()> {
    match command {
        AdminCommand::User(command) => people::user(services, command, out).await,
        AdminCommand::Token(command) => people::token(services, command, out).await,
        AdminCommand::Credential(command) => credentials::credential(services, command, out).await,
        AdminCommand::Oidc(command) => people::provider(services, command, out).await,
        AdminCommand::Members {
            app,
            only,
            everyone,
        } => people::members(services, &app, only.as_deref(), everyone, out).await,
        AdminCommand::Approvals { user } => approvals::show(services, &user, out).await,
        AdminCommand::Audit { limit } => audit::show(services, limit, out).await,
        AdminCommand::Key(KeyCommand::Rotate) => storage::rotate_key(services, out).await,
        AdminCommand::Key(KeyCommand::Reset { yes }) => {
            storage::reset_key(services, yes, out).await
        }
        AdminCommand::Backup { file } => storage::backup(services, &file, out).await,
    }
}
