//! The credential for one call. It is never anyone else's.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use footbridge_actions::{Auth, CredentialMode};
use footbridge_store::now;

use super::Hub;
use crate::workspace::{Found, StoredCredential};
use crate::{Access, LiveApp};

/// After a renewal fails, the calls that waited for it get its error, and do not each try again.
const FAILURE_STANDS: Duration = Duration::from_secs(3);

/// App, holder and origin.
type Key = (String, Option<String>, String);
type LastFailure = tokio::sync::Mutex<Option<(Instant, String)>>;
pub(super) type Renewals = Mutex<HashMap<Key, Arc<LastFailure>>>;

impl Hub {
    async fn stored(&self, key: &Key) -> Result<StoredCredential, String> {
        let memory = self.memory();
        if let Some(stored) = memory.credentials.get(key) {
            return Ok(stored);
        }
        let stored = self.workspace.credential(&key.0, key.1.as_deref(), &key.2).await.map_err(|error| {
            tracing::error!("{error}");
            "the stored credential cannot be read. The server's log says why."
        })?;
        Ok(memory.credentials.keep(key.clone(), stored))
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
        let is_personal = settings.credentials == CredentialMode::Personal;
        let key =
            (access.app.id.clone(), is_personal.then(|| access.caller.id.clone()), live.origin().to_owned());
        let mut stored = self.stored(&key).await?;
        let stale = match (&stored, &settings.oauth) {
            (StoredCredential::Found(found), Some(_))
                if rejected.is_some() || found.renew_at.is_some_and(|at| at <= now()) =>
            {
                Some(rejected.or(found.version.clone()))
            }
            (StoredCredential::Missing, Some(oauth)) if oauth.authorization_url.is_none() => Some(None),
            _ => None,
        };
        if let Some(stale) = stale {
            self.renew(&key, live, stale).await?;
            stored = self.stored(&key).await?;
        }
        let (app, user) = (&access.app.name, &access.caller.name);
        let remedy = || match (is_personal, self.console_url()) {
            (true, Some(url)) => format!(
                "Give the user this link to connect their account, then repeat the call: {url}/connect/{app}"
            ),
            (true, None) => format!("It is entered with footbridge credential set {app} --user {user}"),
            (false, _) => {
                format!("An admin enters it in the console, or with footbridge credential set {app}")
            }
        };
        match stored {
            StoredCredential::Found(found) if found.origins.iter().any(|own| own == origin) => {
                Ok(Some(found))
            }
            StoredCredential::Missing if !is_personal && settings.oauth.is_none() => Ok(None),
            StoredCredential::Missing => {
                Err(format!("it is not connected: there is no credential for the API. {}", remedy()))
            }
            _ => Err(format!(
                "the credential was given for another address than {origin}, so it must be entered again. {}",
                remedy()
            )),
        }
    }

    /// It runs as a task of its own, so that a caller who hangs up cannot lose a rotated refresh token.
    async fn renew(&self, key: &Key, live: &Arc<LiveApp>, stale: Option<String>) -> Result<(), String> {
        let turn = self
            .renewals
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(key.clone())
            .or_default()
            .clone();
        let (workspace, live, (app_id, holder, _)) = (self.workspace.clone(), live.clone(), key.clone());
        let renewing = tokio::spawn(async move {
            let mut failure = turn.lock().await;
            if failure.as_ref().is_none_or(|(at, _)| at.elapsed() > FAILURE_STANDS) {
                *failure = workspace
                    .renew(&app_id, holder.as_deref(), &live, stale.as_deref())
                    .await
                    .err()
                    .map(|error| (Instant::now(), error.to_string()));
            }
            failure.as_ref().map_or(Ok(()), |(_, why)| Err(why.clone()))
        });
        let outcome = tokio::time::timeout(Duration::from_secs(35), renewing)
            .await
            .ok()
            .and_then(Result::ok)
            .unwrap_or(Err("it took too long".into()));
        outcome.map_err(|why| format!("the credential could not be renewed: {why}. Try again later."))?;
        self.refresh().await.map_err(|_| "the renewed credential cannot be read. Try again later.".into())
    }
}
