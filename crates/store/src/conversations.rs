//! Chats, which are sealed. Every query names the user whose they are.

use footbridge_domain::{ConversationHead, Target};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, AssertSqlSafe, Row, query, query_scalar};

use crate::sealing::{Resealing, across_rotation};
use crate::{DAY, Result, Store, StoreError, new_id, now};

pub(crate) const FORGET: &str = "DELETE FROM conversations WHERE key_id = $1";
const DAMAGED_TITLE: &str = "(damaged)";

/// What a column is sealed under, so that it opens in no other place and for no other user.
fn sealed_name(user_id: &str, id: &str, column: &str) -> String {
    format!("conversation/{user_id}/{id}/{column}")
}

impl Store {
    /// Gives the new conversation's id. It takes the place of any that stayed empty for a day.
    pub async fn add_conversation(&self, user_id: &str, subject: &Target) -> Result<String> {
        let id = new_id()?;
        let mut change = self.quiet_change().await?;
        let key = self.sealing_key(&mut change).await?;
        query("DELETE FROM conversations WHERE user_id = $1 AND title = '' AND updated_at < $2")
            .bind(user_id)
            .bind(now() - DAY)
            .execute(&mut *change)
            .await?;
        query("INSERT INTO conversations VALUES ($1, $2, $3, '', $4, $5, $6)")
            .bind(&id)
            .bind(user_id)
            .bind(subject.to_string())
            .bind(now())
            .bind(key.seal_text(&sealed_name(user_id, &id, "content"), "[]")?)
            .bind(key.id())
            .execute(&mut *change)
            .await?;
        change.commit().await?;
        Ok(id)
    }

    fn open_column(&self, row: &AnyRow, column: &str) -> Result<String> {
        let stored: &str = row.try_get(column)?;
        // An empty title is stored as it is, so that queries can tell that nothing was said.
        if stored.is_empty() {
            return Ok(String::new());
        }
        let name = sealed_name(row.try_get("user_id")?, row.try_get("id")?, column);
        let key_id: Option<String> = row.try_get("key_id")?;
        self.keys.open_row(&name, key_id.as_deref(), stored)
    }

    fn conversation_head(&self, row: &AnyRow) -> Result<ConversationHead> {
        let title = match self.open_column(row, "title") {
            Err(StoreError::Damaged(_)) => DAMAGED_TITLE.to_owned(),
            title => title?,
        };
        Ok(ConversationHead {
            id: row.try_get("id")?,
            subject: row.try_get::<String, _>("subject")?.into(),
            title,
            updated_at: row.try_get("updated_at")?,
        })
    }

    /// The user's conversations in which something was said, the latest first.
    pub async fn conversations(&self, user_id: &str) -> Result<Vec<ConversationHead>> {
        let read = || async {
            let select = query(
                "SELECT id, user_id, subject, title, updated_at, key_id FROM conversations
                 WHERE user_id = $1 AND title <> '' ORDER BY updated_at DESC",
            );
            let rows = select.bind(user_id).fetch_all(&self.readers()?).await?;
            rows.iter().map(|row| self.conversation_head(row)).collect()
        };
        across_rotation(read).await
    }

    pub async fn conversation<T: DeserializeOwned>(
        &self,
        user_id: &str,
        id: &str,
    ) -> Result<Option<(ConversationHead, Vec<T>)>> {
        let read = || async {
            let select = query("SELECT * FROM conversations WHERE user_id = $1 AND id = $2");
            let found = select
                .bind(user_id)
                .bind(id)
                .fetch_optional(&self.readers()?)
                .await?;
            let Some(row) = found else { return Ok(None) };
            let turns = serde_json::from_str(&self.open_column(&row, "content")?)?;
            Ok(Some((self.conversation_head(&row)?, turns)))
        };
        across_rotation(read).await
    }

    /// Gives whether the conversation still exists.
    pub async fn save_conversation<T: Serialize>(
        &self,
        user_id: &str,
        head: &ConversationHead,
        turns: &[T],
    ) -> Result<bool> {
        let content = serde_json::to_string(turns)?;
        let mut change = self.quiet_change().await?;
        let key = self.sealing_key(&mut change).await?;
        let seal = |column: &str, text: &str| match text {
            "" => Ok(String::new()),
            text => key.seal_text(&sealed_name(user_id, &head.id, column), text),
        };
        let update = query(
            "UPDATE conversations SET title = $3, updated_at = $4, content = $5, key_id = $6
             WHERE user_id = $1 AND id = $2",
        );
        let updated = update
            .bind(user_id)
            .bind(&head.id)
            .bind(seal("title", &head.title)?)
            .bind(now())
            .bind(seal("content", &content)?)
            .bind(key.id())
            .execute(&mut *change)
            .await?;
        change.commit().await?;
        Ok(updated.rows_affected() == 1)
    }

    pub async fn remove_conversation(&self, user_id: &str, id: &str) -> Result<()> {
        let delete = query("DELETE FROM conversations WHERE user_id = $1 AND id = $2");
        self.execute(delete.bind(user_id).bind(id)).await?;
        Ok(())
    }

    /// Reseals one conversation at a time, since all may not fit in memory. Gives their number.
    pub(crate) async fn reseal_conversations(
        &self,
        change: &mut AnyConnection,
        resealing: &Resealing<'_>,
    ) -> Result<usize> {
        let new_id = resealing.new.id();
        let select = query_scalar("SELECT id FROM conversations WHERE COALESCE(key_id, '') <> $1");
        let due: Vec<String> = select.bind(&new_id).fetch_all(&mut *change).await?;
        let read = format!(
            "SELECT user_id, key_id, {} AS title, {} AS content FROM conversations WHERE id = $1",
            self.bytes_of("title"),
            self.bytes_of("content"),
        );
        for id in &due {
            let select = query(AssertSqlSafe(read.as_str())).bind(id);
            let Some(row) = select.fetch_optional(&mut *change).await? else {
                continue;
            };
            let key_id: Option<String> = row.try_get("key_id")?;
            let reseal = |column: &str| {
                let stored: Vec<u8> = row.try_get(column)?;
                if stored.is_empty() {
                    return Ok(String::new());
                }
                let name = sealed_name(row.try_get("user_id")?, id, column);
                resealing.reseal(&name, key_id.as_deref(), &String::from_utf8_lossy(&stored))
            };
            query("UPDATE conversations SET title = $2, content = $3, key_id = $4 WHERE id = $1")
                .bind(id)
                .bind(reseal("title")?)
                .bind(reseal("content")?)
                .bind(&new_id)
                .execute(&mut *change)
                .await?;
        }
        Ok(due.len())
    }
}
