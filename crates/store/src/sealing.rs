//! Which key is the store's.
//!
//! The database records the id of its key. So a process with another key is refused at its start,
//! before it seals anything that the others cannot open.

use sqlx::{AnyConnection, query_scalar};

use crate::keys::{Key, KeySource, find_key, has_key};
use crate::settings::{read_setting, write_setting};
use crate::{Result, Store};

/// The id of the store's key.
pub(crate) const KEY_SETTING: &str = "key_id";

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
        let old = find_key(self.old, key_id);
        match old.and_then(|key| key.open(name, stored)) {
            Some(text) => self.new.seal(name, &text),
            None => Ok(stored.to_owned()),
        }
    }
}

/// The ids of the keys that have sealed something.
pub(crate) async fn used_keys(connection: &mut AnyConnection) -> Result<Vec<String>> {
    let select = query_scalar(
        "SELECT key_id FROM secrets
         UNION SELECT key_id FROM conversations WHERE key_id IS NOT NULL
         UNION SELECT key_id FROM tickets WHERE key_id IS NOT NULL",
    );
    Ok(select.fetch_all(connection).await?)
}

/// The keys at hand, once it is sure that they include the store's, and open everything in it.
pub(crate) async fn right_keys(
    source: &KeySource,
    connection: &mut AnyConnection,
) -> Result<Vec<Key>> {
    let used = used_keys(connection).await?;
    let recorded = read_setting(connection, KEY_SETTING).await?;
    let keys = source.read()?;
    if !used.iter().all(|id| has_key(&keys, id)) {
        return Err(source.cannot_open(&keys));
    }
    if recorded.is_some_and(|id| !has_key(&keys, &id)) {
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
        Err(error) if error.is_wrong_key() => read().await,
        outcome => outcome,
    }
}

impl Store {
    /// Fails unless this process has the store's key, or the store has none yet.
    pub async fn check_key(&self) -> Result<()> {
        let check = || async {
            let mut connection = self.readers()?.acquire().await?;
            right_keys(&self.keys, &mut connection).await?;
            Ok(())
        };
        across_rotation(check).await
    }

    /// Whether the store has a key, which this process may lack.
    pub(crate) async fn has_key(&self) -> Result<bool> {
        let mut connection = self.readers()?.acquire().await?;
        let is_recorded = read_setting(&mut connection, KEY_SETTING).await?.is_some();
        Ok(is_recorded || !used_keys(&mut connection).await?.is_empty())
    }

    /// The store's key. `change` is in the order of all changes, so no rotation can miss what it
    /// seals.
    pub(crate) async fn sealing_key(&self, change: &mut AnyConnection) -> Result<Key> {
        if let Some(id) = read_setting(change, KEY_SETTING).await?
            && let Some(key) = find_key(&self.keys.read()?, &id)
        {
            return Ok(key.clone());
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
}
