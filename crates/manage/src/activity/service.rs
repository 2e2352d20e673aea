//! Reading the call log and the audit log.

use footbridge_app::{ActionEdit, App, Reach};
use footbridge_domain::{Actor, AppRecord, rfc_3339};
use footbridge_error::Result;
use footbridge_store::Store;
use serde::{Deserialize, Serialize};

use super::call_log::{self, CallLog, CallQuery};
use super::chart::{self, Bar, Period};
use super::list_advice::{self, ListAdvice};
use crate::apps::{Apps, Edit};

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

/// The part of a [`ListAdvice`] that the owner follows.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Relisting {
    pub revision: i64,
    pub list: Vec<String>,
    pub unlist: Vec<String>,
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

    /// How the draft's list could better fit what agents use.
    pub async fn list_advice(&self, actor: &Actor, app: &AppRecord) -> Result<ListAdvice> {
        actor.require_admin()?;
        list_advice::find(&self.store, app).await
    }

    /// Lists and unlists actions in the draft, which must still be at the advice's revision.
    pub async fn relist(&self, actor: &Actor, app: &str, relisting: &Relisting) -> Result<()> {
        let change = |draft: &mut App| {
            draft.edit_actions(&relisting.unlist, &[ActionEdit::Unlist])?;
            draft.edit_actions(&relisting.list, &[ActionEdit::Reach(Reach::Listed)])?;
            Ok(())
        };
        let edit = Edit::of(app).at_revision(relisting.revision);
        Apps::new(self.store.clone())
            .edit(actor, edit, change)
            .await?;
        Ok(())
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
