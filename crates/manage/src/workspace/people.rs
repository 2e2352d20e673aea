//! Users and their tokens.

use std::time::Duration;

use footbridge_store::{AppRecord, Role, Scope, Summary, TokenRecord, User, now};
use serde::Serialize;

use super::{Workspace, time};
use crate::access::hashed;
use crate::{Error, new_token};

#[derive(Serialize)]
pub struct NewToken {
    pub id: String,
    /// Shown this once.
    pub token: String,
}

#[derive(Debug, Serialize)]
pub struct TokenListing {
    pub id: String,
    pub user: String,
    pub app: Option<String>,
    pub created_at: String,
    pub expires_at: Option<String>,
    pub expired: bool,
}

/// Names are kept in lower case, so that no two differ only by it.
pub(super) fn user_name(given: &str) -> Result<String, Error> {
    let name = given.trim().to_lowercase();
    let is_valid = (1..=100).contains(&name.len())
        && name.starts_with(char::is_alphanumeric)
        && name
            .chars()
            .all(|letter| letter.is_alphanumeric() || "._-@+".contains(letter));
    if !is_valid || name == "operator" {
        return Err(Error::Invalid(format!(
            "{name:?} cannot be a user's name: use up to 100 letters, digits and . _ - @ +, and not the word operator"
        )));
    }
    Ok(name)
}

fn usable(app: AppRecord, user: &User) -> Option<(AppRecord, Summary)> {
    let (_, live) = app.live.clone().filter(|_| app.is_open_to(user))?;
    Some((app, live))
}

impl Workspace {
    pub async fn add_user(&self, name: &str, role: Role) -> Result<User, Error> {
        let name = user_name(name)?;
        let user = self.store.add_user(&name, role).await?;
        self.record(format!("added {name} as {}", role.as_str()))
            .await;
        Ok(user)
    }

    pub async fn user(&self, name: &str) -> Result<User, Error> {
        let user = self.store.user(&name.trim().to_lowercase()).await?;
        user.ok_or_else(|| {
            Error::NotFound(format!(
                "there is no user {name:.100}. Add one with footbridge user add"
            ))
        })
    }

    pub async fn remove_user(&self, name: &str) -> Result<(), Error> {
        self.store
            .remove_user(&self.other_user(name).await?.id)
            .await?;
        self.record(format!("removed the user {name}")).await;
        Ok(())
    }

    /// As no admin can remove or demote themselves, the console always keeps one.
    async fn other_user(&self, name: &str) -> Result<User, Error> {
        Some(self.user(name).await?)
            .filter(|user| user.name != self.actor)
            .ok_or_else(|| Error::Invalid("another admin must do that to your own account".into()))
    }

    pub async fn set_role(&self, name: &str, role: Role) -> Result<(), Error> {
        self.store
            .set_role(&self.other_user(name).await?.id, role)
            .await?;
        self.record(format!("made {name} {}", role.as_str())).await;
        Ok(())
    }

    /// `None` opens the app to every member. Admins may use every app.
    pub async fn set_members(&self, app: &str, names: Option<&[String]>) -> Result<(), Error> {
        let mut ids = Vec::new();
        for name in names.unwrap_or_default() {
            ids.push(self.user(name).await?.id);
        }
        self.store
            .set_members(&self.app(app).await?.id, names.map(|_| ids.as_slice()))
            .await?;
        self.record(format!(
            "opened {app} to {}",
            names.map_or("everyone".into(), |names| format!(
                "admins and [{}]",
                names.join(", ")
            ))
        ))
        .await;
        Ok(())
    }

    /// The published apps that the user may use.
    pub async fn usable_apps(&self, user: &User) -> Result<Vec<(AppRecord, Summary)>, Error> {
        Ok(self
            .store
            .apps()
            .await?
            .into_iter()
            .filter_map(|app| usable(app, user))
            .collect())
    }

    pub async fn usable_app(&self, name: &str, user: &User) -> Result<(AppRecord, Summary), Error> {
        let app = self
            .store
            .app(name)
            .await?
            .and_then(|app| usable(app, user));
        app.ok_or_else(|| Error::NotFound("there is no such app, or you may not use it".into()))
    }

    /// `path` follows `/mcp/` in an address.
    pub(super) async fn scope(&self, path: &str) -> Result<Scope, Error> {
        Ok(match path.strip_prefix("agents/") {
            Some(name) => Scope {
                agent_id: Some(self.agent(name).await?.id),
                app_id: None,
            },
            None => Scope {
                app_id: Some(self.app(path).await?.id),
                agent_id: None,
            },
        })
    }

    /// A user, or a service agent.
    pub async fn token_holder(&self, name: &str) -> Result<User, Error> {
        match self
            .store
            .agent(name.trim_start_matches("agents/"))
            .await?
            .and_then(|agent| agent.account())
        {
            Some(account) => Ok(account),
            None => self.user(name).await,
        }
    }

    /// With `path`, it is good only for the address that has this after `/mcp/`. A service agent's is good only for its own.
    pub async fn create_token(
        &self,
        user: &User,
        path: Option<&str>,
        lifetime: Option<Duration>,
    ) -> Result<NewToken, Error> {
        let mut scope = match path {
            Some(path) => self.scope(path).await?,
            None => Scope::default(),
        };
        if user.role == Role::Service {
            if path.is_some() && scope.agent_id.as_ref() != Some(&user.id) {
                return Err(Error::Invalid(
                    "a service agent's token is good for its own address alone".into(),
                ));
            }
            scope.agent_id = Some(user.id.clone());
        }
        let expires_at = lifetime.map(|lifetime| {
            now().saturating_add(i64::try_from(lifetime.as_micros()).unwrap_or(i64::MAX))
        });
        let token = new_token()?;
        let id = self
            .store
            .add_token(&hashed(&token), &user.id, &scope, expires_at, None)
            .await?;
        self.record(format!("made the token {id} for {}", user.name))
            .await;
        Ok(NewToken { id, token })
    }

    pub async fn tokens(&self, user: Option<&User>) -> Result<Vec<TokenListing>, Error> {
        let listing = |token: TokenRecord| TokenListing {
            expired: token.has_expired(),
            id: token.id,
            user: token.user.name,
            app: token.app,
            created_at: time(token.created_at),
            expires_at: token.expires_at.map(time),
        };
        let tokens = self.store.tokens().await?.into_iter();
        Ok(tokens
            .filter(|token| user.is_none_or(|user| user.id == token.user.id))
            .map(listing)
            .collect())
    }

    /// By its id, or by the token itself.
    pub async fn revoke_token(&self, given: &str) -> Result<(), Error> {
        let by_value = self.store.token(&hashed(given.trim())).await?;
        match self
            .store
            .revoke_token(by_value.as_ref().map_or(given.trim(), |token| &token.id))
            .await?
        {
            true => {
                self.record("revoked a token").await;
                Ok(())
            }
            false => Err(Error::NotFound(
                "there is no such token. footbridge token list gives their ids".into(),
            )),
        }
    }
}
