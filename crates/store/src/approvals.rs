//! Calls that wait for a person's approval. They are tickets whose value is sealed, since it holds
//! the whole request and a preview of the record.

use std::time::Duration;

use footbridge_domain::Audit;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, AssertSqlSafe, Row, query, query_as};

use crate::audit;
use crate::sealing::{Resealing, across_rotation};
use crate::standing_approvals::{self, StandingApprovalRow};
use crate::tickets::{self, StoredValue};
use crate::{Result, Store, StoreError, Ticket, now};

pub(crate) const KIND: &str = "approval";
pub(crate) const FORGET: &str = "DELETE FROM tickets WHERE key_id = $1";

/// What an approval is sealed under, so that it opens in no other row.
fn sealed_name(key: &str) -> String {
    format!("approval/{key}")
}

/// A person's answer, with all that is stored in the same transaction.
pub struct ApprovalAnswer<'a, T> {
    pub value: &'a T,
    /// For how long the answer waits for the call to be repeated.
    pub lifetime: Duration,
    pub audit: Option<&'a Audit>,
    pub standing: Option<StandingApprovalRow>,
}

async fn remove_if_unchanged<T>(change: &mut AnyConnection, approval: &Ticket<T>) -> Result<bool> {
    let delete = query("DELETE FROM tickets WHERE kind = $1 AND key = $2 AND version = $3");
    let delete = delete.bind(KIND).bind(&approval.key).bind(approval.version);
    Ok(delete.execute(change).await?.rows_affected() == 1)
}

impl Store {
    /// `None` for one that was altered. It cannot be answered, and makes way when it expires.
    fn open_approval<T: DeserializeOwned>(&self, row: &AnyRow) -> Result<Option<Ticket<T>>> {
        let name = sealed_name(row.try_get("key")?);
        let key_id: Option<String> = row.try_get("key_id")?;
        let opened = self
            .keys
            .open_row(&name, key_id.as_deref(), row.try_get("value")?);
        match opened.and_then(|text| tickets::with_value(row, &text)) {
            Err(error @ StoreError::Damaged(_)) => {
                tracing::error!("a waiting approval is passed over, because {error}");
                Ok(None)
            }
            outcome => outcome.map(Some),
        }
    }

    async fn sealed_value(
        &self,
        change: &mut AnyConnection,
        key: &str,
        text: &str,
    ) -> Result<StoredValue> {
        let sealing_key = self.sealing_key(change).await?;
        let text = sealing_key.seal_text(&sealed_name(key), text)?;
        Ok(StoredValue {
            text,
            key_id: Some(sealing_key.id()),
        })
    }

    /// One that waits under the same key stays as it is.
    pub async fn add_approval<T: Serialize>(&self, approval: &Ticket<T>) -> Result<()> {
        let text = serde_json::to_string(&approval.value)?;
        let mut change = self.quiet_change().await?;
        let value = self.sealed_value(&mut change, &approval.key, &text).await?;
        tickets::insert(&mut change, KIND, approval, value, now()).await?;
        Ok(change.commit().await?)
    }

    pub async fn approval<T: DeserializeOwned>(&self, key: &str) -> Result<Option<Ticket<T>>> {
        let read = || async {
            match tickets::select_one(KIND, key)
                .fetch_optional(&self.readers()?)
                .await?
            {
                Some(row) => self.open_approval(&row),
                None => Ok(None),
            }
        };
        across_rotation(read).await
    }

    /// The next to expire come first.
    pub async fn approvals<T: DeserializeOwned>(&self, user_id: &str) -> Result<Vec<Ticket<T>>> {
        let read = || async {
            let rows = tickets::select_all(KIND, Some(user_id))
                .fetch_all(&self.readers()?)
                .await?;
            rows.iter()
                .filter_map(|row| self.open_approval(row).transpose())
                .collect()
        };
        across_rotation(read).await
    }

    /// Stores the answer, unless the approval has changed since it was read. Of several processes,
    /// only one succeeds. Gives whether this one did.
    pub async fn answer_approval<T: Serialize>(
        &self,
        asked: &Ticket<T>,
        answer: ApprovalAnswer<'_, T>,
    ) -> Result<bool> {
        let mut change = self.quiet_change().await?;
        if !remove_if_unchanged(&mut change, asked).await? {
            return Ok(false);
        }
        let text = serde_json::to_string(answer.value)?;
        let value = self.sealed_value(&mut change, &asked.key, &text).await?;
        let answered = Ticket {
            user_id: asked.user_id.clone(),
            app_id: asked.app_id.clone(),
            ..Ticket::new(&asked.key, answer.lifetime, ())
        };
        tickets::insert(&mut change, KIND, &answered, value, now()).await?;
        if let Some(audit) = answer.audit {
            audit::write(&mut change, audit).await?;
        }
        if let (Some(standing), Some(user_id), Some(app_id)) =
            (&answer.standing, &asked.user_id, &asked.app_id)
        {
            standing_approvals::insert(&mut change, user_id, app_id, standing).await?;
        }
        change.commit().await?;
        Ok(true)
    }

    /// Removes the approval, unless it has changed since it was read. Of several processes, only
    /// one succeeds. Gives whether this one did.
    pub async fn take_approval<T>(&self, approval: &Ticket<T>) -> Result<bool> {
        let mut change = self.quiet_change().await?;
        let is_taken = remove_if_unchanged(&mut change, approval).await?;
        change.commit().await?;
        Ok(is_taken)
    }

    /// Also those that have expired and are not yet pruned. Gives their number.
    pub(crate) async fn reseal_approvals(
        &self,
        change: &mut AnyConnection,
        resealing: &Resealing<'_>,
    ) -> Result<usize> {
        let new_id = resealing.new.id();
        let select = query_as(
            "SELECT key, key_id FROM tickets WHERE kind = $1 AND COALESCE(key_id, '') <> $2",
        );
        let due: Vec<(String, Option<String>)> = select
            .bind(KIND)
            .bind(&new_id)
            .fetch_all(&mut *change)
            .await?;
        let read = format!(
            "SELECT {} FROM tickets WHERE kind = $1 AND key = $2",
            self.bytes_of("value")
        );
        for (key, key_id) in &due {
            let select = query_as(AssertSqlSafe(read.as_str())).bind(KIND).bind(key);
            let Some::<(Vec<u8>,)>((value,)) = select.fetch_optional(&mut *change).await? else {
                continue;
            };
            let value = String::from_utf8_lossy(&value);
            query("UPDATE tickets SET value = $3, key_id = $4 WHERE kind = $1 AND key = $2")
                .bind(KIND)
                .bind(key)
                .bind(resealing.reseal(&sealed_name(key), key_id.as_deref(), &value)?)
                .bind(&new_id)
                .execute(&mut *change)
                .await?;
        }
        Ok(due.len())
    }
}
