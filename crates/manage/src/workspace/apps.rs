//! Making, editing and removing drafts.

use footbridge_actions::{App, AppSettings, Change, nearest};
use footbridge_egress::Grants;
use footbridge_store::{AppRecord, Draft, StoreError};
use serde::Serialize;

use super::Workspace;
use crate::app_file::AppFile;
use crate::{Error, Options};

/// How often an edit is made again on top of someone else's, before giving up.
const ATTEMPTS: usize = 100;

#[derive(Debug, Serialize)]
pub struct AppListing {
    pub name: String,
    pub title: String,
    pub base_url: Option<String>,
    pub actions_on: usize,
    pub operations: usize,
    pub live: Option<i64>,
    pub unpublished_changes: bool,
}

pub struct Imported {
    pub app: App,
    /// The owner's edits that the new draft lacks.
    pub discarded: Vec<Change>,
}

/// An app's or agent's name is part of its address.
pub fn check_app_name(name: &str) -> Result<(), Error> {
    let is_valid = (1..=40).contains(&name.len())
        && name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && name.bytes().all(|byte| {
            byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"-_".contains(&byte)
        });
    match name {
        "agents" => Err(Error::Invalid("the name agents is reserved".into())),
        _ if is_valid => Ok(()),
        _ => Err(Error::Invalid(format!(
            "{name:?} cannot be an app's or agent's name: use 1 to 40 lower-case letters, digits, - and _, and start with a letter or digit"
        ))),
    }
}

impl From<&AppRecord> for AppListing {
    fn from(
        AppRecord {
            name, draft, live, ..
        }: &AppRecord,
    ) -> Self {
        Self {
            name: name.clone(),
            title: draft.title.clone(),
            base_url: draft.base_url.clone(),
            actions_on: draft.on.values().sum(),
            operations: draft.operations,
            live: live.as_ref().map(|(number, _)| *number),
            unpublished_changes: live
                .as_ref()
                .is_none_or(|(_, live)| live.hash != draft.hash),
        }
    }
}

fn add_grants(record: &mut AppRecord, more: &Grants) {
    let mut grants = Grants::from(std::mem::take(&mut record.grants));
    grants.extend(more);
    record.grants = grants.origins().to_vec();
}

/// What the owner set for the app as a whole outlasts a new source; what the old source said does not.
pub(super) fn carry_settings(old: &App, new: &mut App) {
    let (own, said) = (&old.settings, &old.source);
    let fresh = std::mem::take(&mut new.settings);
    new.settings = AppSettings {
        name: if own.name == said.name {
            fresh.name
        } else {
            own.name.clone()
        },
        description: if own.description == old.source.short_description() {
            fresh.description
        } else {
            own.description.clone()
        },
        base_url: fresh.base_url,
        needs_review: fresh.needs_review,
        auth: if own.auth.problem(&new.schemes).is_some() {
            fresh.auth
        } else {
            own.auth.clone()
        },
        ..own.clone()
    };
    let has_no_address = new
        .settings
        .base_url
        .as_deref()
        .is_none_or(|url| !url.contains("://"));
    if let Some(url) = own
        .base_url
        .as_deref()
        .filter(|_| own.base_url != said.base_url || has_no_address)
        .and_then(|url| url.parse().ok())
    {
        crate::options::move_to(new, &url);
    }
}

impl Workspace {
    async fn no_such_app(&self, name: &str) -> Error {
        let apps = self.store.apps().await.unwrap_or_default();
        let meant = nearest(name, apps.iter().map(|app| app.name.as_str()))
            .map(|meant| format!(". Did you mean {meant}?"));
        Error::NotFound(format!(
            "there is no app {name:.80}{}",
            meant.unwrap_or_default()
        ))
    }

    pub async fn app(&self, name: &str) -> Result<AppRecord, Error> {
        match self.store.app(name).await? {
            Some(record) => Ok(record),
            None => Err(self.no_such_app(name).await),
        }
    }

    pub async fn draft(&self, name: &str) -> Result<Draft, Error> {
        match self.store.draft(name).await? {
            Some(draft) => Ok(draft),
            None => Err(self.no_such_app(name).await),
        }
    }

    /// `app` is a fresh draft of the source. Releases stay as they are.
    pub async fn import(
        &self,
        name: &str,
        mut app: App,
        options: &Options,
        grants: &Grants,
        may_replace: bool,
    ) -> Result<Imported, Error> {
        check_app_name(name)?;
        let Some(mut draft) = self.store.draft(name).await? else {
            options.apply(&mut app)?;
            self.store.create_app(name, &app, grants.origins()).await?;
            self.record(format!("imported {name}")).await;
            return Ok(Imported {
                app,
                discarded: Vec::new(),
            });
        };
        if may_replace {
            carry_settings(&draft.app, &mut app);
        }
        options.apply(&mut app)?;
        let discarded = draft.app.edits_lost_in(&app);
        if !may_replace {
            let edits = if discarded.is_empty() {
                String::new()
            } else {
                format!(", which discards {} of its edits", discarded.len())
            };
            return Err(Error::Invalid(format!(
                "the app {name} exists already. Replace its draft with --replace{edits}"
            )));
        }
        add_grants(&mut draft.record, grants);
        draft.app = app;
        self.store.save_draft(&draft).await?;
        self.record(format!("replaced the draft of {name}")).await;
        Ok(Imported {
            app: draft.app,
            discarded,
        })
    }

