//! Getting and renewing an API's credential by OAuth 2.

use std::time::Duration;

use footbridge_actions::{App, Auth, CredentialMode, OAuth};
use footbridge_egress::{Destination, Grants, origin_of};
use footbridge_runtime::credentials::{CredentialKey, Renewal, Vault};
use footbridge_store::{AppRecord, Draft, Owner, Ticket, User};
use secrecy::ExposeSecret;
use serde::{Deserialize, Serialize};
use url::Url;

use super::Workspace;
use super::credentials::Sealed;
use crate::access::hashed;
use crate::oauth_client::{Granted, NotGranted, OAuthClient, consent_url, parse_url};
use crate::{Error, LiveApp, new_token};

const CONNECTING: &str = "connecting";

#[derive(Serialize, Deserialize)]
struct Connecting {
    app: String,
    is_for_draft: bool,
    /// The version that it began with: a code is good only at the server that gave it.
    hash: String,
    then: String,
}

/// A client's secret goes only to the origin that it was entered for.
fn secret_name(app_id: &str, oauth: &OAuth) -> Result<String, Error> {
    Ok(format!(
        "oauth/{app_id}/{}/{}",
        origin_of(&parse_url(&oauth.token_url)?),
        oauth.client_id
    ))
}

fn sealed(granted: Granted, oauth: &OAuth, earlier: Sealed) -> Sealed {
    Sealed {
        renew_at: granted.renew_at(),
        secret: granted.access_token,
        refresh_token: granted.refresh_token.or(earlier.refresh_token),
        token_url: Some(oauth.token_url.clone()),
        ..earlier
    }
}

impl Workspace {
    /// What the source declares, for the owner to confirm.
    pub fn declared_oauth(app: &App) -> OAuth {
        let scheme = app
            .schemes
            .iter()
            .filter(|scheme| scheme.token_url.is_some())
            .min_by_key(|scheme| scheme.authorization_url.is_none());
        let base = app
            .settings
            .base_url
            .as_deref()
            .and_then(|base| Url::parse(&format!("{base}/")).ok());
        let whole = |url: &Option<String>| {
            Url::options()
                .base_url(base.as_ref())
                .parse(url.as_deref()?)
                .ok()
                .map(String::from)
        };
        let (authorization_url, token_url) = scheme
            .map(|scheme| (whole(&scheme.authorization_url), whole(&scheme.token_url)))
            .unwrap_or_default();
        OAuth {
            authorization_url,
            token_url: token_url.unwrap_or_default(),
            ..OAuth::default()
        }
    }

    /// Changes the draft. With no `secret`, one that was entered before stays.
    pub async fn set_oauth(
        &self,
        name: &str,
        oauth: Option<&OAuth>,
        secret: Option<&str>,
        grants: &Grants,
    ) -> Result<(), Error> {
        let app = self.app(name).await?;
        if let Some(oauth) = oauth {
            let mut all = Grants::from(app.grants.clone());
            all.extend(grants);
            Destination::new(&parse_url(&oauth.token_url)?, &all)
                .map_err(|refused| Error::Invalid(format!("the token endpoint {refused}")))?;
        }
        let set = |app: &mut App| {
            match (
                std::mem::replace(&mut app.settings.oauth, oauth.cloned()),
                oauth,
            ) {
                (_, Some(_)) => app.settings.auth = Auth::Bearer,
                (Some(_), None) if !app.schemes.is_empty() => app.settings.auth = Auth::Declared,
                _ => {}
            }
            Ok(())
        };
        self.edit(name, None, grants, set).await?;
        if let Some((oauth, secret)) = oauth.zip(secret) {
            self.store
                .put_secret(
                    &secret_name(&app.id, oauth)?,
                    Owner {
                        app_id: Some(&app.id),
                        user_id: None,
                    },
                    &secret.trim().into(),
                    &[],
                )
                .await?;
        }
        Ok(())
    }

    async fn token(
        &self,
        app_id: &str,
        oauth: &OAuth,
        grants: &Grants,
        form: &[(&str, &str)],
    ) -> Result<Result<Granted, NotGranted>, Error> {
        let secret = self.store.secret(&secret_name(app_id, oauth)?).await?;
        Ok(OAuthClient {
            id: &oauth.client_id,
            secret: secret.as_ref().map(|secret| secret.expose_secret()),
            token_url: &oauth.token_url,
            grants,
        }
        .token(form)
        .await)
    }

