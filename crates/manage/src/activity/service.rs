//! Reading the call log and the audit log.

use footbridge_domain::{Actor, AppRecord, rfc_3339};
use footbridge_error::Result;
use footbridge_store::Store;
use serde::Serialize;

use super::call_log::{self, CallLog, CallQuery};
use super::chart::{self, Bar, Period};

/// Reads the call log and the audit log. Both tell of other people, so they are for admins.
pub struct Activity {
    store: Store,
}

/// One change that an admin or the operator made.
#[derive(Debug, Serialize)]
pub struct AuditLine {
    pub time: String,
    pub who: String,
    pub what: String,
}

impl Activity {
    pub fn new(store: Store) -> Self {
        Self { store }
    }

    pub async fn call_log(
        &self,
        actor: &Actor,
        app: &AppRecord,
        query: CallQuery,
    ) -> Result<CallLog> {
        actor.require_admin()?;
        call_log::read(&self.store, &app.id, query).await
    }

    /// The app's calls in this period, as bars of which the last is now.
    pub async fn chart(&self, actor: &Actor, app: &AppRecord, period: Period) -> Result<Vec<Bar>> {
        actor.require_admin()?;
        chart::bars(&self.store, &app.id, period).await
    }

    /// The latest changes, the newest first.
    pub async fn audit_log(&self, actor: &Actor, limit: u32) -> Result<Vec<AuditLine>> {
        actor.require_admin()?;
        let entries = self.store.changes(limit).await?;
        let lines = entries.into_iter().map(|entry| AuditLine {
            time: rfc_3339(entry.at),
            who: entry.who,
            what: entry.what,
        });
        Ok(lines.collect())
    }
}
