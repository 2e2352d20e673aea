//! Users and their tokens.

use std::time::Duration;

use footbridge_store::{Role, TokenRecord, User, hex, now};
use serde::Serialize;

use super::{Workspace, time};
use crate::access::hash_token;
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

impl Workspace {
    /// Names are kept in lower case, so that no two differ only by it.
    pub async fn add_user(&self, name: &str, role: Role) -> Result<User, Error> {
        let name = name.trim().to_lowercase();
        let is_valid = (1..=100).contains(&name.len())
            && name.chars().all(|letter| letter.is_alphanumeric() || "._-@+".contains(letter));
        if !is_valid || name == "operator" {
            return Err(Error::Invalid(format!(
                "{name:?} cannot be a user's name: use up to 100 letters, digits and . _ - @ +, and not the word operator"
            )));
        }
        Ok(self.store.add_user(&name, role).await?)
    }

    pub async fn user(&self, name: &str) -> Result<User, Error> {
        let user = self.store.user(&name.trim().to_lowercase()).await?;
        user.ok_or_else(|| {
            Error::NotFound(format!("there is no user {name:.100}. Add one with footbridge user add"))
        })
    }

    pub async fn remove_user(&self, name: &str) -> Result<(), Error> {
        Ok(self.store.remove_user(&self.user(name).await?.id).await?)
    }

    pub async fn create_token(
        &self,
        user: &User,
        app: Option<&str>,
        lifetime: Option<Duration>,
    ) -> Result<NewToken, Error> {
        let app_id = match app {
            Some(name) => Some(self.app(name).await?.id),
            None => None,
        };
        let expires_at = lifetime
            .map(|lifetime| now().saturating_add(i64::try_from(lifetime.as_micros()).unwrap_or(i64::MAX)));
        let token = new_token()?;
        let id =
            self.store.add_token(&hex(&hash_token(&token)), &user.id, app_id.as_deref(), expires_at).await?;
        Ok(NewToken { id, token })
    }

    pub async fn tokens(&self, user: Option<&User>) -> Result<Vec<TokenListing>, Error> {
        let listing = |TokenRecord { id, user, app, created_at, expires_at }| TokenListing {
            id,
            user: user.name,
            app,
            created_at: time(created_at),
            expires_at: expires_at.map(time),
            expired: expires_at.is_some_and(|at| at <= now()),
        };
        let tokens = self.store.tokens().await?.into_iter();
        Ok(tokens.filter(|token| user.is_none_or(|user| user.id == token.user.id)).map(listing).collect())
    }

    /// By its id, or by the token itself.
    pub async fn revoke_token(&self, given: &str) -> Result<(), Error> {
        let by_value = self.store.token(&hex(&hash_token(given.trim()))).await?;
        match self.store.revoke_token(by_value.as_ref().map_or(given.trim(), |token| &token.id)).await? {
            true => Ok(()),
            false => {
                Err(Error::NotFound("there is no such token. footbridge token list gives their ids".into()))
            }
        }
    }
}
