//! Agents: named sets of apps.

use footbridge_domain::{Agent, AgentRecord, Audit};
use sqlx::{AnyConnection, query, query_as};

use crate::{Result, Store, StoreError, new_id};

/// An agent's id, name, revision and content.
type AgentRow = (String, String, i64, String);

impl Store {
    pub async fn agents(&self) -> Result<Vec<AgentRecord>> {
        let rows = query_as("SELECT id, name, revision, content FROM agents ORDER BY name")
            .fetch_all(&self.readers()?)
            .await?;
        rows.into_iter().map(read).collect()
    }

    pub async fn agent(&self, name: &str) -> Result<Option<AgentRecord>> {
        let row = query_as("SELECT id, name, revision, content FROM agents WHERE name = $1")
            .bind(name)
            .fetch_optional(&self.readers()?)
            .await?;
        row.map(read).transpose()
    }

    /// Adds an agent and, for a service agent, the account that it acts as.
    pub async fn create_agent(
        &self,
        name: &str,
        agent: &Agent,
        audit: &Audit,
    ) -> Result<AgentRecord> {
        let record = AgentRecord {
            id: new_id()?,
            name: name.to_owned(),
            revision: 1,
            agent: agent.clone(),
        };
        let mut change = self.audited_change(audit).await?;
        query("INSERT INTO agents VALUES ($1, $2, $3, $4)")
            .bind(&record.id)
            .bind(name)
            .bind(record.revision)
            .bind(serde_json::to_string(agent)?)
            .execute(&mut *change)
            .await
            .map_err(StoreError::if_taken(format!("the agent {name}")))?;
        if agent.is_service {
            query("INSERT INTO users (id, name, role) VALUES ($1, $2, 'service')")
                .bind(&record.id)
                .bind(name)
                .execute(&mut *change)
                .await
                .map_err(StoreError::if_taken(format!("a user named {name}")))?;
        }
        link_apps(&mut change, &record).await?;
        change.commit().await?;
        Ok(record)
    }

    /// Puts `agent` in the place of `old`, unless that has changed since it was read.
    pub async fn replace_agent(
        &self,
        old: &AgentRecord,
        agent: &Agent,
        audit: &Audit,
    ) -> Result<AgentRecord> {
        let record = AgentRecord {
            id: old.id.clone(),
            name: old.name.clone(),
            revision: old.revision + 1,
            agent: agent.clone(),
        };
        let mut change = self.audited_change(audit).await?;
        let update =
            query("UPDATE agents SET content = $2, revision = $3 WHERE id = $1 AND revision = $4");
        let updated = update
            .bind(&record.id)
            .bind(serde_json::to_string(agent)?)
            .bind(record.revision)
            .bind(old.revision)
            .execute(&mut *change)
            .await?;
        if updated.rows_affected() == 0 {
            return Err(StoreError::Conflict);
        }
        query("DELETE FROM agent_apps WHERE agent_id = $1")
            .bind(&record.id)
            .execute(&mut *change)
            .await?;
        link_apps(&mut change, &record).await?;
        change.commit().await?;
        Ok(record)
    }

    /// Removes the agent with its account and its tokens.
    pub async fn remove_agent(&self, id: &str, audit: &Audit) -> Result<()> {
        let mut change = self.audited_change(audit).await?;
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

/// Notes which apps the agent uses, so that they cannot be removed. An app that was removed
/// meanwhile is a conflict.
async fn link_apps(change: &mut AnyConnection, record: &AgentRecord) -> Result<()> {
    for agent_app in &record.agent.apps {
        let inserted = query("INSERT INTO agent_apps SELECT $1, id FROM apps WHERE name = $2")
            .bind(&record.id)
            .bind(&agent_app.app)
            .execute(&mut *change)
            .await?;
        if inserted.rows_affected() == 0 {
            return Err(StoreError::Conflict);
        }
    }
    Ok(())
}

fn read((id, name, revision, content): AgentRow) -> Result<AgentRecord> {
    Ok(AgentRecord {
        id,
        name,
        revision,
        agent: serde_json::from_str(&content)?,
    })
}
