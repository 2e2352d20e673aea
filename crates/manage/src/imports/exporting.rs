//! An app as a file: exporting its draft and its tests, and applying such a file.

use footbridge_app::App;
use footbridge_authoring::{Change, Eval, edits_since};
use footbridge_domain::{Actor, Draft};
use footbridge_egress::Grants;
use footbridge_engine::Release;
use footbridge_error::Result;
use footbridge_store::Attached;

use super::error::ImportsError;
use super::service::Imports;
use crate::apps::file::{self, AppFile};
use crate::apps::{add_grants, edit_audit};
use crate::evals;

pub struct Apply {
    pub file: AppFile,
    /// A file holds no grants, so they are given beside it.
    pub grants: Grants,
    /// Whether the draft of an app with the file's name may be replaced.
    pub may_replace: bool,
}

#[derive(Debug)]
pub struct Applied {
    pub name: String,
    /// How the draft's settings changed, or `None` for a new app.
    pub changes: Option<Vec<Change>>,
}

impl Imports {
    pub async fn export(&self, actor: &Actor, name: &str) -> Result<String> {
        let draft = self.apps.draft(actor, name).await?;
        let release = Release::new(draft.app);
        let tests = self.evals.list(actor, &draft.record, &release).await?;
        file::write(name, release.app(), &tests)
    }

    /// Makes the file's app the draft, and its tests the saved ones: both, or neither.
    pub async fn apply(&self, actor: &Actor, apply: Apply) -> Result<Applied> {
        actor.require_admin()?;
        let AppFile { name, app, tests } = apply.file;
        let existing = self.store.draft(&name).await?;
        if existing.is_some() && !apply.may_replace {
            return Err(ImportsError::RestoredAppExists { name }.into());
        }
        if let Some(tests) = &tests {
            self.evals.check_exported(actor, &app, tests).await?;
        }

        let changes = match existing {
            Some(draft) => Some(
                self.apply_over(actor, draft, app, tests, &apply.grants)
                    .await?,
            ),
            None => {
                let tests = attached(&app, tests)?;
                let audit = actor.audit(format!("made {name} from a file"));
                self.store
                    .create_app_with(&name, &app, apply.grants.origins(), &tests, &audit)
                    .await?;
                None
            }
        };
        Ok(Applied { name, changes })
    }

    async fn apply_over(
        &self,
        actor: &Actor,
        mut draft: Draft,
        mut app: App,
        tests: Option<Vec<Eval>>,
        grants: &Grants,
    ) -> Result<Vec<Change>> {
        let name = draft.record.name.clone();
        app.take_over_ids(&draft.app);
        let changes = edits_since(&app, &draft.app);
        add_grants(&mut draft.record, grants);
        // The same app from a file has its schemas in another order, which is no change to publish.
        if file::write(&name, &app, &[])? != file::write(&name, &draft.app, &[])? {
            draft.app = app;
        }
        let tests = attached(&draft.app, tests)?;
        let audit = edit_audit(actor, &name, &changes);
        self.store.save_draft_with(&draft, &tests, &audit).await?;
        Ok(changes)
    }
}

/// A file that says nothing of tests leaves the saved ones as they are.
fn attached(draft: &App, tests: Option<Vec<Eval>>) -> Result<Attached<'static>> {
    match tests {
        Some(tests) => evals::restored(draft, tests),
        None => Ok(Attached::Nothing),
    }
}
