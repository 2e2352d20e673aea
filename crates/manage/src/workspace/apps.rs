//! The way to [`Apps`].

use footbridge_actions::App;
use footbridge_domain::{Actor, AppRecord, Draft, Role, User};
use footbridge_egress::Grants;
use footbridge_store::Store;

use super::Workspace;

use crate::apps::Apps;
use crate::{Error, Options};

impl Workspace {
    pub fn apps(&self) -> Apps {
        Apps::new(self.store.clone())
    }

    /// For callers that know only the actor's name, and whose route has checked the right.
    pub(super) fn admitted_actor(&self) -> Actor {
        Actor::User(User {
            id: String::new(),
            name: self.actor.clone(),
            role: Role::Admin,
        })
    }

    pub async fn app(&self, name: &str) -> Result<AppRecord, Error> {
        Ok(self.apps().find(name).await?)
    }

    pub async fn draft(&self, name: &str) -> Result<Draft, Error> {
        Ok(self.apps().find_draft(name).await?)
    }

    pub(crate) fn of(store: &Store, actor: &Actor) -> Self {
        Self {
            store: store.clone(),
            actor: actor.name().to_owned(),
        }
    }

    pub async fn import(
        &self,
        name: &str,
        mut app: App,
        options: &Options,
        grants: &Grants,
        _may_replace: bool,
    ) -> Result<(), Error> {
        options.apply(&mut app)?;
        Ok(self
            .apps()
            .create(&self.admitted_actor(), name, &app, grants)
            .await?)
    }
}
