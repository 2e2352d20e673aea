//! The credential for one call. It is never anyone else's.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use footbridge_actions::{Auth, CredentialMode};
use footbridge_store::{StoreError, now};

use super::{Cache, POLL, Registry};
use crate::call::WAIT_AFTER_SENDING;
use crate::workspace::{Found, StoredCredential};
use crate::{Access, Denied, Error, LiveApp};

/// After a renewal fails, the calls that waited for it get its error, and do not each try again.
const FAILURE_STANDS: Duration = Duration::from_secs(3);
/// A little longer than a token endpoint may take.
const RENEWAL_TIME: Duration = Duration::from_secs(35);

/// App, holder and slot.
pub(super) type Key = (String, Option<String>, String);
type LastFailure = tokio::sync::Mutex<Option<(Instant, String)>>;
pub(super) type Renewals = Mutex<HashMap<Key, Arc<LastFailure>>>;

fn key(access: &Access, live: &LiveApp) -> Key {
    let is_personal = live.release.app().settings.credentials == CredentialMode::Personal;
    (
        access.app.id.clone(),
        is_personal.then(|| access.caller.id.clone()),
        live.slot.clone(),
    )
}

impl Found {
    fn lacks_scopes(&self, live: &LiveApp) -> bool {
        live.scopes.iter().any(|scope| !self.scopes.contains(scope))
    }

    /// Its version, where a new token can be had without a person.
    pub fn renewable(&self, live: &LiveApp) -> Option<String> {
        let oauth = live.release.app().settings.oauth.as_ref()?;
        self.version
            .clone()
            .filter(|_| self.has_refresh_token || oauth.authorization_url.is_none())
    }
}

impl Registry {
    fn remedy(&self, access: &Access, is_personal: bool) -> String {
        let (app, user) = (&access.app.name, &access.caller.name);
        match (is_personal, self.console_url()) {
            (true, Some(url)) => format!(
                "The user connects their account at this link, and then the call can be repeated: {url}/connect/{app}"
            ),
            (true, None) => {
                format!("It is entered with footbridge credential set {app} --user {user}")
            }
            (false, _) => {
                format!(
                    "An admin enters it in the console, or with footbridge credential set {app}"
                )
            }
        }
    }

    /// Takes note of how the API answered a person's OAuth token, and says if they should connect again.
    pub(crate) async fn after_answer(
        &self,
        access: &Access,
        live: &LiveApp,
        found: &Found,
        status: u16,
    ) -> Option<String> {
        let version = found.version.as_deref()?;
        let (key, is_refused) = (
            key(access, live),
            status == 401 && found.renewable(live).is_none(),
        );
        // The mark is only for the console, and a later answer sets it as well.
        if is_refused != found.is_refused
            && !self.workspace.store.is_locked()
            && let Err(error) =
                Box::pin(self.asking_within(
                    WAIT_AFTER_SENDING,
                    self.workspace.mark_refused(
                        &key.0,
                        key.1.as_deref(),
                        &key.2,
                        version,
                        is_refused,
                    ),
                ))
                .await
        {
            tracing::error!("{error}");
        }
        let why = match status {
            401 | 403 if found.lacks_scopes(live) => {
                "The app needs more permissions than its connection was given."
            }
            _ if is_refused => "The connection may have been revoked.",
            _ => return None,
        };
        Some(format!("{why} {}", self.remedy(access, key.1.is_some())))
    }

    async fn stored(&self, key: &Key) -> Result<StoredCredential, String> {
        let cache = self.cache();
        if let Some(stored) = cache.credentials.get(key) {
            return Ok(stored);
        }
        Box::pin(self.asking(self.load_credential(key, &cache)))
            .await
            .map_err(|error| match error {
                Error::Store(StoreError::Database(_)) => {
                    format!("its credential cannot be read. {}", Denied::Unavailable)
                }
                error => {
                    tracing::error!("{error}");
                    "the stored credential cannot be read. The server's log says why.".into()
                }
            })
    }

