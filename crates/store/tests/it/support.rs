//! A store for one test.

use footbridge_store::{Location, Store};
use sqlx::{AnyConnection, Connection};
use tempfile::TempDir;

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with_keys(&self, keys: &str) -> Location {
        Location {
            keys: Some(keys.into()),
            ..self.location()
        }
    }

    pub fn location(&self) -> Location {
        Location::in_folder(self.0.path())
    }

    pub async fn open(&self) -> Store {
        Store::open(self.location()).await.unwrap()
    }

    /// Reaches the database without the store, as another program would.
    pub async fn connect(&self) -> AnyConnection {
        sqlx::any::install_default_drivers();
        let file = self.0.path().join("footbridge.db");
        let url = format!("sqlite://{}?mode=rwc", file.display());
        AnyConnection::connect(&url).await.unwrap()
    }
}

/// The lines of the audit log, the newest first.
pub async fn audit_lines(store: &Store) -> Vec<String> {
    let entries = store.changes(100).await.unwrap();
    entries.into_iter().map(|entry| entry.what).collect()
}
