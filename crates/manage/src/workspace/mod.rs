//! What owners do with the store: a module for each subject.

mod agents;
mod approvals;
mod apps;
mod authorization;
mod credentials;
mod models;
mod oidc;
mod people;
mod releases;
mod sessions;
mod tests;

pub use footbridge_domain::rfc_3339 as time;
use footbridge_store::{Location, Store};

pub use credentials::Standing;
pub use models::ModelSettings;
pub use oidc::Provider;
pub use tests::{AiDraft, Run};

use crate::Error;

#[derive(Clone)]
pub struct Workspace {
    pub store: Store,
    /// Whose changes these are.
    pub actor: String,
}

impl Workspace {
    pub async fn open(location: Location) -> Result<Self, Error> {
        Ok(Self {
            store: Store::open(location).await?,
            actor: "operator".into(),
        })
    }

    pub fn acting_as(&self, name: &str) -> Self {
        Self {
            store: self.store.clone(),
            actor: name.to_owned(),
        }
    }

    /// Adds to the record of admins' changes. The change is made by now, so a failure only gets logged.
    pub async fn record(&self, what: impl AsRef<str>) {
        if let Err(error) = self
            .store
            .record_change(&self.actor, &format!("{:.2000}", what.as_ref()))
            .await
        {
            tracing::error!("a change was made and could not be recorded: {error}");
        }
    }
}
