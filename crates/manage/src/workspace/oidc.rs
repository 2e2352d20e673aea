//! Signing in to the console through an OpenID Connect provider.

use std::time::Duration;

use base64::Engine;
use footbridge_egress::Grants;
use footbridge_store::{Owner, Role, StoreError, Ticket, User, now};
use secrecy::ExposeSecret;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;

use super::Workspace;
use crate::oauth_client::{OAuthClient, consent_url, get_json};
use crate::{Error, new_token};
use footbridge_domain::hashed;

const NAME: &str = "oidc";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Provider {
    pub issuer: String,
    pub client_id: String,
    /// Whoever has an account there becomes a member. Otherwise they must be a user already, under their email address.
    pub admits_anyone: bool,
    pub grants: Vec<String>,
}

#[derive(Deserialize)]
struct Discovered {
    issuer: String,
    authorization_endpoint: String,
    token_endpoint: String,
    userinfo_endpoint: Option<String>,
}

impl Provider {
    async fn discover(&self) -> Result<Discovered, Error> {
        let issuer = self.issuer.trim_end_matches('/');
        let found: Discovered = get_json(
            &format!("{issuer}/.well-known/openid-configuration"),
            &self.grants.clone().into(),
            None,
        )
        .await?;
        let mismatch = Error::Invalid(format!(
            "the provider calls itself {:.200}, not {issuer}",
            found.issuer
        ));
        if found.issuer.trim_end_matches('/') == issuer {
            Ok(found)
        } else {
            Err(mismatch)
        }
    }
}

impl Workspace {
    pub async fn provider(&self) -> Result<Option<Provider>, Error> {
        Ok(self
            .store
            .setting(NAME)
            .await?
            .and_then(|text| serde_json::from_str(&text).ok())
            .flatten())
    }

    pub async fn set_provider(&self, provider: Option<(&Provider, &str)>) -> Result<(), Error> {
        match provider {
            Some((provider, secret)) => {
                provider.discover().await?;
                self.store
                    .put_secret(NAME, Owner::default(), &secret.trim().into(), &[])
                    .await?;
            }
            None => drop(self.store.remove_secrets(NAME).await?),
        }
        let provider = provider.map(|(provider, _)| provider);
        self.store
            .set_setting(
                NAME,
                &serde_json::to_string(&provider).map_err(StoreError::from)?,
            )
            .await?;
        self.record(format!(
            "set the sign-in provider to {}",
            provider.map_or("none", |provider| &provider.issuer)
        ))
        .await;
        Ok(())
    }

    /// Gives where to send the person, and a secret for their browser to keep until they are back.
    pub async fn begin_provider_sign_in(
        &self,
        back_to: &str,
        then: &str,
    ) -> Result<(Url, String), Error> {
        let (provider, secret) = (
            self.provider().await?.ok_or_else(no_provider)?,
            new_token()?,
        );
        let state = hashed(&secret);
        let pairs = [
            ("client_id", &*provider.client_id),
            ("redirect_uri", back_to),
            ("scope", "openid profile email"),
            ("state", &state),
            ("nonce", &hashed(&state)),
        ];
        let url = consent_url(
            &provider.discover().await?.authorization_endpoint,
            &secret,
            &pairs,
        )?;
        self.store
            .add_ticket(NAME, &Ticket::new(state, Duration::from_secs(600), then))
            .await?;
        Ok((url, secret))
    }

    /// Gives the user, and where they were going.
    pub async fn finish_provider_sign_in(
        &self,
        back_to: &str,
        secret: &str,
        state: &str,
        code: &str,
    ) -> Result<(User, String), Error> {
        let started = self
            .store
            .take_ticket::<String>(NAME, &hashed(secret))
            .await?
            .filter(|started| started.key == state);
        let started = started.ok_or_else(|| {
            Error::Invalid(
                "this sign-in was not started in this browser, or took too long. Start again"
                    .into(),
            )
        })?;
        let provider = self.provider().await?.ok_or_else(no_provider)?;
        let (found, client_secret, grants) = (
            provider.discover().await?,
            self.store.secret(NAME).await?,
            Grants::from(provider.grants.clone()),
        );
        let client = OAuthClient {
            id: &provider.client_id,
            secret: client_secret.as_ref().map(|secret| secret.expose_secret()),
            token_url: &found.token_endpoint,
            grants: &grants,
        };
        let granted = client
            .token(&[
                ("grant_type", "authorization_code"),
                ("code", code),
                ("redirect_uri", back_to),
                ("code_verifier", secret),
            ])
            .await?;
        // The token came straight from the provider's own endpoint, which OpenID Connect accepts in place of its signature.
        let payload = granted.id_token.as_deref().and_then(|token| {
            base64::engine::general_purpose::URL_SAFE_NO_PAD
                .decode(token.split('.').nth(1)?)
                .ok()
        });
        let mut claims: Value = payload
            .and_then(|payload| serde_json::from_slice(&payload).ok())
            .unwrap_or_default();
        let text = |claims: &Value, key: &str| {
            claims
                .get(key)
                .and_then(Value::as_str)
                .unwrap_or_default()
                .to_owned()
        };
        let is_for_us = claims.get("aud").is_some_and(|audience| {
            *audience == *provider.client_id
                || *audience == serde_json::json!([provider.client_id])
                || text(&claims, "azp") == provider.client_id
        });
        let is_current = claims
            .get("exp")
            .and_then(Value::as_i64)
            .is_some_and(|expiry| expiry > now() / 1_000_000);
        let subject = text(&claims, "sub");
        if !is_for_us
            || !is_current
            || subject.is_empty()
            || text(&claims, "iss") != found.issuer
            || text(&claims, "nonce") != hashed(state)
        {
            return Err(Error::Invalid(
                "the provider's ID token is not valid for this sign-in".into(),
            ));
        }
        let identity = format!("{} {subject}", found.issuer);
        if let Some(user) = self.store.user_by_identity(&identity).await? {
            return Ok((user, started.value));
        }
        if let Some(endpoint) = found
            .userinfo_endpoint
            .filter(|_| claims.get("email").is_none())
        {
            claims = Some(get_json(&endpoint, &grants, Some(&granted.access_token)).await?)
                .filter(|more| text(more, "sub") == subject)
                .unwrap_or_default();
        }
        // People choose their own names at a provider, so only a verified address may match a user who exists.
        let email = Some(text(&claims, "email").to_lowercase()).filter(|email| {
            email.contains('@') && claims.get("email_verified") == Some(&true.into())
        });
        let user = match self
            .store
            .user(email.as_deref().unwrap_or_default())
            .await?
        {
            Some(user) => user,
            None if provider.admits_anyone => {
                self.acting_as("the sign-in provider")
                    .add_user(
                        &email.unwrap_or(text(&claims, "preferred_username").replace('@', "")),
                        Role::Member,
                    )
                    .await?
            }
            None => {
                return Err(Error::Invalid(
                    "you have no account here. Ask an admin to add you under your verified email address"
                        .into(),
                ));
            }
        };
        match self.store.set_identity(&user.id, &identity).await? {
            true => Ok((user, started.value)),
            false => Err(Error::Invalid(
                "another account at the provider is linked to this user".into(),
            )),
        }
    }
}

fn no_provider() -> Error {
    Error::NotFound("no sign-in provider is set up".into())
}