    pub(super) async fn load_credential(
        &self,
        key: &Key,
        cache: &Cache,
    ) -> Result<StoredCredential, Error> {
        let stored = self
            .workspace
            .credential(&key.0, key.1.as_deref(), &key.2)
            .await?;
        Ok(cache.credentials.keep(key.clone(), stored))
    }

    /// For a call to `origin`, or why that cannot be made. `rejected` is the version that the API has just refused.
    pub(crate) async fn credential(
        &self,
        access: &Access,
        live: &Arc<LiveApp>,
        origin: &str,
        rejected: Option<String>,
    ) -> Result<Option<Arc<Found>>, String> {
        let settings = &live.release.app().settings;
        if settings.auth == Auth::None {
            return Ok(None);
        }
        let key = key(access, live);
        let is_personal = key.1.is_some();
        let mut stored = self.stored(&key).await?;
        // A token is renewed before it expires, so it may well serve while a new one could not be stored.
        let is_due = |found: &Found| {
            found.renew_at.is_some_and(|at| at <= now()) && !self.workspace.store.is_locked()
        };
        let stale = match (&stored, &settings.oauth) {
            (StoredCredential::Found(found), Some(oauth))
                if rejected.is_some()
                    || (oauth.authorization_url.is_none()
                        && found.version.is_some()
                        && found.lacks_scopes(live))
                    || is_due(found) =>
            {
                Some(rejected.or(found.version.clone()))
            }
            (StoredCredential::Missing, Some(oauth)) if oauth.authorization_url.is_none() => {
                Some(None)
            }
            _ => None,
        };
        if let Some(stale) = stale {
            Box::pin(self.renew(&key, live, stale)).await?;
            stored = self.stored(&key).await?;
        }
        let remedy = || self.remedy(access, is_personal);
        match stored {
            StoredCredential::Found(found) if found.origins.iter().any(|own| own == origin) => {
                Ok(Some(found))
            }
            StoredCredential::Missing if !is_personal && settings.oauth.is_none() => Ok(None),
            StoredCredential::Missing => Err(format!(
                "it is not connected: there is no credential for the API. {}",
                remedy()
            )),
            _ => Err(format!(
                "the credential was given for another address than {origin}, so it must be entered again. {}",
                remedy()
            )),
        }
    }

    /// It runs as a task of its own, so that a caller who hangs up cannot lose a rotated refresh token.
    async fn renew(
        &self,
        key: &Key,
        live: &Arc<LiveApp>,
        stale: Option<String>,
    ) -> Result<(), String> {
        let turn = self
            .renewals
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(key.clone())
            .or_default()
            .clone();
        let patience = live.patience();
        let (workspace, live, (app_id, holder, _)) =
            (self.workspace.clone(), live.clone(), key.clone());
        let renewing = tokio::spawn(async move {
            let mut failure = turn.lock().await;
            if failure
                .as_ref()
                .is_none_or(|(at, _)| at.elapsed() > FAILURE_STANDS)
            {
                *failure = workspace
                    .renew(&app_id, holder.as_deref(), &live, stale.as_deref())
                    .await
                    .err()
                    .map(|error| (Instant::now(), error.to_string()));
            }
            failure.as_ref().map_or(Ok(()), |(_, why)| Err(why.clone()))
        });
        let locked_too_long = async {
            tokio::time::sleep(patience).await;
            while !self.workspace.store.is_locked() {
                tokio::time::sleep(POLL).await;
            }
        };
        let outcome = tokio::select! {
            renewed = tokio::time::timeout(RENEWAL_TIME, renewing) => match renewed {
                Ok(Ok(outcome)) => outcome,
                _ => Err("it took too long".into()),
            },
            () = locked_too_long => Err("the server's database is locked".into()),
        };
        outcome.map_err(|why| {
            format!("the credential could not be renewed: {why}. Try again later.")
        })?;
        self.refresh()
            .await
            .map_err(|_| "the renewed credential cannot be read. Try again later.".into())
    }
}
