//! Counts of model work, for the operator's monthly caps.

use sqlx::{query, query_scalar};

use crate::{Result, Store};

impl Store {
    /// Counts one more piece of work, unless that would pass `cap`. Gives whether it was counted.
    pub async fn spend(&self, month: &str, kind: &str, cap: Option<u32>) -> Result<bool> {
        let insert =
            query("INSERT INTO allowance VALUES ($1, $2, 0) ON CONFLICT (month, kind) DO NOTHING");
        self.execute(insert.bind(month).bind(kind)).await?;

        let cap = cap.map_or(i64::MAX, i64::from);
        let update = query(
            "UPDATE allowance SET used = used + 1 WHERE month = $1 AND kind = $2 AND used < $3",
        );
        let counted = self.execute(update.bind(month).bind(kind).bind(cap));
        Ok(counted.await? == 1)
    }

    /// Takes back one piece of work that [`Self::spend`] counted.
    pub async fn refund(&self, month: &str, kind: &str) -> Result<()> {
        let update = query("UPDATE allowance SET used = used - 1 WHERE month = $1 AND kind = $2");
        self.execute(update.bind(month).bind(kind)).await?;
        Ok(())
    }

    pub async fn spent(&self, month: &str, kind: &str) -> Result<i64> {
        let used = query_scalar("SELECT used FROM allowance WHERE month = $1 AND kind = $2")
            .bind(month)
            .bind(kind)
            .fetch_optional(&self.readers()?)
            .await?;
        Ok(used.unwrap_or(0))
    }
}
