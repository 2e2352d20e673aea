//! What is kept of an app's runs: the latest, and an earlier one to compare it with.

use footbridge_assist::{Outcome, Trial};
use footbridge_domain::AppRecord;
use serde::{Deserialize, Serialize};

use super::run::{MAX_TRIALS, Run};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Results {
    pub latest: Option<Run>,
    /// What `latest` is compared with: the last run on the live release, or else on an earlier
    /// draft.
    baseline: Option<Run>,
}

/// Which evals a run had.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Coverage {
    /// An eval that the run lacks has been removed.
    AllSaved,
    /// The run says nothing of an eval that it lacks.
    GivenCases,
}

impl Results {
    /// Whether the draft has changed since the latest run.
    pub fn is_stale(&self, app: &AppRecord) -> bool {
        self.latest
            .as_ref()
            .is_some_and(|run| run.draft != app.draft.hash)
    }

    /// A line for each eval that a model passed before, and fails on a draft that is not live.
    pub fn worse(&self, app: &AppRecord) -> Vec<String> {
        let (Some(baseline), Some(latest)) = (&self.baseline, &self.latest) else {
            return Vec::new();
        };
        if ran_on_live(latest, app) {
            return Vec::new();
        }
        let mut lines = Vec::new();
        for (trial, verdict) in latest.verdicts() {
            let request = &trial.request;
            let model = &verdict.model;
            if verdict.outcome.is_failure() && has_passed(baseline, request, model) {
                let outcome = verdict.outcome.words().to_lowercase();
                lines.push(format!("{request:?} passed on {model}, and now: {outcome}"));
            }
        }
        lines
    }

    /// Makes `run` the latest.
    pub(super) fn record(&mut self, mut run: Run, coverage: Coverage, app: &AppRecord) {
        // A run in which every model was busy says nothing, so it replaces no other.
        if !run.has_checked() && self.latest.is_some() {
            return;
        }
        match self.latest.take() {
            Some(earlier) if earlier.draft == run.draft => merge(&mut run, &earlier, coverage),
            Some(earlier) if self.is_next_baseline(&earlier, app) => self.baseline = Some(earlier),
            _ => {}
        }
        self.latest = Some(run);
    }

    /// A run on the live release gives way only to another on the live release.
    fn is_next_baseline(&self, run: &Run, app: &AppRecord) -> bool {
        let baseline = self.baseline.as_ref();
        let has_live_baseline = baseline.is_some_and(|baseline| ran_on_live(baseline, app));
        run.has_checked() && (ran_on_live(run, app) || !has_live_baseline)
    }
}

fn ran_on_live(run: &Run, app: &AppRecord) -> bool {
    app.live_summary()
        .is_some_and(|live| live.hash == run.draft)
}

fn has_passed(run: &Run, request: &str, model: &str) -> bool {
    run.verdicts().any(|(trial, verdict)| {
        trial.request == request && verdict.model == model && verdict.outcome == Outcome::Passed
    })
}

/// Adds to `run` what an `earlier` run on the same draft checked, and it did not.
fn merge(run: &mut Run, earlier: &Run, coverage: Coverage) {
    for old in &earlier.trials {
        match run.trials.iter_mut().find(|new| new.request == old.request) {
            Some(new) if new.action == old.action => merge_verdicts(new, old),
            // The eval asks for another action, so the earlier verdicts say nothing of it.
            Some(_) => {}
            None if coverage == Coverage::GivenCases => run.trials.push(old.clone()),
            None => {}
        }
    }
    run.trials.truncate(MAX_TRIALS);

    let mut scores = run.scores.clone();
    for old in &earlier.scores {
        if !scores.iter().any(|score| score.name == old.name) {
            scores.push(old.clone());
        }
    }
    run.scores = scores
        .iter()
        .map(|score| run.score(&score.name, score.tokens))
        .collect();
}

/// A model's earlier verdict stands where it has no new one, or the new one checked nothing.
fn merge_verdicts(new: &mut Trial, old: &Trial) {
    new.results.retain(|verdict| {
        verdict.outcome != Outcome::NotChecked || !has_asked(old, &verdict.model)
    });
    for verdict in &old.results {
        if !has_asked(new, &verdict.model) {
            new.results.push(verdict.clone());
        }
    }
}

fn has_asked(trial: &Trial, model: &str) -> bool {
    trial.results.iter().any(|verdict| verdict.model == model)
}
