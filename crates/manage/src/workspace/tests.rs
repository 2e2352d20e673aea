//! The way to the `Evals` service, and forwarders to it.

use footbridge_actions::{App, Eval, Release};
use footbridge_assist::Progress;
use footbridge_domain::{Actor, AppRecord, Role, User};

use super::Workspace;
use crate::Error;
pub use crate::evals::{AiDraft, Run};
use crate::evals::{Drafting, Evals, EvalsError, Results};

pub(super) fn fitted(release: &Release, evals: Vec<Eval>) -> Result<(), EvalsError> {
    for eval in evals {
        crate::evals::fit(release, eval)?;
    }
    Ok(())
}

impl Workspace {
    pub fn evals(&self) -> Evals {
        Evals::new(self.store.clone())
    }

    /// Only the routes for admins and the commands reach these forwarders.
    fn evals_actor(&self) -> Actor {
        Actor::User(User {
            id: String::new(),
            name: self.actor.clone(),
            role: Role::Admin,
        })
    }

    pub async fn results(&self, app: &AppRecord) -> Result<Results, Error> {
        Ok(self.evals().results(&self.evals_actor(), app).await?)
    }

    pub(super) async fn most_tests(&self) -> Result<usize, Error> {
        Ok(self.models().await?.evals_per_app())
    }

    pub(super) async fn restore_tests(&self, name: &str, evals: Vec<Eval>) -> Result<(), Error> {
        Ok(self
            .evals()
            .restore(&self.evals_actor(), name, evals)
            .await?)
    }

    pub async fn improve(
        &self,
        app: &mut App,
        model: Option<&str>,
        may_pick: bool,
        progress: Progress<'_>,
    ) -> AiDraft {
        let drafting = Drafting { model, may_pick };
        self.evals()
            .improve(&self.evals_actor(), app, drafting, progress)
            .await
    }

    pub async fn first_tests(
        &self,
        name: &str,
        writer: Option<&str>,
        progress: Progress<'_>,
    ) -> Result<Option<Run>, Error> {
        let evals = self.evals();
        let actor = self.evals_actor();
        Ok(evals.first_run(&actor, name, writer, progress).await?)
    }

    pub async fn tests(&self, app: &AppRecord, draft: &Release) -> Result<Vec<Eval>, Error> {
        Ok(self.evals().list(&self.evals_actor(), app, draft).await?)
    }
}
