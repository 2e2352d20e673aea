//! The way to the services for users, their tokens and what they may use.

use std::time::Duration;

use footbridge_domain::{Actor, AppRecord, Role, Summary, Target, User};
use footbridge_identity::{CreateToken, NewToken, People, Permissions, TokenListing, Tokens};

use super::Workspace;
use crate::Error;

impl Workspace {
    pub fn people(&self) -> People {
        People::new(self.store.clone())
    }

    pub fn permissions(&self) -> Permissions {
        Permissions::new(self.store.clone())
    }

    pub fn tokens_service(&self) -> Tokens {
        Tokens::new(self.store.clone())
    }
}

/// For callers that have no `Actor`, and have checked the right themselves.
impl Workspace {
    fn trusted_actor(&self) -> Actor {
        Actor::User(User {
            id: String::new(),
            name: self.actor.clone(),
            role: Role::Admin,
        })
    }

    pub async fn add_user(&self, name: &str, role: Role) -> Result<User, Error> {
        Ok(self.people().add(&self.trusted_actor(), name, role).await?)
    }

    pub async fn user(&self, name: &str) -> Result<User, Error> {
        Ok(self.people().get(&Actor::Operator, name).await?)
    }

    pub async fn set_members(&self, app: &str, names: Option<&[String]>) -> Result<(), Error> {
        let actor = self.trusted_actor();
        Ok(self.permissions().set_members(&actor, app, names).await?)
    }

    pub async fn usable_apps(&self, user: &User) -> Result<Vec<(AppRecord, Summary)>, Error> {
        let apps = self.permissions().usable_apps(user).await?;
        Ok(apps.into_iter().map(|app| (app.record, app.live)).collect())
    }

    pub async fn usable_app(&self, name: &str, user: &User) -> Result<(AppRecord, Summary), Error> {
        let app = self.permissions().usable_app(user, name).await?;
        Ok((app.record, app.live))
    }

    pub async fn create_token(
        &self,
        user: &User,
        path: Option<&str>,
        lifetime: Option<Duration>,
    ) -> Result<NewToken, Error> {
        let target = path.map(Target::from);
        let request = CreateToken {
            holder: &user.name,
            target: target.as_ref(),
            lifetime,
        };
        let actor = self.trusted_actor();
        Ok(self.tokens_service().create(&actor, request).await?)
    }

    pub async fn tokens(&self, user: Option<&User>) -> Result<Vec<TokenListing>, Error> {
        let holder = user.map(|user| user.name.as_str());
        Ok(self.tokens_service().list(&Actor::Operator, holder).await?)
    }

    pub async fn revoke_token(&self, given: &str) -> Result<(), Error> {
        let actor = self.trusted_actor();
        Ok(self.tokens_service().revoke(&actor, given).await?)
    }
}
