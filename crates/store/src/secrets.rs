//! Sealed secrets. Each goes when the app or user that owns it does.

use secrecy::SecretString;
use sqlx::{AnyConnection, query, query_as, query_scalar};

use crate::sealing::{Resealing, across_rotation};
use crate::{Result, Store};

pub(crate) const FORGET: &str = "DELETE FROM secrets WHERE key_id = $1";

#[derive(Debug, Clone, Copy, Default)]
pub struct Owner<'o> {
    pub app_id: Option<&'o str>,
    pub user_id: Option<&'o str>,
}

/// Gives their number.
pub(crate) async fn reseal(change: &mut AnyConnection, resealing: &Resealing<'_>) -> Result<usize> {
    let all: Vec<(String, String, String)> = query_as("SELECT name, key_id, sealed FROM secrets")
        .fetch_all(&mut *change)
        .await?;
    for (name, key_id, sealed) in &all {
        query("UPDATE secrets SET key_id = $2, sealed = $3 WHERE name = $1")
            .bind(name)
            .bind(resealing.new.id())
            .bind(resealing.reseal(name, Some(key_id), sealed)?)
            .execute(&mut *change)
            .await?;
    }
    Ok(all.len())
}

impl Store {
    /// In the same step, removes the secrets named in `replaced`.
    pub async fn put_secret(
        &self,
        name: &str,
        owner: Owner<'_>,
        secret: &SecretString,
        replaced: &[String],
    ) -> Result<()> {
        let mut change = self.change().await?;
        let key = self.sealing_key(&mut change).await?;
        for name in replaced.iter().map(String::as_str).chain([name]) {
            query("DELETE FROM secrets WHERE name = $1")
                .bind(name)
                .execute(&mut *change)
                .await?;
        }
        query("INSERT INTO secrets VALUES ($1, $2, $3, $4, $5)")
            .bind(name)
            .bind(owner.app_id)
            .bind(owner.user_id)
            .bind(key.id())
            .bind(key.seal(name, secret)?)
            .execute(&mut *change)
            .await?;
        Ok(change.commit().await?)
    }

    pub async fn secret(&self, name: &str) -> Result<Option<SecretString>> {
        let read = || async {
            let select = query_as("SELECT key_id, sealed FROM secrets WHERE name = $1").bind(name);
            let found: Option<(String, String)> = select.fetch_optional(&self.readers()?).await?;
            found
                .map(|(key_id, sealed)| self.keys.open(name, &key_id, &sealed))
                .transpose()
        };
        across_rotation(read).await
    }

    pub async fn secret_names(&self, prefix: &str) -> Result<Vec<String>> {
        let select = query_scalar(
            "SELECT name FROM secrets WHERE substr(name, 1, length($1)) = $1 ORDER BY name",
        );
        Ok(select.bind(prefix).fetch_all(&self.readers()?).await?)
    }

    pub async fn remove_secret(&self, name: &str) -> Result<()> {
        let mut change = self.change().await?;
        query("DELETE FROM secrets WHERE name = $1")
            .bind(name)
            .execute(&mut *change)
            .await?;
        Ok(change.commit().await?)
    }

    /// Gives how many there were.
    pub async fn remove_secrets(&self, prefix: &str) -> Result<u64> {
        let mut change = self.change().await?;
        let removed = query("DELETE FROM secrets WHERE substr(name, 1, length($1)) = $1")
            .bind(prefix)
            .execute(&mut *change)
            .await?;
        change.commit().await?;
        Ok(removed.rows_affected())
    }
}
