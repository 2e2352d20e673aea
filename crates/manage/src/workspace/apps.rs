//! Making, editing and removing drafts.

use footbridge_actions::{App, AppSettings, Change};
use footbridge_domain::{Actor, AppRecord, Draft, Role, User};
use footbridge_egress::Grants;

use super::Workspace;
use crate::app_file::AppFile;
pub use crate::apps::AppListing;
use crate::apps::{Apps, Edit, add_grants, edit_audit};
use crate::{Error, Options};

pub struct Imported {
    pub app: App,
    /// The owner's edits that the new draft lacks.
    pub discarded: Vec<Change>,
}

pub fn check_app_name(name: &str) -> Result<(), Error> {
    crate::apps::check_name(name).map_err(|error| Error::Typed(error.into()))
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
    pub fn apps(&self) -> Apps {
        Apps::new(self.store.clone())
    }

    /// For callers that know only the actor's name, and whose route has checked the right.
    pub(super) fn admitted_actor(&self) -> Actor {
        Actor::User(User {
            id: String::new(),
            name: self.actor.clone(),
            role: Role::Admin,
        })
    }

    pub async fn app(&self, name: &str) -> Result<AppRecord, Error> {
        Ok(self.apps().find(name).await?)
    }

    pub async fn draft(&self, name: &str) -> Result<Draft, Error> {
        Ok(self.apps().find_draft(name).await?)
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
            self.store
                .create_app(
                    name,
                    &app,
                    grants.origins(),
                    &self.admitted_actor().audit(format!("imported {name}")),
                )
                .await?;
            return Ok(Imported {
                app,
                discarded: Vec::new(),
            });
        };
        if may_replace {
            carry_settings(&draft.app, &mut app);
        }
        options.apply(&mut app)?;
        let discarded = footbridge_actions::edits_lost_in(&draft.app, &app);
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
        self.store
            .save_draft(
                &draft,
                &self
                    .admitted_actor()
                    .audit(format!("replaced the draft of {name}")),
            )
            .await?;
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
        Ok(self
            .apps()
            .grant(&self.admitted_actor(), name, grants)
            .await?)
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
            self.store
                .create_app(
                    &name,
                    &app,
                    grants.origins(),
                    &self
                        .admitted_actor()
                        .audit(format!("made {name} from a file")),
                )
                .await?;
            return Ok(None);
        };
        let changes = footbridge_actions::edits_since(&app, &draft.app);
        add_grants(&mut draft.record, grants);
        // The same app from a file has its schemas in another order, which is no change to publish.
        if crate::app_file::write(&name, &app, &[])?
            != crate::app_file::write(&name, &draft.app, &[])?
        {
            draft.app = app;
        }
        let audit = edit_audit(&self.admitted_actor(), &name, &changes);
        self.store.save_draft(&draft, &audit).await?;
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
        let request = Edit {
            app: name,
            revision,
            grants: grants.clone(),
        };
        let change = |app: &mut App| Ok(edit(app)?);
        let edited = self
            .apps()
            .edit(&self.admitted_actor(), request, change)
            .await?;
        Ok((edited.outcome, edited.changes))
    }

    pub async fn remove(&self, name: &str) -> Result<(), Error> {
        Ok(self.apps().remove(&self.admitted_actor(), name).await?)
    }
}
