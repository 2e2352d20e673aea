//! Which key is the store's, and moving everything that is sealed to another.
//!
//! The database records the id of its key. So a process with another key is refused at its start,
//! before it seals anything that the others cannot open.

use sqlx::{AnyConnection, query, query_scalar};

use crate::database::{read_setting, write_setting};
use crate::keys::{Key, KeySource};
use crate::{Result, Store, StoreError, approvals, conversations, secrets};

const KEY_SETTING: &str = "key_id";

/// How many rows of each kind were sealed anew, or removed.
#[derive(Debug, Clone, Copy, Default)]
pub struct SealedRows {
    pub secrets: usize,
    pub conversations: usize,
    pub approvals: usize,
}

/// Moves rows to the key `new`: those that `old` opens, and those in the clear.
pub(crate) struct Resealing<'r> {
    pub old: &'r [Key],
    pub new: &'r Key,
}

impl Resealing<'_> {
    /// Text that was altered opens under no key. It stays as it is, and does not hold up the rest.
    pub fn reseal(&self, name: &str, key_id: Option<&str>, stored: &str) -> Result<String> {
        let Some(key_id) = key_id else {
            return self.new.seal_text(name, stored);
        };
        let old = self.old.iter().find(|key| key.id() == key_id);
        match old.and_then(|key| key.open(name, stored)) {
            Some(text) => self.new.seal(name, &text),
            None => Ok(stored.to_owned()),
        }
    }
}

/// The ids of the keys that have sealed something.
async fn used_keys(connection: &mut AnyConnection) -> Result<Vec<String>> {
    let select = query_scalar(
        "SELECT key_id FROM secrets
         UNION SELECT key_id FROM conversations WHERE key_id IS NOT NULL
         UNION SELECT key_id FROM tickets WHERE key_id IS NOT NULL",
    );
    Ok(select.fetch_all(connection).await?)
}

fn has(keys: &[Key], id: &str) -> bool {
    keys.iter().any(|key| key.id() == id)
}

/// The keys at hand, once it is sure that they include the store's, and open everything in it.
pub(crate) async fn right_keys(
    source: &KeySource,
    connection: &mut AnyConnection,
) -> Result<Vec<Key>> {
    let used = used_keys(connection).await?;
    let recorded = read_setting(connection, KEY_SETTING).await?;
    let keys = source.read()?;
    if !used.iter().all(|id| has(&keys, id)) {
        return Err(source.cannot_open(&keys));
    }
    if recorded.is_some_and(|id| !has(&keys, &id)) {
        return Err(source.is_not_the_stores(&keys));
    }
    Ok(keys)
}

/// Tries once more after a wrong key: a rotation may have ended between reading a row and the key.
pub(crate) async fn across_rotation<T, F>(read: impl Fn() -> F) -> Result<T>
where
    F: Future<Output = Result<T>>,
{
    match read().await {
        Err(StoreError::WrongKey(_)) => read().await,
        outcome => outcome,
    }
}

impl Store {
    /// Fails unless this process has the store's key, or the store has none yet.
    pub async fn check_key(&self) -> Result<()> {
        let check = || async {
            let mut connection = self.readers()?.acquire().await?;
            right_keys(&self.keys, &mut connection).await.map(drop)
        };
        across_rotation(check).await
    }

    /// Makes this process's key the store's, if that has none. The key file is made if need be.
    pub async fn claim_key(&self) -> Result<()> {
        self.check_key().await?;
        if self.setting(KEY_SETTING).await?.is_none() {
            let mut change = self.quiet_change().await?;
            self.sealing_key(&mut change).await?;
            change.commit().await?;
        }
        self.finish_upgrade().await
    }

    /// Whether the store has a key, which this process may lack.
    pub(crate) async fn has_key(&self) -> Result<bool> {
        let mut connection = self.readers()?.acquire().await?;
        let is_recorded = read_setting(&mut connection, KEY_SETTING).await?.is_some();
        Ok(is_recorded || !used_keys(&mut connection).await?.is_empty())
    }

    /// The store's key. `change` is in the order of all changes, so no rotation can miss what it seals.
    pub(crate) async fn sealing_key(&self, change: &mut AnyConnection) -> Result<Key> {
        if let Some(id) = read_setting(change, KEY_SETTING).await?
            && let Some(key) = self.keys.read()?.into_iter().find(|key| key.id() == id)
        {
            return Ok(key);
        }
        let keys = right_keys(&self.keys, change).await?;
        let used = used_keys(change).await?;
        // In the middle of a rotation, the key that is in use is the one that every node has.
        let in_use = keys.iter().find(|key| used.contains(&key.id()));
        let key = match in_use.or(keys.first()) {
            Some(key) => key.clone(),
            None => self.keys.make_first()?,
        };
        write_setting(change, KEY_SETTING, &key.id()).await?;
        Ok(key)
    }

