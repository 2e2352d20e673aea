//! Sealed secrets. Each goes when the app or user that owns it does.

use secrecy::SecretString;
use sqlx::{AnyConnection, query, query_as, query_scalar};

use crate::keys::{Key, KeySource};
use crate::{Result, Store, StoreError};

#[derive(Debug, Clone, Copy, Default)]
pub struct Owner<'o> {
    pub app_id: Option<&'o str>,
    pub user_id: Option<&'o str>,
}

/// Its name, the id of its key, and the sealed text.
type Sealed = (String, String, String);

impl Store {
    fn wrong_key(&self, keys: &[Key]) -> StoreError {
        let state = if keys.is_empty() { "is missing" } else { "is not the one that sealed them" };
        StoreError::WrongKey(format!(
            "the stored secrets cannot be opened: the key in {} {state}",
            self.keys.name()
        ))
    }

    /// The keys, once it is sure that they open everything that is stored.
    async fn right_keys(&self, connection: &mut AnyConnection) -> Result<Vec<Key>> {
        let used: Vec<String> =
            query_scalar("SELECT DISTINCT key_id FROM secrets").fetch_all(connection).await?;
        let keys = self.keys.read()?;
        if used.iter().all(|id| keys.iter().any(|key| key.id() == *id)) {
            Ok(keys)
        } else {
            Err(self.wrong_key(&keys))
        }
    }

    pub async fn check_key(&self) -> Result<()> {
        self.right_keys(&mut *self.pool.acquire().await?).await.map(drop)
    }

    fn unseal(&self, keys: &[Key], (name, key_id, sealed): &Sealed) -> Result<SecretString> {
        let key = keys.iter().find(|key| key.id() == *key_id).ok_or_else(|| self.wrong_key(keys))?;
        key.open(name, sealed).ok_or_else(|| StoreError::Damaged("a sealed secret was altered".into()))
    }

    /// In the same step, removes the secrets named in `replaced`.
    pub async fn put_secret(
        &self,
        name: &str,
        owner: Owner<'_>,
        secret: &SecretString,
        replaced: &[String],
    ) -> Result<()> {
        let mut change = self.change().await?;
        for name in replaced.iter().map(String::as_str).chain([name]) {
            query("DELETE FROM secrets WHERE name = $1").bind(name).execute(&mut *change).await?;
        }
        self.insert_secret(&mut change, name, owner, secret).await?;
        Ok(change.commit().await?)
    }

    pub(crate) async fn insert_secret(
        &self,
        change: &mut AnyConnection,
        name: &str,
        owner: Owner<'_>,
        secret: &SecretString,
    ) -> Result<()> {
        let key = match self.right_keys(change).await?.into_iter().next() {
            Some(key) => key,
            None if matches!(*self.keys, KeySource::Given(_)) => {
                return Err(StoreError::Invalid("FOOTBRIDGE_KEY holds no key".into()));
            }
            None => {
                let key = Key::random()?;
                self.keys.write(std::slice::from_ref(&key))?;
                key
            }
        };
        let insert = query("INSERT INTO secrets VALUES ($1, $2, $3, $4, $5)")
            .bind(name)
            .bind(owner.app_id)
            .bind(owner.user_id);
        insert.bind(key.id()).bind(key.seal(name, secret)?).execute(change).await?;
        Ok(())
    }

    pub async fn secret(&self, name: &str) -> Result<Option<SecretString>> {
        let read = async || {
            let select = query_as("SELECT name, key_id, sealed FROM secrets WHERE name = $1").bind(name);
            select
                .fetch_optional(&self.pool)
                .await?
                .map(|row| self.unseal(&self.keys.read()?, &row))
                .transpose()
        };
        match read().await {
            // A rotation may have ended between reading the row and reading the key.
            Err(StoreError::WrongKey(_)) => read().await,
            outcome => outcome,
        }
    }

    pub async fn secret_names(&self, prefix: &str) -> Result<Vec<String>> {
        let select =
            query_scalar("SELECT name FROM secrets WHERE substr(name, 1, length($1)) = $1 ORDER BY name");
        Ok(select.bind(prefix).fetch_all(&self.pool).await?)
    }

    pub async fn remove_secret(&self, name: &str) -> Result<()> {
        let mut change = self.change().await?;
        query("DELETE FROM secrets WHERE name = $1").bind(name).execute(&mut *change).await?;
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

    /// Seals every secret anew, and gives their number. The key file gets a new key; given keys
    /// must have the new one first. The file holds both keys until the database has changed.
    pub async fn rotate_key(&self) -> Result<usize> {
        let mut change = self.change().await?;
        let mut keys = self.right_keys(&mut change).await?;
        if let KeySource::File(_) = *self.keys {
            keys.insert(0, Key::random()?);
            self.keys.write(&keys)?;
        } else if keys.len() < 2 {
            return Err(StoreError::Invalid(
                "set FOOTBRIDGE_KEY to the new key, a comma, and the old key, then rotate".into(),
            ));
        }
        let all: Vec<Sealed> =
            query_as("SELECT name, key_id, sealed FROM secrets").fetch_all(&mut *change).await?;
        for (row, new) in all.iter().zip(keys.iter().take(1).cycle()) {
            let sealed = new.seal(&row.0, &self.unseal(&keys, row)?)?;
            query("UPDATE secrets SET key_id = $2, sealed = $3 WHERE name = $1")
                .bind(&row.0)
                .bind(new.id())
                .bind(sealed)
                .execute(&mut *change)
                .await?;
        }
        change.commit().await?;
        // Under the lock again, since another rotation may have begun.
        let mut change = self.change().await?;
        let used: Vec<String> =
            query_scalar("SELECT DISTINCT key_id FROM secrets").fetch_all(&mut *change).await?;
        let needed = self
            .keys
            .read()?
            .into_iter()
            .enumerate()
            .filter(|(at, key)| *at == 0 || used.contains(&key.id()));
        self.keys.write(&needed.map(|(_, key)| key).collect::<Vec<_>>())?;
        change.commit().await?;
        Ok(all.len())
    }

    /// Removes the secrets that no key at hand opens, and gives their number.
    pub async fn forget_lost_secrets(&self) -> Result<u64> {
        let mut change = self.change().await?;
        let known: String = self.keys.read()?.iter().map(|key| key.id() + ",").collect();
        let removed = query("DELETE FROM secrets WHERE $1 NOT LIKE '%' || key_id || '%'")
            .bind(known)
            .execute(&mut *change)
            .await?;
        change.commit().await?;
        Ok(removed.rows_affected())
    }
}
