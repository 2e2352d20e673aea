//! The way to [`Credentials`], and forwarders to it and to the [`Vault`].

use std::sync::Arc;

use footbridge_actions::Credential;
use footbridge_domain::{Actor, AppRecord, Summary, User};
pub(crate) use footbridge_runtime::credentials::slot;
use footbridge_runtime::credentials::{self as vault, CredentialKey, Renewal, Vault, VaultError};

use super::Workspace;
pub use crate::credentials::Standing;
use crate::credentials::{Credentials, Holder, Place, Stage};
use crate::{Error, LiveApp};

#[derive(Clone)]
pub(crate) enum StoredCredential {
    Missing,
    /// There is one, but it was given for another address.
    Elsewhere,
    Found(Arc<Found>),
}

pub(crate) struct Found {
    pub credential: Arc<Credential>,
    pub origins: Vec<String>,
    /// For one that came by OAuth: its hash, to tell whether it has been renewed since.
    pub version: Option<String>,
    pub renew_at: Option<i64>,
    pub has_refresh_token: bool,
    pub scopes: Vec<String>,
    pub is_refused: bool,
}

fn actor_for(user: Option<&User>) -> Actor {
    user.cloned().map_or(Actor::Operator, Actor::User)
}

impl Workspace {
    pub fn credentials(&self) -> Credentials {
        Credentials::new(self.store.clone())
    }

    pub async fn set_credential(
        &self,
        app: &AppRecord,
        _draft: &Summary,
        user: Option<&User>,
        secret: &str,
    ) -> Result<(), Error> {
        let place = Place {
            app: &app.name,
            stage: Stage::Draft,
            holder: user.map_or(Holder::Everyone, Holder::User),
        };
        Ok(self
            .credentials()
            .set(&Actor::Operator, place, secret)
            .await?)
    }

    pub async fn standing(
        &self,
        app: &AppRecord,
        version: &Summary,
        user: Option<&User>,
    ) -> Result<Standing, Error> {
        Ok(self
            .credentials()
            .standing(&actor_for(user), app, version)
            .await?)
    }

    pub async fn has_credential(
        &self,
        app: &AppRecord,
        version: &Summary,
        user: Option<&User>,
    ) -> Result<bool, Error> {
        Ok(self
            .credentials()
            .is_saved(&actor_for(user), app, version)
            .await?)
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

    pub(crate) async fn credential(
        &self,
        app_id: &str,
        user_id: Option<&str>,
        slot: &str,
    ) -> Result<StoredCredential, Error> {
        let key = CredentialKey::new(app_id, user_id, slot);
        let vault = Vault::new(self.store.clone());
        Ok(match vault.credential(&key).await? {
            vault::StoredCredential::Missing => StoredCredential::Missing,
            vault::StoredCredential::Elsewhere => StoredCredential::Elsewhere,
            vault::StoredCredential::Found(found) => StoredCredential::Found(Arc::new(Found {
                credential: found.credential.clone(),
                origins: found.origins.clone(),
                version: found.version.clone(),
                renew_at: found.renew_at,
                has_refresh_token: found.has_refresh_token,
                scopes: found.scopes.clone(),
                is_refused: found.is_refused,
            })),
        })
    }

    pub(crate) async fn mark_refused(
        &self,
        app_id: &str,
        user_id: Option<&str>,
        slot: &str,
        version: &str,
        is_refused: bool,
    ) -> Result<(), Error> {
        let key = CredentialKey::new(app_id, user_id, slot);
        let vault = Vault::new(self.store.clone());
        Ok(vault.mark_refused(&key, version, is_refused).await?)
    }
}

impl From<VaultError> for Error {
    fn from(error: VaultError) -> Self {
        match error {
            VaultError::Store(error) => Self::Store(error),
            error => Self::Typed(error.into()),
        }
    }
}
