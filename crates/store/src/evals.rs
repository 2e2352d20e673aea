//! The model settings, and each app's evals and their results.
//!
//! Each is one JSON document, whose type belongs to the service. A change reads, edits and writes
//! it in one transaction, which is in the order of all changes, so no change undoes another.

use footbridge_domain::Audit;
use secrecy::SecretString;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::{Any, AnyConnection, AssertSqlSafe, Transaction, query, query_scalar};

use crate::secrets::{self, NewSecret, Owner};
use crate::{Result, Store, StoreError, audit};

/// A value that is stored as JSON, so a new field needs a default. Where nothing is stored yet, its
/// own default stands in.
pub trait Document: Serialize + DeserializeOwned + Default {}

impl<T: Serialize + DeserializeOwned + Default> Document for T {}

/// What becomes of a model's sealed key, along with a change to the settings.
#[derive(Clone, Copy)]
pub enum KeyChange<'k> {
    None,
    Set {
        model: &'k str,
        key: &'k SecretString,
    },
    Remove {
        model: &'k str,
    },
}

/// Where a document is. Each table has the columns `id` and `content`.
#[derive(Clone, Copy)]
struct Row<'r> {
    table: &'static str,
    id: &'r str,
}

impl<'r> Row<'r> {
    const MODEL_SETTINGS: Self = Self {
        table: "model_settings",
        id: "",
    };

    fn evals(app_id: &'r str) -> Self {
        Self {
            table: "evals",
            id: app_id,
        }
    }

    fn results(app_id: &'r str) -> Self {
        Self {
            table: "eval_results",
            id: app_id,
        }
    }

    async fn read<T: Document>(self, connection: &mut AnyConnection) -> Result<T> {
        let select = format!("SELECT content FROM {} WHERE id = $1", self.table);
        let content: Option<String> = query_scalar(AssertSqlSafe(select))
            .bind(self.id)
            .fetch_optional(connection)
            .await?;
        match content {
            Some(content) => Ok(serde_json::from_str(&content)?),
            None => Ok(T::default()),
        }
    }

    async fn write(self, change: &mut AnyConnection, content: &str) -> Result<()> {
        let upsert = format!(
            "INSERT INTO {} VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET content = $2",
            self.table
        );
        query(AssertSqlSafe(upsert))
            .bind(self.id)
            .bind(content)
            .execute(change)
            .await?;
        Ok(())
    }
}

/// Replaces an app's evals, as part of a larger change.
pub(crate) async fn replace(change: &mut AnyConnection, app_id: &str, json: &str) -> Result<()> {
    Row::evals(app_id).write(change, json).await
}

/// The name of a model's key among the secrets.
fn key_name(model: &str) -> String {
    format!("model/{model}")
}

impl Store {
    pub async fn model_settings<T: Document>(&self) -> Result<T> {
        self.read_document(Row::MODEL_SETTINGS).await
    }

    /// Where `edit` fails, nothing changes.
    pub async fn change_model_settings<T: Document, E: From<StoreError>>(
        &self,
        audit: &Audit,
        key: KeyChange<'_>,
        edit: impl FnOnce(&mut T) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let mut change = self.edit_document(Row::MODEL_SETTINGS, edit).await?;
        self.change_model_key(&mut change, key).await?;
        Ok(commit(change, Some(audit)).await?)
    }

    pub async fn model_key(&self, model: &str) -> Result<Option<SecretString>> {
        self.secret(&key_name(model)).await
    }

    pub async fn evals<T: Document>(&self, app_id: &str) -> Result<T> {
        self.read_document(Row::evals(app_id)).await
    }

    /// Where `edit` fails, nothing changes.
    pub async fn change_evals<T: Document, E: From<StoreError>>(
        &self,
        app_id: &str,
        audit: &Audit,
        edit: impl FnOnce(&mut T) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let change = self.edit_document(Row::evals(app_id), edit).await?;
        Ok(commit(change, Some(audit)).await?)
    }

    pub async fn eval_results<T: Document>(&self, app_id: &str) -> Result<T> {
        self.read_document(Row::results(app_id)).await
    }

    pub async fn change_eval_results<T: Document>(
        &self,
        app_id: &str,
        edit: impl FnOnce(&mut T),
    ) -> Result<()> {
        let edit = |results: &mut T| -> Result<()> {
            edit(results);
            Ok(())
        };
        let change = self.edit_document(Row::results(app_id), edit).await?;
        commit(change, None).await
    }

    async fn read_document<T: Document>(&self, row: Row<'_>) -> Result<T> {
        let mut connection = self.readers()?.acquire().await?;
        row.read(&mut connection).await
    }

    /// Gives the transaction, which is still open. No running server keeps a copy of a document, so
    /// none needs to hear of the change.
    async fn edit_document<T: Document, E: From<StoreError>>(
        &self,
        row: Row<'_>,
        edit: impl FnOnce(&mut T) -> std::result::Result<(), E>,
    ) -> std::result::Result<Transaction<'static, Any>, E> {
        let mut change = self.quiet_change().await?;
        let mut document = row.read(&mut change).await?;
        edit(&mut document)?;
        let content = serde_json::to_string(&document).map_err(StoreError::from)?;
        row.write(&mut change, &content).await?;
        Ok(change)
    }

    async fn change_model_key(
        &self,
        change: &mut Transaction<'static, Any>,
        key: KeyChange<'_>,
    ) -> Result<()> {
        match key {
            KeyChange::None => Ok(()),
            KeyChange::Set { model, key } => {
                let secret = NewSecret {
                    name: &key_name(model),
                    owner: Owner::default(),
                    value: key,
                    replaces: &[],
                };
                self.write_secret(change, secret).await
            }
            KeyChange::Remove { model } => secrets::delete(change, &key_name(model)).await,
        }
    }
}

async fn commit(mut change: Transaction<'static, Any>, audit: Option<&Audit>) -> Result<()> {
    if let Some(audit) = audit {
        audit::write(&mut change, audit).await?;
    }
    Ok(change.commit().await?)
}
