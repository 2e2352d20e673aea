//! Apps: one draft each, and numbered releases that never change.

use std::collections::BTreeMap;

use footbridge_actions::{App, Auth, CredentialMode, OAuth};
use footbridge_domain::{AppRecord, Audit, Draft, Summary};
use sha2::{Digest, Sha256};
use sqlx::any::AnyRow;
use sqlx::{Row, query, query_scalar};

use crate::{Result, Store, StoreError, hex, new_id, now};

#[derive(Debug, Clone)]
pub struct ReleaseRecord {
    pub number: i64,
    pub published_at: i64,
    pub published_by: String,
    pub summary: Summary,
}

macro_rules! select_apps {
    ($more:literal, $rest:literal) => {
        query(concat!(
            "SELECT apps.id, apps.name, revision, grants, apps.summary, live, releases.summary, members",
            $more,
            " FROM apps LEFT JOIN releases ON releases.app_id = apps.id AND releases.number = apps.live ",
            $rest
        ))
    };
}

fn record(row: &AnyRow) -> Result<AppRecord> {
    let live = row
        .try_get::<Option<i64>, _>(5)?
        .zip(row.try_get::<Option<String>, _>(6)?);
    Ok(AppRecord {
        id: row.try_get(0)?,
        name: row.try_get(1)?,
        revision: row.try_get(2)?,
        members: row
            .try_get::<Option<String>, _>(7)?
            .map(|ids| serde_json::from_str(&ids))
            .transpose()?,
        grants: serde_json::from_str(row.try_get(3)?)?,
        draft: serde_json::from_str(row.try_get(4)?)?,
        live: live
            .map(|(number, summary)| {
                serde_json::from_str(&summary).map(|summary| (number, summary))
            })
            .transpose()?,
    })
}

/// The app and its summary, as they are stored.
fn written(app: &App) -> Result<(String, String)> {
    let (content, settings) = (serde_json::to_string(app)?, &app.settings);
    let mut on = BTreeMap::new();
    app.actions_on()
        .for_each(|action| *on.entry(action.settings.level).or_default() += 1);
    let summary = Summary {
        title: settings.name.clone(),
        description: settings.description.clone(),
        base_url: settings.base_url.clone(),
        hosts: settings.hosts.clone(),
        credentials: settings.credentials,
        needs_sign_in: settings.auth != Auth::None
            && (settings.auth != Auth::Declared
                || !app.schemes.is_empty()
                || settings.credentials == CredentialMode::Personal),
        operations: app.actions.len(),
        oauth: settings.oauth.clone().map(|oauth| OAuth {
            scopes: app.scopes(),
            ..oauth
        }),
        on,
        hash: hex(&Sha256::digest(&content)),
    };
    Ok((content, serde_json::to_string(&summary)?))
}

/// A large app takes long enough to read that it would hold up calls.
pub(crate) async fn read<T: serde::de::DeserializeOwned + Send + 'static>(
    content: String,
) -> Result<T> {
    let reading = tokio::task::spawn_blocking(move || serde_json::from_str(&content));
    Ok(reading
        .await
        .map_err(|error| StoreError::Damaged(error.to_string()))??)
}

impl Store {
    pub async fn apps(&self) -> Result<Vec<AppRecord>> {
        select_apps!("", "ORDER BY apps.name")
            .fetch_all(&self.readers()?)
            .await?
            .iter()
            .map(record)
            .collect()
    }

    pub async fn app(&self, name: &str) -> Result<Option<AppRecord>> {
        select_apps!("", "WHERE apps.name = $1")
            .bind(name)
            .fetch_optional(&self.readers()?)
            .await?
            .as_ref()
            .map(record)
            .transpose()
    }

    pub async fn draft(&self, name: &str) -> Result<Option<Draft>> {
        let select = select_apps!(
            ", drafts.content",
            "JOIN drafts ON drafts.app_id = apps.id WHERE apps.name = $1"
        );
        let Some(row) = select.bind(name).fetch_optional(&self.readers()?).await? else {
            return Ok(None);
        };
        Ok(Some(Draft {
            record: record(&row)?,
            app: read(row.try_get(8)?).await?,
        }))
    }

    pub async fn create_app(
        &self,
        name: &str,
        app: &App,
        grants: &[String],
        audit: &Audit,
    ) -> Result<()> {
        let (id, (content, summary)) = (new_id()?, written(app)?);
        let mut change = self.audited_change(audit).await?;
        let insert = query(
            "INSERT INTO apps (id, name, revision, grants, summary) VALUES ($1, $2, 1, $3, $4)",
        );
        let insert = insert
            .bind(&id)
            .bind(name)
            .bind(serde_json::to_string(grants)?)
            .bind(summary);
        insert
            .execute(&mut *change)
            .await
            .map_err(StoreError::if_taken(format!("the app {name}")))?;
        query("INSERT INTO drafts VALUES ($1, $2)")
            .bind(&id)
            .bind(content)
            .execute(&mut *change)
            .await?;
        Ok(change.commit().await?)
    }

