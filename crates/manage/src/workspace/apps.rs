//! The way to [`Apps`].

use footbridge_actions::{App, Change, Eval, Release};
use footbridge_domain::{Actor, AppRecord, Draft, Role, User};
use footbridge_egress::Grants;
use footbridge_store::Store;

use super::Workspace;

use crate::apps::{Apps, Edit};
use crate::{Error, Options};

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

    pub(crate) fn of(store: &Store, actor: &Actor) -> Self {
        Self {
            store: store.clone(),
            actor: actor.name().to_owned(),
        }
    }

    pub async fn import(
        &self,
        name: &str,
        mut app: App,
        options: &Options,
        grants: &Grants,
        _may_replace: bool,
    ) -> Result<(), Error> {
        options.apply(&mut app)?;
        Ok(self
            .apps()
            .create(&self.admitted_actor(), name, &app, grants)
            .await?)
    }

    /// With `revision`, someone else's change since then is a conflict. Without, the edit is made
    /// on top of theirs. Gives what the edit gave, and what it changed.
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
}

impl Workspace {
    pub(crate) async fn most_file_tests(&self) -> Result<usize, Error> {
        self.most_tests().await
    }

    pub(crate) async fn restore_file_tests(
        &self,
        name: &str,
        tests: Vec<Eval>,
    ) -> Result<(), Error> {
        self.restore_tests(name, tests).await
    }

    pub(crate) fn misfit(release: &Release, test: &Eval) -> Option<String> {
        let problem = super::tests::fitted(release, vec![test.clone()]).err()?;
        Some(problem.to_string())
    }
}
