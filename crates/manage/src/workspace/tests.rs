//! An app's saved tests. They are kept beside the draft, since a new test is nothing to publish.

use std::collections::BTreeMap;
use std::time::Duration;

use footbridge_actions::{ActionRef, Eval, Release};
use footbridge_assist::Progress;
use footbridge_store::{AppRecord, Ticket};
use serde::{Deserialize, Serialize};

use super::models::failed;
use super::{Work, Workspace};
use crate::Error;

const TESTS: &str = "tests";
const MOST_TESTS: usize = 40;
const SETS_A_MINUTE: usize = 10;

/// A test with what lets it follow a renamed action or input.
#[derive(Clone, Serialize, Deserialize)]
struct Saved {
    test: Eval,
    action: Option<ActionRef>,
    /// Each stated input's key, by its name.
    keys: BTreeMap<String, String>,
}

impl Saved {
    fn new(test: Eval, release: &Release) -> Self {
        let action = test
            .action
            .as_deref()
            .and_then(|name| release.compiled(release.app().position(name).ok()?));
        let keys = action
            .into_iter()
            .flat_map(|action| action.argument_keys())
            .filter(|(name, _)| test.inputs.contains_key(*name));
        Self {
            keys: keys.map(|(name, key)| (name.to_owned(), key)).collect(),
            action: action.map(|action| action.action().reference()),
            test,
        }
    }

    fn current(&self, release: &Release) -> Eval {
        let Some(action) = self
            .action
            .as_ref()
            .and_then(|action| release.compiled(release.app().referred_to(action)?))
        else {
            return self.test.clone();
        };
        let renamed = |old: &String| {
            action
                .argument_keys()
                .find(|(_, key)| self.keys.get(old) == Some(key))
                .map_or(old.clone(), |(name, _)| name.to_owned())
        };
        let inputs = self
            .test
            .inputs
            .iter()
            .map(|(name, value)| (renamed(name), value.clone()))
            .collect();
        Eval {
            action: Some(action.name().to_owned()),
            inputs,
            ..self.test.clone()
        }
    }
}

/// The message names the first test that no agent could pass.
pub(super) fn fitted(release: &Release, tests: Vec<Eval>) -> Result<Vec<Eval>, Error> {
    let fit = |test: Eval| {
        let request = format!("{:.60}", test.request);
        footbridge_actions::fitted(release, test).map_err(|why| {
            Error::Invalid(format!("no agent could pass the test {request:?}: {why}"))
        })
    };
    tests.into_iter().map(fit).collect()
}

impl Workspace {
    /// Under the names that `draft` has now.
    pub async fn tests(&self, app: &AppRecord, draft: &Release) -> Result<Vec<Eval>, Error> {
        let saved = self
            .store
            .ticket::<Vec<Saved>>(TESTS, &app.id)
            .await?
            .map(|ticket| ticket.value)
            .unwrap_or_default();
        Ok(saved.iter().map(|saved| saved.current(draft)).collect())
    }

    pub(super) async fn most_tests(&self) -> Result<usize, Error> {
        Ok(self.models().await?.most_tests.unwrap_or(MOST_TESTS))
    }

    async fn change_tests(
        &self,
        app: &AppRecord,
        change: impl Fn(&mut Vec<Saved>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.store
            .change_ticket(
                TESTS,
                &Ticket::new(&app.id, Duration::MAX, Vec::new()).of_app(&app.id),
                change,
            )
            .await?;
        self.record(format!("changed the tests of {}", app.name))
            .await;
        Ok(())
    }

    /// One with the request of a saved test takes its place.
    pub async fn add_tests(&self, name: &str, tests: Vec<Eval>) -> Result<(), Error> {
        let (draft, most) = (self.draft(name).await?, self.most_tests().await?);
        let release = Release::new(draft.app);
        let new: Vec<_> = fitted(&release, tests)?
            .into_iter()
            .map(|test| Saved::new(test, &release))
            .collect();
        let mut requests = std::collections::BTreeSet::new();
        if let Some(twice) = new.iter().find(|new| !requests.insert(&new.test.request)) {
            return Err(Error::Invalid(format!(
                "two tests have the request {:.80?}",
                twice.test.request
            )));
        }
        let add = |saved: &mut Vec<Saved>| {
            for new in &new {
                let has_room = saved.len() < most;
                match saved
                    .iter_mut()
                    .find(|old| old.test.request == new.test.request)
                {
                    Some(old) => old.clone_from(new),
                    None if has_room => saved.push(new.clone()),
                    None => {
                        return Err(Error::Invalid(format!(
                            "an app may have {most} tests, so none was added"
                        )));
                    }
                }
            }
            Ok(())
        };
        self.change_tests(&draft.record, add).await
    }

    /// From an exported file, whole: also a test that its draft had outgrown by then.
    pub(super) async fn restore_tests(&self, name: &str, tests: Vec<Eval>) -> Result<(), Error> {
        let draft = self.draft(name).await?;
        let release = Release::new(draft.app);
        let saved: Vec<_> = tests
            .into_iter()
            .map(|test| Saved::new(test, &release))
            .collect();
        Ok(self
            .store
            .put_ticket(
                TESTS,
                &Ticket::new(&draft.record.id, Duration::MAX, saved).of_app(&draft.record.id),
            )
            .await?)
    }

    pub async fn remove_test(&self, name: &str, request: &str) -> Result<(), Error> {
        let remove = |saved: &mut Vec<Saved>| {
            let at = saved
                .iter()
                .position(|saved| saved.test.request == request)
                .ok_or_else(|| Error::NotFound("no saved test has that request".into()))?;
            saved.remove(at);
            Ok(())
        };
        self.change_tests(&self.app(name).await?, remove).await
    }

    /// Has a model write a set, and saves as many as there is room for. Gives their number.
    pub async fn write_tests(
        &self,
        name: &str,
        model: Option<&str>,
        progress: Progress<'_>,
    ) -> Result<usize, Error> {
        let (draft, speaker) = (self.draft(name).await?, self.speaker(model).await?);
        let release = Release::listed(draft.app);
        let known = self.tests(&draft.record, &release).await?;
        let room = self.most_tests().await?.saturating_sub(known.len());
        if room == 0 {
            return Err(Error::Invalid(
                "the app has as many tests as it may. Remove some first".into(),
            ));
        } else if self
            .store
            .take_slot(
                "writing",
                &self.actor,
                SETS_A_MINUTE,
                Duration::from_secs(60),
            )
            .await?
            .is_none()
        {
            return Err(Error::Invalid(format!(
                "you may ask for {SETS_A_MINUTE} written sets a minute. Wait a little"
            )));
        }
        progress("Writing tests".into());
        let writing = async {
            let mut tests = footbridge_assist::write_tests(&speaker, &release, &known, progress)
                .await
                .map_err(|error| failed(&speaker, error))?;
            tests.truncate(room);
            progress(format!(
                "Writing them took {} tokens",
                speaker.tokens().total()
            ));
            self.add_tests(name, tests.clone())
                .await
                .map(|()| tests.len())
        };
        self.metered(Work::WrittenSets, writing, |_| true).await
    }

    pub async fn export(&self, name: &str) -> Result<String, Error> {
        let draft = self.draft(name).await?;
        let release = Release::new(draft.app);
        crate::app_file::write(
            name,
            release.app(),
            &self.tests(&draft.record, &release).await?,
        )
    }
}
