//! Agents: named sets of apps.

use footbridge_domain::{Agent, AgentRecord};
use sqlx::{query, query_as};

use crate::{Result, Store, StoreError, new_id};

fn record((id, name, revision, content): (String, String, i64, String)) -> Result<AgentRecord> {
    Ok(AgentRecord {
        id,
        name,
        revision,
        agent: serde_json::from_str(&content)?,
    })
}

impl Store {
    pub async fn agents(&self) -> Result<Vec<AgentRecord>> {
        query_as("SELECT id, name, revision, content FROM agents ORDER BY name")
            .fetch_all(&self.readers()?)
            .await?
            .into_iter()
            .map(record)
            .collect()
    }

    pub async fn agent(&self, name: &str) -> Result<Option<AgentRecord>> {
        query_as("SELECT id, name, revision, content FROM agents WHERE name = $1")
            .bind(name)
            .fetch_optional(&self.readers()?)
            .await?
            .map(record)
            .transpose()
    }

    /// A new one, or in place of `old` if that is still as it was.
    pub async fn save_agent(
        &self,
        name: &str,
        agent: &Agent,
        old: Option<&AgentRecord>,
    ) -> Result<()> {
        let (content, mut change) = (serde_json::to_string(agent)?, self.change().await?);
        let id = old.map_or_else(new_id, |old| Ok(old.id.clone()))?;
        if let Some(old) = old {
            let update = query(
                "UPDATE agents SET content = $2, revision = revision + 1 WHERE id = $1 AND revision = $3",
            );
            if update
                .bind(&id)
                .bind(content)
                .bind(old.revision)
                .execute(&mut *change)
                .await?
                .rows_affected()
                == 0
            {
                return Err(StoreError::Conflict);
            }
            query("DELETE FROM agent_apps WHERE agent_id = $1")
                .bind(&id)
                .execute(&mut *change)
                .await?;
        } else {
            let insert = query("INSERT INTO agents VALUES ($1, $2, 1, $3)")
                .bind(&id)
                .bind(name)
                .bind(content);
            insert
                .execute(&mut *change)
                .await
                .map_err(StoreError::if_taken(format!("the agent {name}")))?;
            if agent.is_service {
                let insert = query("INSERT INTO users (id, name, role) VALUES ($1, $2, 'service')")
                    .bind(&id)
                    .bind(name);
                insert
                    .execute(&mut *change)
                    .await
                    .map_err(StoreError::if_taken(format!("a user named {name}")))?;
            }
        }
        for share in &agent.apps {
            let insert = query("INSERT INTO agent_apps SELECT $1, id FROM apps WHERE name = $2")
                .bind(&id)
                .bind(&share.app);
            if insert.execute(&mut *change).await?.rows_affected() == 0 {
                return Err(StoreError::Conflict);
            }
        }
        Ok(change.commit().await?)
    }

    /// With its tokens.
    pub async fn remove_agent(&self, id: &str) -> Result<()> {
        let mut change = self.change().await?;
        query("DELETE FROM agents WHERE id = $1")
            .bind(id)
            .execute(&mut *change)
            .await?;
        query("DELETE FROM users WHERE id = $1")
            .bind(id)
            .execute(&mut *change)
            .await?;
        Ok(change.commit().await?)
    }
}
