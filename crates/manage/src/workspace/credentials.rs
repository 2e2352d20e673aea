//! The way to [`Credentials`], and forwarders to it.

use footbridge_domain::{Actor, AppRecord, Summary, User};

use super::Workspace;
use crate::Error;
pub use crate::credentials::Standing;
use crate::credentials::{Credentials, Holder, Place, Stage};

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
}
