//! The call log. It holds no answers, and arguments only without their secrets.

use serde::{Deserialize, Serialize};
use sqlx::{AssertSqlSafe, query, query_as};

use crate::{Result, Store};

/// Rows in one statement. There are few sizes, so that each is prepared once.
const BATCH_SIZES: [usize; 3] = [32, 6, 1];
/// Rows in one deletion, so that it never holds up a change for long.
const PRUNED_AT_ONCE: i64 = 5_000;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Ok,
    /// The API answered with an error.
    ApiError,
    /// No usable answer came.
    Failed,
    /// The arguments were wrong.
    Invalid,
    /// It was not sent, for another reason.
    #[default]
    Refused,
    /// It waits for the user on a page.
    Waiting,
    /// The user said no.
    Denied,
    /// A change was about to be sent, and nothing later is known.
    Unknown,
    /// A report by `request_capability`.
    Requested,
}

impl Ending {
    pub const ALL: [Self; 9] = [
        Self::Ok,
        Self::ApiError,
        Self::Failed,
        Self::Invalid,
        Self::Refused,
        Self::Waiting,
        Self::Denied,
        Self::Unknown,
        Self::Requested,
    ];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::ApiError => "api_error",
            Self::Failed => "failed",
            Self::Invalid => "invalid",
            Self::Refused => "refused",
            Self::Waiting => "waiting",
            Self::Denied => "denied",
            Self::Unknown => "unknown",
            Self::Requested => "requested",
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct CallDetails {
    pub who: String,
    pub action: String,
    /// `None` for the draft.
    pub release: Option<i64>,
    /// `approved`, `denied` or `not_needed`; `None` where the call ended before that.
    pub approval: Option<String>,
    pub status: Option<u16>,
    pub milliseconds: u64,
    /// Of the API's answer.
    pub bytes: usize,
    /// JSON, unless it had to be cut.
    pub arguments: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub wrong_inputs: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CallKey {
    pub app_id: String,
    pub at: i64,
    pub writer: i64,
}

#[derive(Debug, Clone)]
pub struct CallRecord {
    pub key: CallKey,
    pub outcome: Ending,
    pub details: CallDetails,
}

#[derive(Debug, Clone, Default)]
pub struct CallFilter {
    pub outcome: Option<Ending>,
    pub who: Option<String>,
    pub action: Option<String>,
    pub since: Option<i64>,
    pub before: Option<i64>,
}

/// The calls in one stretch of time.
#[derive(Debug, Clone, Copy, Default)]
pub struct Bucket {
    pub start: i64,
    pub calls: i64,
    pub errors: i64,
}

impl Store {
    /// Only those that have calls.
    pub async fn buckets(&self, app_id: &str, since: i64, width: i64) -> Result<Vec<Bucket>> {
        let select = query_as(
        "SELECT (at - $2) / $3, COUNT(*), COUNT(CASE WHEN outcome NOT IN ('ok', 'requested', 'waiting', 'denied') THEN 1 END)
         FROM calls WHERE app_id = $1 AND at >= $2 GROUP BY 1",
    );
        let rows: Vec<(i64, i64, i64)> =
            select.bind(app_id).bind(since).bind(width).fetch_all(&self.pool).await?;
        Ok(rows
            .into_iter()
            .map(|(index, calls, errors)| Bucket { start: since + index * width, calls, errors })
            .collect())
    }

    /// A record replaces an earlier one with its key.
    pub async fn record_calls(&self, mut calls: &[CallRecord]) -> Result<()> {
        let mut batch = self.pool.begin().await?;
        while let Some((rows, rest)) = BATCH_SIZES.into_iter().find_map(|size| calls.split_at_checked(size)) {
            let places = (0..rows.len()).map(|row| {
                format!(
                    "(${}, ${}, ${}, ${}, ${})",
                    row * 5 + 1,
                    row * 5 + 2,
                    row * 5 + 3,
                    row * 5 + 4,
                    row * 5 + 5
                )
            });
            let mut insert = query(AssertSqlSafe(format!(
                "INSERT INTO calls VALUES {} ON CONFLICT (app_id, at, writer) DO UPDATE SET outcome = excluded.outcome, details = excluded.details",
                places.collect::<Vec<_>>().join(",")
            )));
            for CallRecord { key, outcome, details } in rows {
                insert = insert
                    .bind(&key.app_id)
                    .bind(key.at)
                    .bind(key.writer)
                    .bind(outcome.as_str())
                    .bind(serde_json::to_string(details)?);
            }
            insert.execute(&mut *batch).await?;
            calls = rest;
        }
        Ok(batch.commit().await?)
    }

    /// The newest first.
    pub async fn calls(&self, app_id: &str, filter: &CallFilter, limit: u32) -> Result<Vec<CallRecord>> {
        // The outcome is spelled out so that the partial index can serve.
        let outcome = match filter.outcome {
            Some(Ending::Ok) => "AND outcome = 'ok'".to_owned(),
            Some(other) => format!("AND outcome <> 'ok' AND outcome = '{}'", other.as_str()),
            None => String::new(),
        };
        // Inside a JSON string a quote is escaped, so no argument can pass for one of these.
        let holding = |key: &str, value: &Option<String>| {
            let member =
                value.as_ref().map(|value| format!("\"{key}\":{}", serde_json::Value::from(value.as_str())));
            format!(
                "%{}%",
                member.unwrap_or_default().replace('!', "!!").replace('%', "!%").replace('_', "!_")
            )
        };
        let select = query_as(AssertSqlSafe(format!(
            "SELECT at, writer, outcome, details FROM calls WHERE app_id = $1 AND at >= $2 AND at < $3 {outcome}
             AND details LIKE $4 ESCAPE '!' AND details LIKE $5 ESCAPE '!' ORDER BY at DESC LIMIT $6"
        )));
        let select =
            select.bind(app_id).bind(filter.since.unwrap_or(0)).bind(filter.before.unwrap_or(i64::MAX));
        let select = select
            .bind(holding("who", &filter.who))
            .bind(holding("action", &filter.action))
            .bind(i64::from(limit));
        let record = |(at, writer, outcome, details): (i64, i64, String, String)| {
            let key = CallKey { app_id: app_id.to_owned(), at, writer };
            Ok(CallRecord {
                key,
                outcome: serde_json::from_value(outcome.into())?,
                details: serde_json::from_str(&details)?,
            })
        };
        select.fetch_all(&self.pool).await?.into_iter().map(record).collect()
    }

    pub async fn prune_calls(&self, before: i64) -> Result<()> {
        // Calls that ended just after their app was removed are found here too.
        let app_ids = sqlx::query_scalar::<_, String>("SELECT DISTINCT app_id FROM calls")
            .fetch_all(&self.pool)
            .await?;
        for app_id in app_ids {
            let delete = "DELETE FROM calls WHERE app_id = $1 AND at IN (SELECT at FROM calls WHERE app_id = $1 AND at < $2 LIMIT $3)";
            while query(delete)
                .bind(&app_id)
                .bind(before)
                .bind(PRUNED_AT_ONCE)
                .execute(&self.pool)
                .await?
                .rows_affected()
                > 0
            {}
        }
        Ok(())
    }
}
