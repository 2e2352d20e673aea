//! Credentials for APIs, each bound to the origins, and any OAuth client, that the app had when it was entered.

use std::sync::Arc;

use footbridge_actions::{Credential, CredentialMode};
use footbridge_egress::origin_of;
pub(super) use footbridge_runtime::credentials::Sealed;
pub(crate) use footbridge_runtime::credentials::slot;
use footbridge_runtime::credentials::{self as vault, CredentialKey, Vault, VaultError};
use footbridge_store::{AppRecord, Owner, StoreError, Summary, User};
use secrecy::ExposeSecret;
use serde::Serialize;

use super::Workspace;
use crate::Error;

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

/// Where a user stands with an app's API.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    Connected,
    MustConnect,
    Shared,
    /// An admin has yet to give the shared credential.
    SharedMissing,
    NoneNeeded,
}

/// The start of the names of one holder's credentials for an app. The slot follows.
pub(super) fn prefix(app_id: &str, user_id: Option<&str>) -> String {
    format!("credential/{app_id}/{}/", user_id.unwrap_or("shared"))
}

fn slot_of(summary: &Summary) -> Option<String> {
    Some(slot(
        &origin_of(&summary.base_url.as_deref()?.parse().ok()?),
        summary.oauth.as_ref(),
    ))
}

fn name_of(app: &AppRecord, version: &Summary, user: Option<&User>) -> String {
    let holder = user
        .filter(|_| version.credentials == CredentialMode::Personal)
        .map(|user| user.id.as_str());
    prefix(&app.id, holder) + &slot_of(version).unwrap_or_default()
}

impl Workspace {
    /// A shared one, or `user`'s own, for the address in `version`: the app's draft or its live release.
    pub async fn set_credential(
        &self,
        app: &AppRecord,
        version: &Summary,
        user: Option<&User>,
        secret: &str,
    ) -> Result<(), Error> {
        self.keep_credential(
            app,
            version,
            user,
            Sealed {
                secret: secret.to_owned(),
                ..Sealed::default()
            },
        )
        .await
    }

    pub(super) async fn keep_credential(
        &self,
        app: &AppRecord,
        version: &Summary,
        user: Option<&User>,
        sealed: Sealed,
    ) -> Result<(), Error> {
        Credential::new(&sealed.secret)?;
        let name = &app.name;
        match (version.credentials, user) {
            (CredentialMode::Shared, Some(_)) => {
                return Err(Error::Invalid(format!(
                    "{name} has one credential for everyone. For personal ones, first run footbridge set {name} --credentials personal"
                )));
            }
            (CredentialMode::Personal, None) => {
                return Err(Error::Invalid(format!(
                    "each user of {name} has their own credential, so say whose this is with --user"
                )));
            }
            _ => {}
        }
        let own = slot_of(version).ok_or_else(|| Error::Invalid(format!("{name} has no address yet, and a credential is bound to one. Give it with footbridge set {name} --base-url URL")))?;
        let owner = Owner {
            app_id: Some(&app.id),
            user_id: user.map(|user| user.id.as_str()),
        };
        let prefix = prefix(&app.id, owner.user_id);
        // The live release keeps its own while the draft moves to a new address.
        let in_use: Vec<_> = app
            .live
            .iter()
            .map(|(_, live)| live)
            .chain([&app.draft])
            .filter_map(slot_of)
            .map(|slot| prefix.clone() + &slot)
            .collect();
        let mut replaced = self.store.secret_names(&prefix).await?;
        replaced.retain(|name| !in_use.contains(name));
        let sealed = Sealed {
            origins: [&version.hosts[..], &app.grants].concat(),
            scopes: version.oauth.clone().unwrap_or_default().scopes,
            ..sealed
        };
        self.seal_credential(&(prefix + &own), owner, &sealed, &replaced)
            .await?;
        self.record(format!(
            "set the credential of {} for {name}",
            user.map_or("everyone", |user| &user.name)
        ))
        .await;
        Ok(())
    }

    pub(super) async fn seal_credential(
        &self,
        name: &str,
        owner: Owner<'_>,
        sealed: &Sealed,
        replaced: &[String],
    ) -> Result<(), Error> {
        Ok(self
            .store
            .put_secret(
                name,
                owner,
                &serde_json::to_string(sealed)
                    .map_err(StoreError::from)?
                    .into(),
                replaced,
            )
            .await?)
    }

    pub(super) async fn unseal_credential(&self, name: &str) -> Result<Option<Sealed>, Error> {
        let read = |text: secrecy::SecretString| {
            serde_json::from_str(text.expose_secret())
                .map_err(|_| StoreError::Damaged("a credential".into()))
        };
        Ok(self.store.secret(name).await?.map(read).transpose()?)
    }

    pub async fn standing(
        &self,
        app: &AppRecord,
        version: &Summary,
        user: Option<&User>,
    ) -> Result<Standing, Error> {
        let is_good = match &version.oauth {
            Some(oauth) => self
                .unseal_credential(&name_of(app, version, user))
                .await?
                .is_some_and(|sealed| {
                    !sealed.is_refused
                        && oauth
                            .scopes
                            .iter()
                            .all(|scope| sealed.scopes.contains(scope))
                }),
            None => self.has_credential(app, version, user).await?,
        };
        Ok(match (version.credentials, is_good) {
            (CredentialMode::Personal, true) => Standing::Connected,
            (CredentialMode::Shared, true) => Standing::Shared,
            _ if !version.needs_sign_in => Standing::NoneNeeded,
            (CredentialMode::Personal, false) => Standing::MustConnect,
            _ if version.oauth_with_person() == Some(false) => Standing::Shared,
            _ => Standing::SharedMissing,
        })
    }

    /// Gives whether there was one.
    pub async fn remove_credential(
        &self,
        app: &AppRecord,
        user: Option<&User>,
    ) -> Result<bool, Error> {
        self.record(format!(
            "removed the credential of {} for {}",
            user.map_or("everyone", |user| &user.name),
            app.name
        ))
        .await;
        Ok(self
            .store
            .remove_secrets(&prefix(&app.id, user.map(|user| user.id.as_str())))
            .await?
            > 0)
    }

    /// Whether there is one for the address in `version`: the shared one, or `user`'s own.
    pub async fn has_credential(
        &self,
        app: &AppRecord,
        version: &Summary,
        user: Option<&User>,
    ) -> Result<bool, Error> {
        let name = name_of(app, version, user);
        Ok(self.store.secret_names(&name).await?.contains(&name))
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
