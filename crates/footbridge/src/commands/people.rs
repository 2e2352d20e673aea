//! The commands for users, their tokens and the provider that they sign in through.

use footbridge_manage::Workspace;
use footbridge_manage::workspace::Provider;
use serde_json::json;

use crate::cli::{ProviderCommand, TokenCommand, UserCommand};
use crate::print::{self, Out};
use crate::prompt;

pub async fn user(workspace: &Workspace, command: UserCommand, out: Out) -> anyhow::Result<()> {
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
            let rows = users
                .iter()
                .map(|user| [user.name.clone(), user.role.as_str().into()]);
            out.show(&json!({"users": users}), || {
                print::table(["User", "Role"], rows, "There are no users.")
            })
        }
        UserCommand::Invite { name } => {
            let secret = workspace.invite(&workspace.user(&name).await?).await?;
            let link = format!("{}/welcome/{secret}", super::server_url(workspace).await?);
            out.show(&json!({"link": link}), || link.clone())
        }
        UserCommand::Role { name, role } => {
            workspace.set_role(&name, role).await?;
            out.show(&workspace.user(&name).await?, || {
                format!("{name} is now {}.", role.as_str())
            })
        }
        UserCommand::Remove { name } => {
            workspace.remove_user(&name).await?;
            out.show(&json!({"removed": name}), || {
                format!("Removed {name} with their tokens and credentials.")
            })
        }
    }
}

pub async fn token(workspace: &Workspace, command: TokenCommand, out: Out) -> anyhow::Result<()> {
    match command {
        TokenCommand::Create {
            user,
            app,
            agent,
            expires_in,
        } => {
            let path = app.or(agent.map(|name| format!("agents/{name}")));
            let new = workspace
                .create_token(
                    &workspace.token_holder(&user).await?,
                    path.as_deref(),
                    expires_in,
                )
                .await?;
            out.show(&new, || new.token.clone())
        }
        TokenCommand::List { user } => {
            let holder = match user {
                Some(name) => Some(workspace.token_holder(&name).await?),
                None => None,
            };
            let tokens = workspace.tokens(holder.as_ref()).await?;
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
                print::table(
                    ["Id", "User", "App", "Made", "Expires"],
                    rows,
                    "There are no tokens.",
                )
            })
        }
        TokenCommand::Revoke { id } => {
            workspace
                .revoke_token(&if id == "-" {
                    prompt::secret("Token")?
                } else {
                    id
                })
                .await?;
            out.show(&json!({"revoked": true}), || "The token is revoked.".into())
        }
    }
}

pub async fn provider(
    workspace: &Workspace,
    command: ProviderCommand,
    out: Out,
) -> anyhow::Result<()> {
    match command {
        ProviderCommand::Set {
            issuer,
            client_id,
            admit_anyone,
        } => {
            let provider = Provider {
                grants: vec![issuer.origin().ascii_serialization()],
                issuer: issuer.into(),
                client_id,
                admits_anyone: admit_anyone,
            };
            workspace
                .set_provider(Some((&provider, &prompt::secret("Client secret")?)))
                .await?;
            out.show(&provider, || {
                format!("People can now sign in through {}.", provider.issuer)
            })
        }
        ProviderCommand::Remove => {
            workspace.set_provider(None).await?;
            out.show(&json!({"removed": true}), || {
                "The provider is removed.".into()
            })
        }
    }
}
