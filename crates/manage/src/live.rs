//! A release with what it needs to make calls.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use footbridge_actions::{App, Credential, Release};
use footbridge_egress::{Destination, Grants, origin_of};
use url::Url;

use crate::Error;

/// The part of an app's timeout for which a call waits on the database. The rest is for its refusal to arrive.
const PATIENT_SHARE: f64 = 0.7;

pub struct LiveApp {
    pub release: Release,
    /// `None` for a draft, and for an app that is in no store.
    pub number: Option<i64>,
    /// For an app that is in no store.
    pub(crate) credential: Option<Arc<Credential>>,
    pub(crate) grants: Grants,
    /// Where its stored credentials are, and the OAuth scopes that they need.
    pub(crate) slot: String,
    pub(crate) scopes: Vec<String>,
    base: Arc<Destination>,
    /// For each server that an action uses: the way there, or why there is none.
    destinations: HashMap<String, Result<Arc<Destination>, String>>,
}

impl LiveApp {
    pub fn new(app: App, grants: &Grants, credential: Option<Credential>) -> Result<Self, Error> {
        let written = app.settings.base_url.as_deref().unwrap_or_default();
        let base_url = Url::parse(written).map_err(|_| {
            Error::NoAddress(if written.is_empty() {
                String::new()
            } else {
                format!(", only that its paths start with {written}")
            })
        })?;
        let base = Arc::new(Destination::new(&base_url, grants)?);
        let destination = |server: &str| {
            let url = Url::parse(server)
                .map_err(|error| format!("{server} is not a valid address: {error}"))?;
            let origin = origin_of(&url);
            if url.origin() == base_url.origin() {
                return Ok(base.clone());
            }
            let destination =
                Destination::new(&url, grants).map_err(|refused| refused.to_string())?;
            if !app.settings.hosts.contains(&origin) && !grants.has(&url) {
                return Err(format!(
                    "{origin} is not the API's own origin. If you trust it with the credential, confirm it with --allow-host {origin}"
                ));
            }
            Ok(Arc::new(destination))
        };
        let mut destinations = HashMap::new();
        for server in app
            .actions_on()
            .filter_map(|action| app.server_of(&action.operation))
        {
            destinations
                .entry(server)
                .or_insert_with_key(|server| destination(server));
        }
        Ok(Self {
            slot: crate::workspace::slot(base.name(), app.settings.oauth.as_ref()),
            scopes: app
                .settings
                .oauth
                .as_ref()
                .map(|_| app.scopes())
                .unwrap_or_default(),
            release: Release::new(app),
            number: None,
            credential: credential.map(Arc::new),
            grants: grants.clone(),
            base,
            destinations,
        })
    }

    /// For how long a call waits on the database before it is refused.
    pub fn patience(&self) -> Duration {
        Duration::from_secs(self.release.app().settings.timeout_seconds.into())
            .mul_f64(PATIENT_SHARE)
    }

    pub(crate) fn numbered(self, number: Option<i64>) -> Self {
        Self { number, ..self }
    }

    /// Fails where the API's own name leads to a private address, and logs the other refusals.
    pub async fn check_addresses(&self) -> Result<(), Error> {
        self.base.check_name().await?;
        for (server, destination) in &self.destinations {
            let refusal = match destination {
                Ok(destination) if Arc::ptr_eq(destination, &self.base) => None,
                Ok(destination) => destination
                    .check_name()
                    .await
                    .err()
                    .map(|refused| refused.to_string()),
                Err(reason) => Some(reason.clone()),
            };
            if let Some(refusal) = refusal {
                tracing::warn!("the actions at {server} will not run: {refusal}");
            }
        }
        Ok(())
    }

    pub(crate) fn destination(&self, server: &str) -> Result<&Destination, &str> {
        match self.destinations.get(server) {
            Some(Ok(destination)) => Ok(destination),
            Some(Err(reason)) => Err(reason),
            None => Err("it has no address"),
        }
    }
}
