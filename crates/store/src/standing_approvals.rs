//! The actions that a person has chosen always to allow.

use sqlx::{AnyConnection, query, query_as, query_scalar};

use crate::database::Store;
use crate::error::StoreError;

pub struct StandingApprovalRow {
    /// A hash of the person, the app and the action.
    pub key: String,
    pub description: String,
}

pub(crate) async fn insert(
    change: &mut AnyConnection,
    user_id: &str,
    app_id: &str,
    row: &StandingApprovalRow,
) -> Result<(), StoreError> {
    query("INSERT INTO standing_approvals VALUES ($1, $2, $3, $4) ON CONFLICT (key) DO NOTHING")
        .bind(&row.key)
        .bind(user_id)
        .bind(app_id)
        .bind(serde_json::to_string(&row.description)?)
        .execute(change)
        .await?;
    Ok(())
}

impl Store {
    pub async fn has_standing_approval(&self, key: &str) -> Result<bool, StoreError> {
        let select = query_scalar("SELECT key FROM standing_approvals WHERE key = $1").bind(key);
        let found: Option<String> = select.fetch_optional(&self.readers()?).await?;
        Ok(found.is_some())
    }

    pub async fn standing_approvals(
        &self,
        user_id: &str,
    ) -> Result<Vec<StandingApprovalRow>, StoreError> {
        let select = query_as(
            "SELECT key, description FROM standing_approvals WHERE user_id = $1
             ORDER BY description",
        );
        let rows: Vec<(String, String)> = select.bind(user_id).fetch_all(&self.readers()?).await?;
        let read = |(key, description): (String, String)| {
            Ok(StandingApprovalRow {
                key,
                description: serde_json::from_str(&description)?,
            })
        };
        rows.into_iter().map(read).collect()
    }

    pub async fn remove_standing_approval(
        &self,
        user_id: &str,
        key: &str,
    ) -> Result<(), StoreError> {
        let delete = query("DELETE FROM standing_approvals WHERE user_id = $1 AND key = $2");
        self.execute(delete.bind(user_id).bind(key)).await?;
        Ok(())
    }
}
