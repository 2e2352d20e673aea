//! The store as a whole: opening and closing it, its key, its backups, and where it is served.

#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use footbridge_domain::Actor;
use footbridge_error::{Cause, ErrorKind, Remedy, Result};
use footbridge_store::Store;
pub use footbridge_store::{Location, SealedRows};

/// The address at which the store was last served.
const URL_SETTING: &str = "url";

#[derive(Debug, thiserror::Error)]
#[error("there is no store in {}", folder.display())]
pub struct NoStore {
    folder: PathBuf,
}

impl Cause for NoStore {
    fn kind(&self) -> ErrorKind {
        ErrorKind::NotFound
    }

    fn remedy(&self) -> Option<Remedy> {
        Some(Remedy::NameDataFolder)
    }
}

/// Opens, closes and looks after the store.
pub struct Storage {
    store: Store,
}

impl Storage {
    pub fn new(store: Store) -> Self {
        Self { store }
    }

    /// Makes the store if there is none, and refuses a key that is not the store's.
    pub async fn open(location: Location) -> Result<Self> {
        Ok(Self::new(Store::open(location).await?))
    }

    /// For a backup, where a copy of a new and empty store would pass for the real one.
    pub async fn open_existing(location: Location) -> Result<Self> {
        if location.is_vacant() {
            let folder = location.folder;
            return Err(NoStore { folder }.into());
        }
        Self::open(location).await
    }

    /// For [`Self::reset_key`], which is the way on from a key that is lost.
    pub async fn open_with_any_key(location: Location) -> Result<Self> {
        Ok(Self::new(Store::open_with_any_key(location).await?))
    }

    pub(crate) fn store(&self) -> &Store {
        &self.store
    }

    /// Ends the connections of every service, and lets SQLite fold its journal into its file.
    pub async fn close(&self) {
        self.store.close().await;
    }

    /// Copies an SQLite store to a new file, without its key.
    pub async fn back_up(&self, actor: &Actor, file: &Path) -> Result<()> {
        actor.require_admin()?;
        Ok(self.store.backup(file).await?)
    }

    /// Seals everything with a new key, and gives how much that was.
    pub async fn rotate_key(&self, actor: &Actor) -> Result<SealedRows> {
        actor.require_admin()?;
        Ok(self.store.rotate_key().await?)
    }

    /// Removes what the key at hand does not open, and gives how much that was.
    pub async fn reset_key(&self, actor: &Actor) -> Result<SealedRows> {
        actor.require_admin()?;
        Ok(self.store.reset_key().await?)
    }

    /// For a server that starts. It may seal at any time, so the store must have its key before
    /// another node joins.
    pub async fn claim_key(&self) -> Result<()> {
        Ok(self.store.claim_key().await?)
    }

    /// For a server that starts, so that commands can print links to it.
    pub async fn remember_server_url(&self, url: &str) -> Result<()> {
        Ok(self.store.set_setting(URL_SETTING, url).await?)
    }

    /// The address at which the store was last served.
    pub async fn server_url(&self) -> Result<Option<String>> {
        Ok(self.store.setting(URL_SETTING).await?)
    }
}
