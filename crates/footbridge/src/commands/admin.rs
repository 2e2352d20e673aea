//! The commands for users, tokens, credentials and the store itself.

use anyhow::ensure;
use footbridge_gateway::Workspace;
use serde_json::json;

use crate::cli::{AdminCommand, CredentialCommand, KeyCommand, TokenCommand, UserCommand};
use crate::print::{self, Out, count};
use crate::prompt;

pub async fn run(workspace: &Workspace, command: AdminCommand, out: Out) -> anyhow::Result<()> {
    match command {
        AdminCommand::User(command) => user(workspace, command, out).await,
        AdminCommand::Token(command) => token(workspace, command, out).await,
        AdminCommand::Credential(command) => credential(workspace, command, out).await,
        AdminCommand::Key(KeyCommand::Rotate) => {
            let sealed = workspace.store.rotate_key().await?;
            out.show(&json!({"sealed": sealed}), || {
                format!(
                    "Sealed {} with the new key. Earlier backups need the old one.",
                    count(sealed, "secret")
                )
            })
        }
        AdminCommand::Key(KeyCommand::Reset { yes }) => {
            prompt::confirm("remove every stored secret that the present key does not open", yes)?;
            let removed = workspace.store.forget_lost_secrets().await?;
            out.show(&json!({"removed": removed}), || {
                format!("Removed {}.", count(removed as usize, "secret"))
            })
        }
        AdminCommand::Backup { file } => {
            workspace.store.backup(&file).await?;
            out.show(&json!({"file": file}), || {
                format!(
                    "Copied the store to {}. Its credentials open only with the key, which is not in it.",
                    file.display()
                )
            })
        }
    }
}

async fn user(workspace: &Workspace, command: UserCommand, out: Out) -> anyhow::Result<()> {
    match command {
        UserCommand::Add { name, role } => {
            let user = workspace.add_user(&name, role).await?;
            out.show(&user, || {
                format!(
                    "Added {0} as {1}. Make a token with: footbridge token create {0}",
                    user.name,
                    role.as_str()
                )
            })
        }
        UserCommand::List => {
            let users = workspace.store.users().await?;
            let rows = users.iter().map(|user| [user.name.clone(), user.role.as_str().into()]);
            out.show(&json!({"users": users}), || print::table(["User", "Role"], rows, "There are no users."))
        }
        UserCommand::Remove { name } => {
            workspace.remove_user(&name).await?;
            out.show(&json!({"removed": name}), || {
                format!("Removed {name} with their tokens and credentials.")
            })
        }
    }
}

async fn token(workspace: &Workspace, command: TokenCommand, out: Out) -> anyhow::Result<()> {
    match command {
        TokenCommand::Create { user, app, expires_in } => {
            let new =
                workspace.create_token(&workspace.user(&user).await?, app.as_deref(), expires_in).await?;
            out.show(&new, || new.token.clone())
        }
        TokenCommand::List { user } => {
            let tokens = workspace.tokens(super::user(workspace, user.as_deref()).await?.as_ref()).await?;
            let rows = tokens.iter().map(|one| {
                let expires = if one.expired {
                    "expired".into()
                } else {
                    one.expires_at.clone().unwrap_or("never".into())
                };
                [
                    one.id.clone(),
                    one.user.clone(),
                    one.app.clone().unwrap_or("all".into()),
                    one.created_at.clone(),
                    expires,
                ]
            });
            out.show(&json!({"tokens": tokens}), || {
                print::table(["Id", "User", "App", "Made", "Expires"], rows, "There are no tokens.")
            })
        }
        TokenCommand::Revoke { id } => {
            workspace.revoke_token(&if id == "-" { prompt::secret("Token")? } else { id }).await?;
            out.show(&json!({"revoked": true}), || "The token is revoked.".into())
        }
    }
}

async fn credential(workspace: &Workspace, command: CredentialCommand, out: Out) -> anyhow::Result<()> {
    let (CredentialCommand::Set(holder) | CredentialCommand::Remove(holder)) = &command;
    let (app, user) =
        (workspace.app(&holder.app).await?, super::user(workspace, holder.user.as_deref()).await?);
    if let CredentialCommand::Remove(_) = command {
        ensure!(workspace.remove_credential(&app, user.as_ref()).await?, "there is no such credential");
        return out.show(&json!({"removed": true}), || "The credential is removed.".into());
    }
    workspace.set_credential(&app, &app.draft, user.as_ref(), &prompt::secret("Credential")?).await?;
    let address = app.draft.base_url.as_deref().unwrap_or_default();
    out.show(&json!({"app": app.name, "base_url": address}), || {
        format!("The credential is sealed, for {address} alone.")
    })
}
