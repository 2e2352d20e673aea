//! Running an app's tests on its draft, and what came of it.

use std::time::Duration;

use footbridge_actions::{App, Eval, Release};
use footbridge_assist::{Outcome, Progress, Tokens, Trial, Verdict};
use footbridge_store::{AppRecord, Ticket, now};
use serde::{Deserialize, Serialize};

use super::{Work, Workspace, time};
use crate::Error;

const RESULTS: &str = "results";
const MOST_CASES: usize = 1_000;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Score {
    pub name: String,
    pub passed: usize,
    pub failed: usize,
    pub not_checked: usize,
    pub tokens: Tokens,
}

impl Score {
    pub fn in_words(&self) -> String {
        let unchecked = Some(self.not_checked)
            .filter(|count| *count > 0)
            .map(|count| format!(", {count} not checked"))
            .unwrap_or_default();
        format!(
            "{} of {} passed{unchecked}",
            self.passed,
            self.passed + self.failed
        )
    }

    /// Of the tests that were checked, if any were.
    pub fn share(&self) -> Option<f64> {
        Some(self.passed + self.failed)
            .filter(|checked| *checked > 0)
            .map(|checked| self.passed as f64 / checked as f64)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Run {
    pub models: Vec<Score>,
    pub tests: Vec<Trial>,
    pub ran_at: String,
    /// The hash of the draft that was tested.
    pub draft: String,
    /// It ran other tests than the saved ones.
    #[serde(skip)]
    is_of_cases: bool,
}

impl Run {
    pub fn verdicts(&self) -> impl Iterator<Item = (&Trial, &Verdict)> + Clone {
        self.tests
            .iter()
            .flat_map(|trial| trial.results.iter().map(move |verdict| (trial, verdict)))
    }

    /// What an `earlier` run on the same draft checked, and this one did not, still stands.
    fn after(mut self, earlier: Option<&Run>) -> Self {
        let Some(earlier) = earlier.filter(|earlier| earlier.draft == self.draft) else {
            return self;
        };
        for old in &earlier.tests {
            match self.tests.iter_mut().find(|own| own.request == old.request) {
                Some(own) if own.action != old.action => {}
                Some(own) => {
                    own.results.retain(|new| {
                        new.outcome != Outcome::NotChecked
                            || old.results.iter().all(|was| was.model != new.model)
                    });
                    let kept: Vec<_> = old
                        .results
                        .iter()
                        .filter(|was| own.results.iter().all(|new| new.model != was.model))
                        .cloned()
                        .collect();
                    own.results.extend(kept);
                }
                None if self.is_of_cases => self.tests.push(old.clone()),
                None => {}
            }
        }
        self.tests.truncate(MOST_CASES);
        let others = earlier
            .models
            .iter()
            .filter(|old| self.models.iter().all(|own| own.name != old.name));
        self.models = self
            .models
            .iter()
            .chain(others)
            .map(|score| self.score(&score.name, score.tokens))
            .collect();
        self
    }

    fn score(&self, model: &str, tokens: Tokens) -> Score {
        let count = |holds: fn(Outcome) -> bool| {
            self.verdicts()
                .filter(|(_, verdict)| verdict.model == model && holds(verdict.outcome))
                .count()
        };
        Score {
            name: model.to_owned(),
            passed: count(|one| one == Outcome::Passed),
            failed: count(Outcome::is_failure),
            not_checked: count(|one| one == Outcome::NotChecked),
            tokens,
        }
    }

    pub fn has_checked(&self) -> bool {
        self.models.iter().any(|score| score.share().is_some())
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Results {
    pub latest: Option<Run>,
    /// What `latest` is compared with: the last run on the live release, or else on an earlier draft.
    baseline: Option<Run>,
}

impl Results {
    pub fn is_stale(&self, app: &AppRecord) -> bool {
        self.latest
            .as_ref()
            .is_some_and(|run| run.draft != app.draft.hash)
    }

    /// A line for each test that a model passed before, and fails now.
    pub fn worse(&self, app: &AppRecord) -> Vec<String> {
        let is_unpublished = |run: &&Run| {
            app.live
                .as_ref()
                .is_none_or(|(_, live)| live.hash != run.draft)
        };
        let Some((before, latest)) = self
            .baseline
            .as_ref()
            .zip(self.latest.as_ref().filter(is_unpublished))
        else {
            return Vec::new();
        };
        let had_passed = |trial: &Trial, verdict: &Verdict| {
            before.verdicts().any(|(old, was)| {
                old.request == trial.request
                    && was.model == verdict.model
                    && was.outcome == Outcome::Passed
            })
        };
        let worse = latest
            .verdicts()
            .filter(|(trial, verdict)| verdict.outcome.is_failure() && had_passed(trial, verdict));
        worse
            .map(|(trial, verdict)| {
                format!(
                    "{:?} passed on {}, and now: {}",
                    trial.request,
                    verdict.model,
                    verdict.outcome.words().to_lowercase()
                )
            })
            .collect()
    }
}

impl Workspace {
    pub async fn results(&self, app: &AppRecord) -> Result<Results, Error> {
        Ok(self
            .store
            .ticket(RESULTS, &app.id)
            .await?
            .map(|ticket| ticket.value)
            .unwrap_or_default())
    }

    /// With no `models`, the test models.
    pub(super) async fn trial_run(
        &self,
        app: App,
        tests: &[Eval],
        models: &[String],
        progress: Progress<'_>,
    ) -> Result<Run, Error> {
        let (settings, mut speakers) = (
            self.models().await?,
            Vec::<footbridge_assist::Speaker>::new(),
        );
        settings.model(models.first().map(String::as_str))?;
        for name in if models.is_empty() {
            settings.testers()
        } else {
            models.to_vec()
        } {
            if speakers.iter().all(|speaker| speaker.name != name) {
                speakers.push(self.speaker(Some(&name)).await?);
            }
        }
        progress("Running the tests".into());
        let running = async {
            let tests =
                footbridge_assist::judge(&speakers, &Release::listed(app), tests, progress).await;
            let mut run = Run {
                models: Vec::new(),
                tests,
                ran_at: time(now()),
                draft: String::new(),
                is_of_cases: false,
            };
            run.models = speakers
                .iter()
                .map(|speaker| run.score(&speaker.name, speaker.tokens()))
                .collect();
            Ok(run)
        };
        self.metered(Work::TestRuns, running, |run| {
            run.verdicts().any(|(_, verdict)| {
                !matches!(verdict.outcome, Outcome::NotChecked | Outcome::Unfit)
            })
        })
        .await
    }

    /// Runs `cases`, or else the saved tests. Where there are none yet, a model first writes some.
    pub async fn run_tests(
        &self,
        name: &str,
        cases: Option<Vec<Eval>>,
        models: &[String],
        progress: Progress<'_>,
    ) -> Result<Run, Error> {
        let draft = self.draft(name).await?;
        let (record, release) = (draft.record, Release::new(draft.app));
        let is_of_cases = cases.is_some();
        let tests = match cases {
            Some(cases) if (1..=MOST_CASES).contains(&cases.len()) => {
                super::tests::fitted(&release, cases)?
            }
            Some(_) => return Err(Error::Invalid(format!("give 1 to {MOST_CASES} tests"))),
            None => {
                if self.tests(&record, &release).await?.is_empty() {
                    self.write_tests(
                        name,
                        self.models()
                            .await?
                            .usual
                            .as_deref()
                            .or(models.first().map(String::as_str)),
                        progress,
                    )
                    .await?;
                }
                self.tests(&record, &release).await?
            }
        };
        let run = Run {
            draft: record.draft.hash.clone(),
            is_of_cases,
            ..self
                .trial_run(release.app().clone(), &tests, models, progress)
                .await?
        };
        let is_live = |run: &Run| {
            record
                .live
                .as_ref()
                .is_some_and(|(_, live)| live.hash == run.draft)
        };
        let keep = |results: &mut Results| {
            let run = run.clone().after(results.latest.as_ref());
            let earlier = results
                .latest
                .replace(run.clone())
                .filter(|earlier| earlier.draft != run.draft && earlier.has_checked());
            if earlier.as_ref().is_some_and(|earlier| {
                is_live(earlier) || !results.baseline.as_ref().is_some_and(is_live)
            }) {
                results.baseline = earlier;
            }
            Ok::<_, Error>(())
        };
        // A run in which every model was busy says nothing, so it does not take the place of one that did.
        if run.has_checked() || self.results(&record).await?.latest.is_none() {
            self.store
                .change_ticket(
                    RESULTS,
                    &Ticket::new(&record.id, Duration::MAX, Results::default()).of_app(&record.id),
                    keep,
                )
                .await?;
        }
        Ok(run)
    }
}
