//! Credentials for APIs, each bound to the origins that the app had when it was entered.

use std::sync::Arc;

use footbridge_actions::{Credential, CredentialMode};
use footbridge_egress::origin_of;
use footbridge_store::{AppRecord, Owner, StoreError, Summary, User};
use secrecy::ExposeSecret;
use serde::{Deserialize, Serialize};

use super::Workspace;
use crate::Error;

#[derive(Serialize, Deserialize)]
struct Sealed {
    secret: String,
    /// Besides the origin in its name.
    origins: Vec<String>,
}

#[derive(Clone)]
pub(crate) enum StoredCredential {
    Missing,
    /// There is one, but it was given for another address.
    Elsewhere,
    Found {
        credential: Arc<Credential>,
        origins: Vec<String>,
    },
}

/// The start of the names of one holder's credentials for an app. The origin follows.
fn prefix(app_id: &str, user_id: Option<&str>) -> String {
    format!("credential/{app_id}/{}/", user_id.unwrap_or("shared"))
}

fn origin(summary: &Summary) -> Option<String> {
    Some(origin_of(&summary.base_url.as_deref()?.parse().ok()?))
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
        Credential::new(secret)?;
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
        let own = origin(version).ok_or_else(|| Error::Invalid(format!("{name} has no address yet, and a credential is bound to one. Give it with footbridge set {name} --base-url URL")))?;
        let owner = Owner { app_id: Some(&app.id), user_id: user.map(|user| user.id.as_str()) };
        let prefix = prefix(&app.id, owner.user_id);
        // The live release keeps its own while the draft moves to a new address.
        let in_use: Vec<_> = app
            .live
            .iter()
            .map(|(_, live)| live)
            .chain([&app.draft])
            .filter_map(origin)
            .map(|origin| prefix.clone() + &origin)
            .collect();
        let mut replaced = self.store.secret_names(&prefix).await?;
        replaced.retain(|name| !in_use.contains(name));
        let sealed =
            Sealed { secret: secret.to_owned(), origins: [&version.hosts[..], &app.grants].concat() };
        let text = serde_json::to_string(&sealed).map_err(StoreError::from)?;
        Ok(self.store.put_secret(&(prefix + &own), owner, &text.into(), &replaced).await?)
    }

    /// Gives whether there was one.
    pub async fn remove_credential(&self, app: &AppRecord, user: Option<&User>) -> Result<bool, Error> {
        Ok(self.store.remove_secrets(&prefix(&app.id, user.map(|user| user.id.as_str()))).await? > 0)
    }

    /// Whether there is one for the address in `version`: the shared one, or `user`'s own.
    pub async fn has_credential(
        &self,
        app: &AppRecord,
        version: &Summary,
        user: Option<&User>,
    ) -> Result<bool, Error> {
        let holder =
            user.filter(|_| version.credentials == CredentialMode::Personal).map(|user| user.id.as_str());
        let prefix = prefix(&app.id, holder);
        Ok(self.store.secret_names(&prefix).await?.contains(&(prefix + &origin(version).unwrap_or_default())))
    }

    pub(crate) async fn credential(
        &self,
        app_id: &str,
        user_id: Option<&str>,
        origin: &str,
    ) -> Result<StoredCredential, Error> {
        let prefix = prefix(app_id, user_id);
        let Some(text) = self.store.secret(&format!("{prefix}{origin}")).await? else {
            let has_other = !self.store.secret_names(&prefix).await?.is_empty();
            return Ok(if has_other { StoredCredential::Elsewhere } else { StoredCredential::Missing });
        };
        let Sealed { secret, mut origins } = serde_json::from_str(text.expose_secret())
            .map_err(|_| StoreError::Damaged("a credential".into()))?;
        origins.push(origin.to_owned());
        Ok(StoredCredential::Found { credential: Arc::new(Credential::new(&secret)?), origins })
    }
}
