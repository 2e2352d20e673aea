//! Running evals on an app's draft.

use footbridge_assist::{Progress, Speaker};
use footbridge_authoring::Eval;
use footbridge_domain::{Actor, AppRecord, rfc_3339};
use footbridge_engine::Release;
use footbridge_error::Result;
use footbridge_store::now;

use super::error::EvalsError;
use super::results::{Coverage, Results};
use super::run::{MAX_TRIALS, Run};
use super::saved::fit;
use super::service::Evals;
use crate::models::Work;

pub struct RunRequest<'a> {
    pub app: &'a str,
    pub evals: Selection,
    /// With none, the evals go to the models that are set for them.
    pub models: &'a [String],
}

impl<'a> RunRequest<'a> {
    /// The app's saved evals, on the models that are set for them.
    pub fn of(app: &'a str) -> Self {
        Self {
            app,
            evals: Selection::Saved,
            models: &[],
        }
    }
}

/// Which evals to run.
pub enum Selection {
    /// Where none are saved yet, a model first writes some.
    Saved,
    /// The usual model first writes more.
    SavedAndMore,
    /// These, which are not saved.
    Cases(Vec<Eval>),
}

impl Evals {
    pub async fn results(&self, actor: &Actor, app: &AppRecord) -> Result<Results> {
        actor.require_admin()?;
        Ok(self.store.eval_results(&app.id).await?)
    }

    /// Runs evals on the draft, and keeps the results.
    pub async fn run(
        &self,
        actor: &Actor,
        request: RunRequest<'_>,
        progress: Progress<'_>,
    ) -> Result<Run> {
        if matches!(request.evals, Selection::SavedAndMore) {
            self.write(actor, request.app, None, progress).await?;
        }
        let draft = self.apps.draft(actor, request.app).await?;
        let record = draft.record;
        let release = Release::new(draft.app);
        let mut coverage = Coverage::AllSaved;
        let evals = if let Selection::Cases(cases) = request.evals {
            coverage = Coverage::GivenCases;
            fit_cases(&release, cases)?
        } else {
            self.saved_or_written(actor, &record, &release, request.models, progress)
                .await?
        };

        let run = self.judge(&release, &evals, request.models, progress);
        let run = Run {
            draft: record.draft.hash.clone(),
            ..run.await?
        };
        let keep = |results: &mut Results| results.record(run.clone(), coverage, &record);
        self.store.change_eval_results(&record.id, keep).await?;
        Ok(run)
    }

    /// Writes and runs the first evals of a new app that `writer` drafted. That is only done where
    /// models were chosen for evals, since no one has asked for it.
    pub async fn first_run(
        &self,
        actor: &Actor,
        app: &str,
        writer: Option<&str>,
        progress: Progress<'_>,
    ) -> Result<Option<Run>> {
        if self.models.settings(actor).await?.eval_models.is_empty() {
            return Ok(None);
        }
        self.write(actor, app, writer, progress).await?;
        let run = self.run(actor, RunRequest::of(app), progress).await?;
        Ok(Some(run))
    }

    /// Puts the evals to the models, and keeps nothing. The run names no draft.
    pub(super) async fn judge(
        &self,
        release: &Release,
        evals: &[Eval],
        models: &[String],
        progress: Progress<'_>,
    ) -> Result<Run> {
        let speakers = self.speakers(models).await?;
        progress("Running the tests".into());
        let running = async {
            let mut run = Run {
                scores: Vec::new(),
                trials: footbridge_assist::judge(&speakers, release, evals, progress).await,
                ran_at: rfc_3339(now()),
                draft: String::new(),
            };
            for speaker in &speakers {
                run.scores.push(run.score(&speaker.name, speaker.tokens()));
            }
            Ok(run)
        };
        self.models
            .metered_if(Work::EvalRuns, running, Run::has_answers)
            .await
    }

    /// The saved evals. If there are none, the usual model writes some, or else the first of
    /// `models`.
    async fn saved_or_written(
        &self,
        actor: &Actor,
        app: &AppRecord,
        draft: &Release,
        models: &[String],
        progress: Progress<'_>,
    ) -> Result<Vec<Eval>> {
        let saved = self.list(actor, app, draft).await?;
        if !saved.is_empty() {
            return Ok(saved);
        }
        let usual = self.models.read_settings().await?.usual;
        let writer = usual.as_ref().or(models.first()).map(String::as_str);
        self.write(actor, &app.name, writer, progress).await?;
        self.list(actor, app, draft).await
    }

    /// One speaker for each of the named models or, with no names, of those set for evals.
    async fn speakers(&self, names: &[String]) -> Result<Vec<Speaker>> {
        let mut names = names.to_vec();
        if names.is_empty() {
            let settings = self.models.read_settings().await?;
            // With no model at all, a run would check nothing and give no reason.
            settings.model(None)?;
            names = settings.models_for_evals();
        }
        let mut speakers: Vec<Speaker> = Vec::new();
        for name in &names {
            if !speakers.iter().any(|speaker| speaker.name == *name) {
                speakers.push(self.models.speaker(Some(name)).await?);
            }
        }
        Ok(speakers)
    }
}

fn fit_cases(draft: &Release, cases: Vec<Eval>) -> Result<Vec<Eval>, EvalsError> {
    if !(1..=MAX_TRIALS).contains(&cases.len()) {
        return Err(EvalsError::WrongNumberOfCases { most: MAX_TRIALS });
    }
    cases.into_iter().map(|case| fit(draft, case)).collect()
}