    pub(crate) async fn has_clear_rows(&self) -> Result<bool> {
        let select = query(
            "SELECT id FROM conversations WHERE key_id IS NULL
             UNION ALL SELECT key FROM tickets WHERE kind = $1 AND key_id IS NULL LIMIT 1",
        );
        Ok(select
            .bind(approvals::KIND)
            .fetch_optional(&self.readers()?)
            .await?
            .is_some())
    }

    pub(crate) async fn seal_clear_rows(&self) -> Result<()> {
        let mut change = self.quiet_change().await?;
        let new = self.sealing_key(&mut change).await?;
        let resealing = Resealing {
            old: &self.keys.read()?,
            new: &new,
        };
        self.reseal_conversations(&mut change, &resealing).await?;
        self.reseal_approvals(&mut change, &resealing).await?;
        Ok(change.commit().await?)
    }

    /// Seals everything anew. The key file gets a new key; given keys must have the new one first.
    /// The file holds both keys until the database has changed.
    pub async fn rotate_key(&self) -> Result<SealedRows> {
        let mut change = self.change().await?;
        let mut keys = right_keys(&self.keys, &mut change).await?;
        if let KeySource::File(_) = *self.keys {
            keys.insert(0, Key::random()?);
            self.keys.write(&keys)?;
        }
        let new = match (&*self.keys, keys.as_slice()) {
            (KeySource::File(_), [new, ..]) | (KeySource::Given(_), [new, _, ..]) => new,
            _ => {
                let how =
                    "set FOOTBRIDGE_KEY to the new key, a comma, and the old key, then rotate";
                return Err(StoreError::Invalid(how.into()));
            }
        };
        let resealing = Resealing { old: &keys, new };
        let sealed = SealedRows {
            secrets: secrets::reseal(&mut change, &resealing).await?,
            conversations: self.reseal_conversations(&mut change, &resealing).await?,
            approvals: self.reseal_approvals(&mut change, &resealing).await?,
        };
        write_setting(&mut change, KEY_SETTING, &new.id()).await?;
        change.commit().await?;
        self.drop_old_keys().await?;
        self.finish_upgrade().await?;
        Ok(sealed)
    }

    /// Under the lock again, since another rotation may have begun.
    async fn drop_old_keys(&self) -> Result<()> {
        let mut change = self.change().await?;
        let mut needed = used_keys(&mut change).await?;
        needed.extend(read_setting(&mut change, KEY_SETTING).await?);
        let mut keys = self.keys.read()?;
        needed.extend(keys.first().map(Key::id));
        keys.retain(|key| needed.contains(&key.id()));
        self.keys.write(&keys)?;
        Ok(change.commit().await?)
    }

    /// Removes what no key at hand opens, and makes the key at hand the store's.
    pub async fn reset_key(&self) -> Result<SealedRows> {
        let mut change = self.change().await?;
        let keys = self.keys.read()?;
        let mut removed = SealedRows::default();
        for id in used_keys(&mut change)
            .await?
            .iter()
            .filter(|id| !has(&keys, id))
        {
            removed.secrets += forget(&mut change, secrets::FORGET, id).await?;
            removed.conversations += forget(&mut change, conversations::FORGET, id).await?;
            removed.approvals += forget(&mut change, approvals::FORGET, id).await?;
        }
        let recorded = read_setting(&mut change, KEY_SETTING).await?;
        if recorded.is_some_and(|id| !has(&keys, &id)) {
            let delete = query("DELETE FROM settings WHERE name = $1").bind(KEY_SETTING);
            delete.execute(&mut *change).await?;
        }
        if !keys.is_empty() {
            self.sealing_key(&mut change).await?;
        }
        change.commit().await?;
        self.finish_upgrade().await?;
        Ok(removed)
    }
}

/// Runs a deletion of the rows under one key, and gives their number.
async fn forget(change: &mut AnyConnection, delete: &'static str, key_id: &str) -> Result<usize> {
    let deleted = query(delete).bind(key_id).execute(change).await?;
    Ok(deleted.rows_affected() as usize)
}
