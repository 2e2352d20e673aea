//! Copies of an SQLite store.

use std::path::Path;

use sqlx::query;
use tempfile::NamedTempFile;

use crate::private_files::make_private_folder;
use crate::{Result, Store, StoreError};

impl Store {
    /// The copy appears whole or not at all.
    pub async fn backup(&self, path: &Path) -> Result<()> {
        if !self.is_sqlite() {
            return Err(StoreError::BackupOfPostgres);
        }
        if path.exists() {
            return Err(StoreError::Exists(path.display().to_string()));
        }
        let folder = match path.parent() {
            Some(folder) if !folder.as_os_str().is_empty() => folder,
            _ => Path::new("."),
        };
        make_private_folder(folder)?;

        let unwritable = |cause: std::io::Error| StoreError::file(path, cause);
        let partial = NamedTempFile::new_in(folder).map_err(unwritable)?;
        query("VACUUM INTO $1")
            .bind(partial.path().to_string_lossy().into_owned())
            .execute(&self.readers()?)
            .await?;
        partial.as_file().sync_all().map_err(unwritable)?;
        partial
            .persist_noclobber(path)
            .map_err(|failure| unwritable(failure.error))?;
        Ok(())
    }
}