    /// Fails with a conflict unless the stored draft is still the revision that this one came from.
    pub async fn save_draft(&self, Draft { record, app }: &Draft, audit: &Audit) -> Result<()> {
        let (content, summary) = written(app)?;
        let mut change = self.audited_change(audit).await?;
        let update = query(
            "UPDATE apps SET revision = revision + 1, grants = $3, summary = $4 WHERE id = $1 AND revision = $2",
        );
        let update = update
            .bind(&record.id)
            .bind(record.revision)
            .bind(serde_json::to_string(&record.grants)?)
            .bind(summary);
        if update.execute(&mut *change).await?.rows_affected() == 0 {
            return Err(StoreError::Conflict);
        }
        query("UPDATE drafts SET content = $2 WHERE app_id = $1")
            .bind(&record.id)
            .bind(content)
            .execute(&mut *change)
            .await?;
        Ok(change.commit().await?)
    }

    /// Publishes this very revision of the draft, and gives the release's number.
    pub async fn publish(&self, app: &AppRecord, by: &str) -> Result<i64> {
        let mut change = self.change().await?;
        let last = query_scalar::<_, i64>(
            "SELECT COALESCE(MAX(number), 0) FROM releases WHERE app_id = $1",
        );
        let number = last.bind(&app.id).fetch_one(&mut *change).await? + 1;
        let copy = query(
            "INSERT INTO releases SELECT id, $3, $4, $5, summary, content
             FROM apps JOIN drafts ON drafts.app_id = apps.id WHERE id = $1 AND revision = $2",
        );
        if copy
            .bind(&app.id)
            .bind(app.revision)
            .bind(number)
            .bind(now())
            .bind(by)
            .execute(&mut *change)
            .await?
            .rows_affected()
            == 0
        {
            return Err(StoreError::Conflict);
        }
        query("UPDATE apps SET live = $2 WHERE id = $1")
            .bind(&app.id)
            .bind(number)
            .execute(&mut *change)
            .await?;
        change.commit().await?;
        Ok(number)
    }

    pub async fn set_members(&self, app_id: &str, members: Option<&[String]>) -> Result<()> {
        let mut change = self.change().await?;
        query("UPDATE apps SET members = $2 WHERE id = $1")
            .bind(app_id)
            .bind(members.map(serde_json::to_string).transpose()?)
            .execute(&mut *change)
            .await?;
        Ok(change.commit().await?)
    }

    pub async fn make_live(&self, app_id: &str, number: i64) -> Result<()> {
        let mut change = self.change().await?;
        query("UPDATE apps SET live = $2 WHERE id = $1")
            .bind(app_id)
            .bind(number)
            .execute(&mut *change)
            .await?;
        Ok(change.commit().await?)
    }

    /// One app, or all. Gives the names of those that were published.
    pub async fn unpublish(&self, app_id: Option<&str>) -> Result<Vec<String>> {
        let mut change = self.change().await?;
        let update = query_scalar(
            "UPDATE apps SET live = NULL WHERE live IS NOT NULL AND id = COALESCE($1, id) RETURNING name",
        );
        let names = update.bind(app_id).fetch_all(&mut *change).await?;
        change.commit().await?;
        Ok(names)
    }

    /// The newest first.
    pub async fn releases(&self, app_id: &str) -> Result<Vec<ReleaseRecord>> {
        let select = sqlx::query_as(
            "SELECT number, published_at, published_by, summary FROM releases WHERE app_id = $1 ORDER BY number DESC",
        );
        let record = |(number, published_at, published_by, summary): (_, _, _, String)| {
            Ok(ReleaseRecord {
                number,
                published_at,
                published_by,
                summary: serde_json::from_str(&summary)?,
            })
        };
        select
            .bind(app_id)
            .fetch_all(&self.readers()?)
            .await?
            .into_iter()
            .map(record)
            .collect()
    }

    pub async fn release(&self, app_id: &str, number: i64) -> Result<App> {
        let select = query_scalar("SELECT content FROM releases WHERE app_id = $1 AND number = $2");
        read(
            select
                .bind(app_id)
                .bind(number)
                .fetch_one(&self.readers()?)
                .await?,
        )
        .await
    }

    /// With its releases, tokens, credentials and log.
    pub async fn remove_app(&self, app_id: &str, audit: &Audit) -> Result<()> {
        let mut change = self.audited_change(audit).await?;
        let users: Vec<String> = query_scalar(
            "SELECT name FROM agents JOIN agent_apps ON agent_id = id WHERE app_id = $1 ORDER BY name",
        )
        .bind(app_id)
        .fetch_all(&mut *change)
        .await?;
        if !users.is_empty() {
            return Err(StoreError::Invalid(format!(
                "the app cannot be deleted while agents use it. First take it out of: {}",
                users.join(", ")
            )));
        }
        query("DELETE FROM apps WHERE id = $1")
            .bind(app_id)
            .execute(&mut *change)
            .await?;
        query("DELETE FROM calls WHERE app_id = $1")
            .bind(app_id)
            .execute(&mut *change)
            .await?;
        Ok(change.commit().await?)
    }
}
