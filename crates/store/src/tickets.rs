//! The rows of what expires. A key that is a secret is given as its hash.

use std::time::Duration;

use serde::de::DeserializeOwned;
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Row, query};

use crate::clock::{LONGEST_STEP, valid_from};
use crate::database::Query;
use crate::{Result, Store, now};

#[derive(Debug, Clone)]
pub struct Ticket<T> {
    pub key: String,
    /// It goes when its user or app does.
    pub user_id: Option<String>,
    pub app_id: Option<String>,
    pub expires_at: i64,
    pub value: T,
    /// Differs after each change, so that a swap can tell whether it came first.
    pub version: i64,
}

impl<T> Ticket<T> {
    pub fn new(key: impl Into<String>, lifetime: Duration, value: T) -> Self {
        let lifetime = i64::try_from(lifetime.as_micros()).unwrap_or(i64::MAX);
        let expires_at = now().saturating_add(lifetime);
        Self {
            key: key.into(),
            user_id: None,
            app_id: None,
            expires_at,
            value,
            // A ticket that takes the place of an expired one must not pass for it.
            version: now(),
        }
    }

    pub fn of_user(self, id: &str) -> Self {
        Self {
            user_id: Some(id.to_owned()),
            ..self
        }
    }

    pub fn of_app(self, id: &str) -> Self {
        Self {
            app_id: Some(id.to_owned()),
            ..self
        }
    }
}

/// A ticket's value as its row holds it, with the key that sealed it if one did.
pub(crate) struct StoredValue {
    pub text: String,
    pub key_id: Option<String>,
}

/// The ticket in `row`, with `value` as the JSON of its value.
pub(crate) fn with_value<T: DeserializeOwned>(row: &AnyRow, value: &str) -> Result<Ticket<T>> {
    Ok(Ticket {
        key: row.try_get("key")?,
        user_id: row.try_get("user_id")?,
        app_id: row.try_get("app_id")?,
        expires_at: row.try_get("expires_at")?,
        value: serde_json::from_str(value)?,
        version: row.try_get("version")?,
    })
}

/// Replaces a ticket with the same key only if that is not valid at `time`. Gives whether it was
/// stored.
pub(crate) async fn insert<T>(
    write: &mut AnyConnection,
    kind: &str,
    ticket: &Ticket<T>,
    value: StoredValue,
    time: i64,
) -> Result<bool> {
    let insert = query(
        "INSERT INTO tickets (kind, key, user_id, app_id, expires_at, value, key_id, valid_from,
                              version)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $10) ON CONFLICT (kind, key) DO UPDATE
         SET user_id = $3, app_id = $4, expires_at = $5, value = $6, key_id = $7, valid_from = $8,
             version = $10
         WHERE tickets.expires_at <= $9 OR tickets.valid_from > $9",
    );
    let inserted = insert
        .bind(kind)
        .bind(&ticket.key)
        .bind(&ticket.user_id)
        .bind(&ticket.app_id)
        .bind(ticket.expires_at)
        .bind(value.text)
        .bind(value.key_id)
        .bind(valid_from(now(), ticket.expires_at))
        .bind(time)
        .bind(ticket.version)
        .execute(write)
        .await?;
    Ok(inserted.rows_affected() == 1)
}

pub(crate) fn select_one(kind: &str, key: &str) -> Query<'static> {
    let select = query(
        "SELECT * FROM tickets
         WHERE kind = $1 AND key = $2 AND valid_from <= $3 AND expires_at > $3",
    );
    // PostgreSQL refuses text with a NUL, and a key may come from a visitor.
    select.bind(kind).bind(key.replace('\0', "")).bind(now())
}

/// One user's, or with `None` those of no user. The next to expire come first.
pub(crate) fn select_all(kind: &str, user_id: Option<&str>) -> Query<'static> {
    let select = match user_id {
        Some(id) => query(
            "SELECT * FROM tickets WHERE user_id = $1 AND kind = $2
             AND valid_from <= $3 AND expires_at > $3 ORDER BY expires_at",
        )
        .bind(id),
        None => query(
            "SELECT * FROM tickets WHERE user_id IS NULL AND kind = $1
             AND valid_from <= $2 AND expires_at > $2 ORDER BY expires_at",
        ),
    };
    select.bind(kind).bind(now())
}

impl Store {
    /// Removes the tickets that had expired by the believed time, and such access tokens of OAuth
    /// clients.
    pub async fn prune_tickets(&self, believed_time: i64) -> Result<()> {
        // A short jump of the clock is believed, and must not free an approval that has been used.
        let before = believed_time - LONGEST_STEP;
        self.execute(query("DELETE FROM tickets WHERE expires_at <= $1").bind(before))
            .await?;
        let delete = query("DELETE FROM tokens WHERE family IS NOT NULL AND expires_at <= $1");
        self.execute(delete.bind(before)).await?;
        Ok(())
    }
}
