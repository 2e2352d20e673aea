//! Users, and the tokens that their MCP clients send. Only a token's hash is kept.

use footbridge_domain::{Role, User};
use sqlx::any::AnyRow;
use sqlx::{Row, query};

use crate::{Result, Store, StoreError, is_valid, new_id, now};

#[derive(Debug, Clone)]
pub struct TokenRecord {
    pub id: String,
    pub user: User,
    /// What follows `/mcp/` in the one address that it is good for.
    pub app: Option<String>,
    pub created_at: i64,
    pub expires_at: Option<i64>,
}

impl TokenRecord {
    pub fn has_expired(&self) -> bool {
        self.expires_at
            .is_some_and(|expires_at| !is_valid(self.created_at, expires_at))
    }
}

/// The one app or agent that a token is good for. With neither, it is good wherever its user is.
#[derive(Debug, Clone, Default)]
pub struct Scope {
    pub app_id: Option<String>,
    pub agent_id: Option<String>,
}

macro_rules! select_tokens {
    ($rest:literal) => {
        query(concat!(
            "SELECT users.id, users.name, role, tokens.id, COALESCE(apps.name, 'agents/' || agents.name), tokens.created_at, expires_at
             FROM tokens JOIN users ON users.id = user_id LEFT JOIN apps ON apps.id = app_id
             LEFT JOIN agents ON agents.id = agent_id ",
            $rest
        ))
    };
}

/// From a row that starts with a user's id, name and role.
pub(crate) fn user(row: &AnyRow) -> Result<User> {
    let written: &str = row.try_get(2)?;
    let role = [Role::Admin, Role::Service]
        .into_iter()
        .find(|role| role.as_str() == written)
        .unwrap_or(Role::Member);
    Ok(User {
        id: row.try_get(0)?,
        name: row.try_get(1)?,
        role,
    })
}

fn token(row: &AnyRow) -> Result<TokenRecord> {
    Ok(TokenRecord {
        user: user(row)?,
        id: row.try_get(3)?,
        app: row.try_get(4)?,
        created_at: row.try_get(5)?,
        expires_at: row.try_get(6)?,
    })
}

impl Store {
    pub async fn add_user(&self, name: &str, role: Role) -> Result<User> {
        let (id, mut change) = (new_id()?, self.change().await?);
        let insert = query("INSERT INTO users (id, name, role) VALUES ($1, $2, $3)")
            .bind(&id)
            .bind(name)
            .bind(role.as_str());
        insert
            .execute(&mut *change)
            .await
            .map_err(StoreError::if_taken(format!(
                "a user or service agent named {name}"
            )))?;
        change.commit().await?;
        Ok(User {
            id,
            name: name.to_owned(),
            role,
        })
    }

    pub async fn users(&self) -> Result<Vec<User>> {
        query("SELECT id, name, role FROM users WHERE role <> 'service' ORDER BY name")
            .fetch_all(&self.readers()?)
            .await?
            .iter()
            .map(user)
            .collect()
    }

    pub async fn user(&self, name: &str) -> Result<Option<User>> {
        query("SELECT id, name, role FROM users WHERE name = $1 AND role <> 'service'")
            .bind(name)
            .fetch_optional(&self.readers()?)
            .await?
            .as_ref()
            .map(user)
            .transpose()
    }

    pub async fn user_by_id(&self, id: &str) -> Result<Option<User>> {
        query("SELECT id, name, role FROM users WHERE id = $1")
            .bind(id)
            .fetch_optional(&self.readers()?)
            .await?
            .as_ref()
            .map(user)
            .transpose()
    }

    pub async fn user_by_identity(&self, identity: &str) -> Result<Option<User>> {
        query("SELECT id, name, role FROM users WHERE identity = $1")
            .bind(identity)
            .fetch_optional(&self.readers()?)
            .await?
            .as_ref()
            .map(user)
            .transpose()
    }

    /// Gives whether they had none before; one that they had stays.
    pub async fn set_identity(&self, id: &str, identity: &str) -> Result<bool> {
        let update = query("UPDATE users SET identity = $2 WHERE id = $1 AND identity IS NULL")
            .bind(id)
            .bind(identity);
        let mut write = self.write().await?;
        let updated = update.execute(&mut *write).await;
        let updated = updated.map_err(StoreError::if_taken("a user with that account".into()))?;
        write.commit().await?;
        Ok(updated.rows_affected() == 1)
    }

    pub async fn password_hash(&self, id: &str) -> Result<Option<String>> {
        Ok(
            sqlx::query_scalar("SELECT password_hash FROM users WHERE id = $1")
                .bind(id)
                .fetch_optional(&self.readers()?)
                .await?
                .flatten(),
        )
    }

    pub async fn set_password_hash(&self, id: &str, hash: Option<&str>) -> Result<()> {
        let update = query("UPDATE users SET password_hash = $2 WHERE id = $1");
        self.execute(update.bind(id).bind(hash)).await.map(drop)
    }

    /// Whether any admin has a way to sign in to the console.
    pub async fn has_console_admin(&self) -> Result<bool> {
        let select = query(
            "SELECT id FROM users WHERE role = 'admin' AND (password_hash IS NOT NULL OR identity IS NOT NULL) LIMIT 1",
        );
        Ok(select.fetch_optional(&self.readers()?).await?.is_some())
    }

    pub async fn set_role(&self, id: &str, role: Role) -> Result<()> {
        let mut change = self.change().await?;
        query("UPDATE users SET role = $2 WHERE id = $1")
            .bind(id)
            .bind(role.as_str())
            .execute(&mut *change)
            .await?;
        Ok(change.commit().await?)
    }

    /// With their sessions, tokens and credentials.
    pub async fn remove_user(&self, id: &str) -> Result<()> {
        let mut change = self.change().await?;
        query("DELETE FROM users WHERE id = $1")
            .bind(id)
            .execute(&mut *change)
            .await?;
        Ok(change.commit().await?)
    }

    /// Gives the token's id.
    pub async fn add_token(
        &self,
        hash: &str,
        user_id: &str,
        scope: &Scope,
        expires_at: Option<i64>,
        family: Option<&str>,
    ) -> Result<String> {
        let id = new_id()?;
        let insert = query(
            "INSERT INTO tokens (id, hash, user_id, app_id, created_at, expires_at, family, agent_id) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
        );
        let insert = insert
            .bind(&id)
            .bind(hash)
            .bind(user_id)
            .bind(&scope.app_id)
            .bind(now())
            .bind(expires_at)
            .bind(family)
            .bind(&scope.agent_id);
        self.execute(insert).await?;
        Ok(id)
    }

    pub async fn token(&self, hash: &str) -> Result<Option<TokenRecord>> {
        select_tokens!("WHERE hash = $1")
            .bind(hash)
            .fetch_optional(&self.readers()?)
            .await?
            .as_ref()
            .map(token)
            .transpose()
    }

    /// Without those that MCP clients got by OAuth.
    pub async fn tokens(&self) -> Result<Vec<TokenRecord>> {
        select_tokens!("WHERE family IS NULL ORDER BY tokens.created_at")
            .fetch_all(&self.readers()?)
            .await?
            .iter()
            .map(token)
            .collect()
    }

    /// One token, or all of a family. Gives whether there was any.
    pub async fn revoke_token(&self, id: &str) -> Result<bool> {
        let mut change = self.change().await?;
        let removed = query("DELETE FROM tokens WHERE id = $1 OR family = $1")
            .bind(id)
            .execute(&mut *change)
            .await?;
        change.commit().await?;
        Ok(removed.rows_affected() > 0)
    }
}
