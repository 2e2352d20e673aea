//! The service itself, with the setting that says which provider people sign in through.

use footbridge_domain::Actor;
use footbridge_egress::Grants;
use footbridge_egress::oauth::GuardedHttp;
use footbridge_error::Result;
use footbridge_store::{Store, StoreError};
use secrecy::SecretString;
use serde::{Deserialize, Serialize};

use super::discovery::discover;

/// The name of the setting that holds the provider, and of the secret that goes with it.
pub(super) const STORED_NAME: &str = "oidc";

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Provider {
    pub issuer: String,
    pub client_id: String,
    /// Whoever has an account there becomes a member. Otherwise they must be a user already, under
    /// their email address.
    pub admits_anyone: bool,
    /// The private or plain-HTTP origins that the operator allowed it.
    pub grants: Vec<String>,
}

/// Sets up the OpenID Connect provider, and signs people in through it.
#[derive(Clone)]
pub struct Oidc {
    pub(super) store: Store,
}

impl Oidc {
    pub fn new(store: Store) -> Self {
        Self { store }
    }

    /// This takes no actor, since the provider is offered to people who are not signed in.
    pub async fn provider(&self) -> Result<Option<Provider>> {
        let Some(json) = self.store.setting(STORED_NAME).await? else {
            return Ok(None);
        };
        // A damaged setting must not keep people from signing in with their passwords.
        Ok(serde_json::from_str(&json).unwrap_or_default())
    }

    /// Fails unless the provider answers under its issuer's address.
    pub async fn set_provider(
        &self,
        actor: &Actor,
        provider: &Provider,
        client_secret: &str,
    ) -> Result<()> {
        actor.require_admin()?;
        let grants = Grants::from(provider.grants.clone());
        discover(&provider.issuer, GuardedHttp::new(&grants)).await?;
        let secret = SecretString::from(client_secret.trim());
        self.save(actor, Some(provider), Some(&secret)).await
    }

    pub async fn remove_provider(&self, actor: &Actor) -> Result<()> {
        actor.require_admin()?;
        self.save(actor, None, None).await
    }

    async fn save(
        &self,
        actor: &Actor,
        provider: Option<&Provider>,
        secret: Option<&SecretString>,
    ) -> Result<()> {
        let json = serde_json::to_string(&provider).map_err(StoreError::from)?;
        let issuer = provider.map_or("none", |provider| &provider.issuer);
        let audit = actor.audit(format!("set the sign-in provider to {issuer}"));
        self.store
            .set_setting_with_secret(STORED_NAME, &json, secret, &audit)
            .await?;
        Ok(())
    }
}
