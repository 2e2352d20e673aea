//! The record of admins' changes.

use sqlx::{query, query_as};

use crate::{Result, Store, now};

#[derive(Debug, Clone)]
pub struct AuditEntry {
    pub at: i64,
    pub who: String,
    pub what: String,
}

impl Store {
    pub async fn record_change(&self, who: &str, what: &str) -> Result<()> {
        query("INSERT INTO audit VALUES ($1, $2, $3)")
            .bind(now())
            .bind(who)
            .bind(what.replace('\0', " "))
            .execute(&self.pool)
            .await?;
        Ok(())
    }

    /// The newest first.
    pub async fn changes(&self, limit: u32) -> Result<Vec<AuditEntry>> {
        let rows = query_as("SELECT at, who, what FROM audit ORDER BY at DESC LIMIT $1")
            .bind(i64::from(limit))
            .fetch_all(&self.pool)
            .await?;
        Ok(rows.into_iter().map(|(at, who, what)| AuditEntry { at, who, what }).collect())
    }
}