    /// Admins connect the draft, and everyone else the live release. Only an admin gives a shared credential.
    async fn connectable(
        &self,
        name: &str,
        user: &User,
        is_for_draft: bool,
    ) -> Result<(AppRecord, footbridge_store::Summary, App), Error> {
        let is_admin = user.role == footbridge_store::Role::Admin;
        let (record, version, app) = if is_for_draft && is_admin {
            let Draft { record, app } = self.draft(name).await?;
            (record.clone(), record.draft, app)
        } else {
            let (record, live) = self.usable_app(name, user).await?;
            let app = self
                .store
                .release(
                    &record.id,
                    record.live.as_ref().map_or(0, |(number, _)| *number),
                )
                .await?;
            (record, live, app)
        };
        if version.oauth_with_person() != Some(true)
            || (version.credentials == CredentialMode::Shared && !is_admin)
        {
            return Err(Error::Invalid(
                "this app is not connected to by signing in".into(),
            ));
        }
        Ok((record, version, app))
    }

    async fn verifier(&self, state: &str) -> Result<String, Error> {
        Ok(hashed(
            &(self.store.shared_random("pkce_key").await? + state),
        ))
    }

    /// Where to send the person. They come back to `back_to`, and go on to `then`.
    pub async fn begin_connecting(
        &self,
        name: &str,
        user: &User,
        is_for_draft: bool,
        back_to: &str,
        then: &str,
    ) -> Result<Url, Error> {
        let ((record, version, app), state) = (
            self.connectable(name, user, is_for_draft).await?,
            new_token()?,
        );
        let oauth = app.settings.oauth.clone().unwrap_or_default();
        let connecting = Connecting {
            app: name.to_owned(),
            is_for_draft,
            hash: version.hash,
            then: then.to_owned(),
        };
        self.store
            .add_ticket(
                CONNECTING,
                &Ticket::new(hashed(&state), Duration::from_secs(900), connecting)
                    .of_user(&user.id)
                    .of_app(&record.id),
            )
            .await?;
        let pairs = [
            ("client_id", &*oauth.client_id),
            ("redirect_uri", back_to),
            ("scope", &app.scopes().join(" ")),
            ("state", &state),
        ];
        consent_url(
            oauth.authorization_url.as_deref().unwrap_or_default(),
            &self.verifier(&state).await?,
            &pairs,
        )
    }

    /// Only the user who began may finish, or anyone could have their account connected for someone else.
    /// Gives where they were going.
    pub async fn finish_connecting(
        &self,
        user: &User,
        back_to: &str,
        state: &str,
        code: &str,
    ) -> Result<String, Error> {
        let again = || {
            Error::Invalid(
                "you did not start this connection, or it took too long. Start again".into(),
            )
        };
        let began = self
            .store
            .take_ticket::<Connecting>(CONNECTING, &hashed(state))
            .await?
            .filter(|began| began.user_id.as_ref() == Some(&user.id));
        let Connecting {
            app: name,
            is_for_draft,
            hash,
            then,
        } = began.ok_or_else(again)?.value;
        let (record, version, app) = self.connectable(&name, user, is_for_draft).await?;
        let (oauth, verifier) = (
            app.settings
                .oauth
                .filter(|_| version.hash == hash)
                .ok_or_else(again)?,
            self.verifier(state).await?,
        );
        let form = [
            ("grant_type", "authorization_code"),
            ("code", code),
            ("redirect_uri", back_to),
            ("code_verifier", &verifier),
        ];
        let granted = self
            .token(&record.id, &oauth, &record.grants.clone().into(), &form)
            .await??;
        let holder = Some(user).filter(|_| version.credentials == CredentialMode::Personal);
        self.keep_credential(
            &record,
            &version,
            holder,
            sealed(granted, &oauth, Sealed::default()),
        )
        .await?;
        Ok(then)
    }

    pub(crate) async fn renew(
        &self,
        app_id: &str,
        holder: Option<&str>,
        live: &LiveApp,
        stale: Option<&str>,
    ) -> Result<(), Error> {
        let settings = &live.release.app().settings;
        let Some(oauth) = &settings.oauth else {
            return Ok(());
        };
        let renewal = Renewal {
            oauth,
            scopes: &live.scopes,
            hosts: &settings.hosts,
            grants: &live.grants,
            stale_version: stale,
        };
        let key = CredentialKey::new(app_id, holder, &live.slot);
        Ok(Vault::new(self.store.clone()).renew(&key, renewal).await?)
    }
}
