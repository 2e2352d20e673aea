//! What is known of each app's docs since its import.

use std::collections::BTreeSet;

use footbridge_api::Api;
use serde::{Deserialize, Serialize};
use sqlx::{query, query_scalar};

use crate::{DAY, Result, Store, now};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Watch {
    /// Without its query, which is sealed.
    pub link: Option<String>,
    pub has_sealed_link: bool,
    /// Which of a recording's hosts is the API.
    pub host: Option<String>,
    /// Its origin alone; the whole address is sealed.
    pub webhook: Option<String>,
    pub checked_at: Option<i64>,
    /// Why the last check, or its webhook, failed.
    pub error: Option<String>,
    /// Findings' fingerprints.
    pub dismissed: BTreeSet<String>,
    pub announced: BTreeSet<String>,
    pub tally: Option<Tally>,
}

/// The open findings for one revision of the draft.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub revision: i64,
    pub findings: usize,
    pub may_fail: usize,
}

impl Store {
    pub async fn watch(&self, app_id: &str) -> Result<Watch> {
        let state: Option<String> = query_scalar("SELECT state FROM watches WHERE app_id = $1")
            .bind(app_id)
            .fetch_optional(&self.readers()?)
            .await?;
        Ok(state
            .map(|state| serde_json::from_str(&state))
            .transpose()?
            .unwrap_or_default())
    }

    pub async fn latest_docs(&self, app_id: &str) -> Result<Option<Api>> {
        let select =
            query_scalar("SELECT docs FROM watches WHERE app_id = $1 AND docs IS NOT NULL")
                .bind(app_id);
        match select.fetch_optional(&self.readers()?).await? {
            Some(docs) => crate::apps::read(docs).await.map(Some),
            None => Ok(None),
        }
    }

    /// `docs` replaces the latest docs, or with `Some(None)` forgets them. A watch with a link is due daily.
    pub async fn change_watch(
        &self,
        app_id: &str,
        docs: Option<Option<&Api>>,
        edit: impl FnOnce(&mut Watch),
    ) -> Result<()> {
        let docs = docs
            .map(|docs| docs.map(serde_json::to_string).transpose())
            .transpose()?;
        let mut change = self.quiet_change().await?;
        query(
            "INSERT INTO watches (app_id, state) VALUES ($1, '{}') ON CONFLICT (app_id) DO NOTHING",
        )
        .bind(app_id)
        .execute(&mut *change)
        .await?;
        let state: String = query_scalar("SELECT state FROM watches WHERE app_id = $1")
            .bind(app_id)
            .fetch_one(&mut *change)
            .await?;
        let mut watch: Watch = serde_json::from_str(&state)?;
        edit(&mut watch);
        if let Some(docs) = docs {
            watch.tally = None;
            query("UPDATE watches SET docs = $2 WHERE app_id = $1")
                .bind(app_id)
                .bind(docs)
                .execute(&mut *change)
                .await?;
        }
        let due_at = watch
            .link
            .as_ref()
            .map(|_| watch.checked_at.map_or(0, |at| at + DAY));
        let update = query("UPDATE watches SET state = $2, due_at = $3 WHERE app_id = $1")
            .bind(app_id)
            .bind(serde_json::to_string(&watch)?);
        update.bind(due_at).execute(&mut *change).await?;
        Ok(change.commit().await?)
    }

    /// The name of an app whose check is due. No other process gets it until a day later.
    pub async fn claim_due_check(&self) -> Result<Option<String>> {
        let now = now();
        // A check that is due later than this was planned while the clock was ahead.
        let latest = now + 2 * DAY;
        let select = sqlx::query_as(
            "SELECT id, name FROM watches JOIN apps ON id = app_id WHERE due_at <= $1 OR due_at > $2",
        );
        let due: Vec<(String, String)> = select
            .bind(now)
            .bind(latest)
            .fetch_all(&self.readers()?)
            .await?;
        for (id, name) in due {
            let claim = query(
                "UPDATE watches SET due_at = $4 WHERE app_id = $1 AND (due_at <= $2 OR due_at > $3)",
            );
            if self
                .execute(claim.bind(id).bind(now).bind(latest).bind(now + DAY))
                .await?
                == 1
            {
                return Ok(Some(name));
            }
        }
        Ok(None)
    }
}
