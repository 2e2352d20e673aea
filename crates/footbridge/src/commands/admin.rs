//! The commands for users, tokens, credentials and the store itself.

use anyhow::ensure;
use footbridge_manage::Workspace;
use footbridge_manage::actions::OAuth;
use footbridge_manage::store::{SealedRows, Store};
use footbridge_manage::workspace::{Provider, time};
use serde_json::json;

use crate::cli::{
    AdminCommand, CredentialCommand, KeyCommand, OAuthArguments, ProviderCommand, TokenCommand,
    UserCommand,
};
use crate::print::{self, Out, count};
use crate::prompt;

pub async fn run(workspace: &Workspace, command: AdminCommand, out: Out) -> anyhow::Result<()> {
    match command {
        AdminCommand::User(command) => user(workspace, command, out).await,
        AdminCommand::Token(command) => token(workspace, command, out).await,
        AdminCommand::Credential(command) => credential(workspace, command, out).await,
        AdminCommand::Members {
            app,
            only,
            everyone,
        } => {
            if everyone || only.is_some() {
                workspace.set_members(&app, only.as_deref()).await?;
            }
            let (record, users) = (workspace.app(&app).await?, workspace.store.users().await?);
            let names: Vec<_> = users
                .iter()
                .filter(|user| record.is_open_to(user))
                .map(|user| user.name.as_str())
                .collect();
            out.show(
                &json!({"everyone": record.members.is_none(), "users": names}),
                || match record.members {
                    None => format!("Every member may use {app}."),
                    Some(_) => format!("These may use {app}: {}", names.join(", ")),
                },
            )
        }
        AdminCommand::Oidc(ProviderCommand::Set {
            issuer,
            client_id,
            admit_anyone,
        }) => {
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
        AdminCommand::Oidc(ProviderCommand::Remove) => {
            workspace.set_provider(None).await?;
            out.show(&json!({"removed": true}), || {
                "The provider is removed.".into()
            })
        }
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
        AdminCommand::Key(KeyCommand::Rotate) => {
            let sealed = workspace.store.rotate_key().await?;
            out.show(&rows_as_json("sealed", sealed), || {
                format!(
                    "Sealed {} with the new key. Earlier backups need the old one.",
                    rows_in_words(sealed)
                )
            })
        }
        AdminCommand::Key(KeyCommand::Reset { yes }) => reset_key(&workspace.store, yes, out).await,
        AdminCommand::Backup { file } => {
            workspace.store.backup(&file).await?;
            out.show(&json!({"file": file}), || {
                format!(
                    "Copied the store to {}. Its credentials and conversations open only with the key, which is not in it.",
                    file.display()
                )
            })
        }
    }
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

async fn token(workspace: &Workspace, command: TokenCommand, out: Out) -> anyhow::Result<()> {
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

async fn credential(
    workspace: &Workspace,
    command: CredentialCommand,
    out: Out,
) -> anyhow::Result<()> {
    let holder = match &command {
        CredentialCommand::Set(holder) | CredentialCommand::Remove(holder) => holder,
        CredentialCommand::Oauth(arguments) => return oauth(workspace, arguments, out).await,
    };
    let (app, user) = (
        workspace.app(&holder.app).await?,
        super::user(workspace, holder.user.as_deref()).await?,
    );
    if let CredentialCommand::Remove(_) = command {
        ensure!(
            workspace.remove_credential(&app, user.as_ref()).await?,
            "there is no such credential"
        );
        return out.show(&json!({"removed": true}), || {
            "The credential is removed.".into()
        });
    }
    workspace
        .set_credential(
            &app,
            &app.draft,
            user.as_ref(),
            &prompt::secret("Credential")?,
        )
        .await?;
    let address = app.draft.base_url.as_deref().unwrap_or_default();
    out.show(&json!({"app": app.name, "base_url": address}), || {
        format!("The credential is sealed, for {address} alone.")
    })
}

async fn oauth(workspace: &Workspace, arguments: &OAuthArguments, out: Out) -> anyhow::Result<()> {
    let (name, mut grants) = (&arguments.app, arguments.private.grants());
    let Some(client_id) = arguments.client_id.clone() else {
        workspace.set_oauth(name, None, None, &grants).await?;
        return out.show(&json!({"oauth": null}), || {
            "OAuth is off in the draft.".into()
        });
    };
    let app = workspace.draft(name).await?.app;
    let declared = Workspace::declared_oauth(&app);
    let origin = |url: &str| url::Url::parse(url).ok().map(|url| url.origin());
    ensure!(
        arguments.token_url.is_some() || !declared.token_url.is_empty(),
        "the source declares no token endpoint. Give it with --token-url URL"
    );
    ensure!(
        arguments.token_url.is_some()
            || origin(&declared.token_url) == app.settings.base_url.as_deref().and_then(origin),
        "the source's token endpoint is not on the API's own origin. If you trust it with the client secret, confirm it with --token-url {}",
        declared.token_url
    );
    arguments.token_url.iter().for_each(|url| grants.add(url));
    let oauth = OAuth {
        client_id,
        authorization_url: arguments
            .authorization_url
            .clone()
            .map(String::from)
            .or(declared.authorization_url)
            .filter(|_| !arguments.client_credentials),
        token_url: arguments
            .token_url
            .clone()
            .map_or(declared.token_url, String::from),
        scopes: arguments.scope.clone(),
    };
    workspace
        .set_oauth(
            name,
            Some(&oauth),
            Some(&prompt::secret("Client secret")?),
            &grants,
        )
        .await?;
    let redirect = super::server_url(workspace).await? + "/oauth/callback";
    out.show(&json!({"oauth": oauth, "redirect_uri": redirect}), || match oauth.authorization_url {
  Some(_) => format!("Saved in the draft. Register the redirect address {redirect} with the API. People sign in from the console."),
  None => "Saved in the draft. Footbridge gets its own token by client credentials.".into(),
 })
}
