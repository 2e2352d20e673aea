//! Whether the database would take a write.

use sqlx::query;

use crate::settings::write_setting;
use crate::{Result, Store, now};

const PROBE_SETTING: &str = "probed_at";

impl Store {
    /// Goes as far as a write does, and writes nothing. That finds a full disk under SQLite, a
    /// lock, a read-only database and missing rights.
    pub async fn check_writable(&self) -> Result<()> {
        self.connections.check_room()?;
        let mut write = self.write().await?;
        query("UPDATE calls SET at = at WHERE 1 = 0")
            .execute(&mut *write)
            .await?;
        Ok(write.rollback().await?)
    }

    /// Writes one small row, for the faults that only a commit meets.
    pub async fn probe_write(&self) -> Result<()> {
        let mut write = self.write().await?;
        write_setting(&mut write, PROBE_SETTING, &now().to_string()).await?;
        Ok(write.commit().await?)
    }

    /// Whether the last write found SQLite locked by another process.
    pub fn is_locked(&self) -> bool {
        self.connections.is_locked()
    }
}
