//! The record of admins' changes.

use footbridge_domain::Audit;
use sqlx::{Any, AnyConnection, AssertSqlSafe, Transaction, query, query_as};

use crate::{Result, Store, now};

#[derive(Debug, Clone)]
pub struct AuditEntry {
    pub at: i64,
    pub who: String,
    pub what: String,
}

pub(crate) async fn write(change: &mut AnyConnection, audit: &Audit) -> Result<()> {
    // PostgreSQL stores no NUL.
    let what = audit.what.replace('\0', " ");
    query("INSERT INTO audit VALUES ($1, $2, $3)")
        .bind(now())
        .bind(&audit.who)
        .bind(what)
        .execute(change)
        .await?;
    Ok(())
}

impl Store {
    /// A change with its line in the audit log: both are committed, or neither is.
    pub async fn audited_change(&self, audit: &Audit) -> Result<Transaction<'static, Any>> {
        let mut change = self.change().await?;
        write(&mut change, audit).await?;
        Ok(change)
    }

    /// The newest first. Bytes that are not text show as replacement characters.
    pub async fn changes(&self, limit: u32) -> Result<Vec<AuditEntry>> {
        let select = query_as(AssertSqlSafe(format!(
            "SELECT CAST(at AS BIGINT), {}, {} FROM audit ORDER BY audit.at DESC LIMIT $1",
            self.bytes_of("who"),
            self.bytes_of("what"),
        )));
        let rows: Vec<(i64, Vec<u8>, Vec<u8>)> = select
            .bind(i64::from(limit))
            .fetch_all(&self.readers()?)
            .await?;
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let entries = rows.iter().map(|(at, who, what)| AuditEntry {
            at: *at,
            who: text(who),
            what: text(what),
        });
        Ok(entries.collect())
    }
}
