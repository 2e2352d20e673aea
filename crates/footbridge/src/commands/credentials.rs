//! The commands that give an app the secret for its API.

use anyhow::ensure;
use footbridge_manage::Workspace;
use footbridge_manage::actions::OAuth;
use serde_json::json;

use crate::cli::{CredentialCommand, OAuthArguments};
use crate::print::Out;
use crate::prompt;

pub async fn credential(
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
