//! Chats. Every query names the user whose they are.

use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::{query, query_as};

use crate::{Result, Store, new_id, now};

#[derive(Debug, Clone)]
pub struct ConversationHead {
    pub id: String,
    /// What follows `/mcp/` in an agent's address, or the name of an app whose draft it is with.
    pub subject: String,
    /// Empty until something is said.
    pub title: String,
    pub updated_at: i64,
}

impl Store {
    /// Gives its id. It takes the place of any in which nothing was said for a day.
    pub async fn add_conversation(&self, user_id: &str, subject: &str) -> Result<String> {
        let id = new_id()?;
        query("DELETE FROM conversations WHERE user_id = $1 AND title = '' AND updated_at < $2")
            .bind(user_id)
            .bind(now() - 86_400_000_000)
            .execute(&self.pool)
            .await?;
        query("INSERT INTO conversations VALUES ($1, $2, $3, '', $4, '[]')")
            .bind(&id)
            .bind(user_id)
            .bind(subject)
            .bind(now())
            .execute(&self.pool)
            .await?;
        Ok(id)
    }

    /// The latest first.
    pub async fn conversations(&self, user_id: &str) -> Result<Vec<ConversationHead>> {
        let select = query_as(
            "SELECT id, subject, title, updated_at FROM conversations WHERE user_id = $1 AND title <> '' ORDER BY updated_at DESC",
        );
        let rows = select.bind(user_id).fetch_all(&self.pool).await?;
        Ok(rows
            .into_iter()
            .map(|(id, subject, title, updated_at)| ConversationHead { id, subject, title, updated_at })
            .collect())
    }

    pub async fn conversation<T: DeserializeOwned>(
        &self,
        user_id: &str,
        id: &str,
    ) -> Result<Option<(ConversationHead, Vec<T>)>> {
        let select = query_as(
            "SELECT id, subject, title, updated_at, content FROM conversations WHERE user_id = $1 AND id = $2",
        );
        let read = |(id, subject, title, updated_at, content): (_, _, _, _, String)| {
            Ok((ConversationHead { id, subject, title, updated_at }, serde_json::from_str(&content)?))
        };
        select.bind(user_id).bind(id).fetch_optional(&self.pool).await?.map(read).transpose()
    }

    /// Gives whether it still exists.
    pub async fn save_conversation<T: Serialize>(
        &self,
        user_id: &str,
        head: &ConversationHead,
        turns: &[T],
    ) -> Result<bool> {
        let update = query(
            "UPDATE conversations SET title = $3, updated_at = $4, content = $5 WHERE user_id = $1 AND id = $2",
        );
        let update = update
            .bind(user_id)
            .bind(&head.id)
            .bind(&head.title)
            .bind(now())
            .bind(serde_json::to_string(turns)?);
        Ok(update.execute(&self.pool).await?.rows_affected() == 1)
    }

    pub async fn remove_conversation(&self, user_id: &str, id: &str) -> Result<()> {
        query("DELETE FROM conversations WHERE user_id = $1 AND id = $2")
            .bind(user_id)
            .bind(id)
            .execute(&self.pool)
            .await?;
        Ok(())
    }
}