    /// An app with no actions, for an API with no description.
    pub async fn create_blank(
        &self,
        name: &str,
        options: &Options,
        grants: &Grants,
    ) -> Result<(), Error> {
        let app = footbridge_actions::draft(footbridge_api::Api {
            name: name.to_owned(),
            format: "by-hand".into(),
            ..Default::default()
        });
        self.import(name, app, options, grants, false)
            .await
            .map(drop)
    }

    /// Lets the app reach these private origins too.
    pub async fn grant(&self, name: &str, grants: &Grants) -> Result<AppRecord, Error> {
        if !grants.origins().is_empty() {
            self.edit(name, None, grants, |_| Ok(())).await?;
        }
        self.app(name).await
    }

    /// Gives how the draft's settings changed, or `None` for a new app.
    pub async fn apply(
        &self,
        AppFile { name, app, tests }: AppFile,
        grants: &Grants,
    ) -> Result<Option<Vec<Change>>, Error> {
        if let Some(tests) = &tests {
            // An export must come back whole, also with a test that its draft had outgrown, so that is only a warning.
            let (release, most) = (
                footbridge_actions::Release::new(app.clone()),
                self.most_tests().await?,
            );
            if tests.len() > most {
                return Err(Error::Invalid(format!(
                    "the file has {} tests, and an app may have {most}",
                    tests.len()
                )));
            }
            for problem in tests
                .iter()
                .filter_map(|test| super::tests::fitted(&release, vec![test.clone()]).err())
            {
                tracing::warn!("{problem}");
            }
        }
        let changes = self.apply_draft(name.clone(), app, grants).await?;
        if let Some(tests) = tests {
            self.restore_tests(&name, tests).await?;
        }
        Ok(changes)
    }

    async fn apply_draft(
        &self,
        name: String,
        app: App,
        grants: &Grants,
    ) -> Result<Option<Vec<Change>>, Error> {
        let Some(mut draft) = self.store.draft(&name).await? else {
            self.store.create_app(&name, &app, grants.origins()).await?;
            self.record(format!("made {name} from a file")).await;
            return Ok(None);
        };
        let changes = app.edits_since(&draft.app);
        add_grants(&mut draft.record, grants);
        // The same app from a file has its schemas in another order, which is no change to publish.
        if crate::app_file::write(&name, &app, &[])?
            != crate::app_file::write(&name, &draft.app, &[])?
        {
            draft.app = app;
        }
        self.store.save_draft(&draft).await?;
        self.record_edits(&name, &changes).await;
        Ok(Some(changes))
    }

    /// With `revision`, someone else's change since then is a conflict. Without, the edit is made on
    /// top of theirs. Gives what the edit gave, and what it changed.
    pub async fn edit<T>(
        &self,
        name: &str,
        revision: Option<i64>,
        grants: &Grants,
        edit: impl Fn(&mut App) -> Result<T, Error>,
    ) -> Result<(T, Vec<Change>), Error> {
        for _ in 0..ATTEMPTS {
            let mut draft = self.draft(name).await?;
            if revision.is_some_and(|revision| revision != draft.record.revision) {
                break;
            }
            let before = App {
                schemas: Default::default(),
                ..draft.app.clone()
            };
            let outcome = edit(&mut draft.app)?;
            draft.app.mistake().map_or(Ok(()), Err)?;
            add_grants(&mut draft.record, grants);
            match self.store.save_draft(&draft).await {
                Err(StoreError::Conflict) => {}
                saved => {
                    let changes = saved.map(|()| draft.app.edits_since(&before))?;
                    self.record_edits(name, &changes).await;
                    return Ok((outcome, changes));
                }
            }
        }
        Err(StoreError::Conflict.into())
    }

    pub async fn remove(&self, name: &str) -> Result<(), Error> {
        self.store.remove_app(&self.app(name).await?.id).await?;
        self.record(format!("removed {name}")).await;
        Ok(())
    }

    async fn record_edits(&self, name: &str, changes: &[Change]) {
        let edits: String = changes
            .iter()
            .take(20)
            .map(|change| format!("; {:.200}", change.message))
            .collect();
        self.record(format!("edited the draft of {name}{edits}"))
            .await;
    }
}
