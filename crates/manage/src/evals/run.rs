//! One run of evals, and each model's score in it.

use footbridge_assist::{Outcome, Tokens, Trial, Verdict};
use footbridge_error::Result;
use serde::{Deserialize, Serialize};

use super::error::EvalsError;

/// The most evals in one run, and in the results that are kept.
pub(super) const MAX_TRIALS: usize = 1_000;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Score {
    /// The model's name.
    pub name: String,
    pub passed: usize,
    pub failed: usize,
    pub not_checked: usize,
    pub tokens: Tokens,
}

impl Score {
    pub fn checked(&self) -> usize {
        self.passed + self.failed
    }

    pub fn in_words(&self) -> String {
        let mut words = format!("{} of {} passed", self.passed, self.checked());
        if self.not_checked > 0 {
            words += &format!(", {} not checked", self.not_checked);
        }
        words
    }

    /// The share that passed of the evals that were checked, if any were.
    pub fn share(&self) -> Option<f64> {
        if self.checked() == 0 {
            return None;
        }
        Some(self.passed as f64 / self.checked() as f64)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Run {
    #[serde(rename = "models")]
    pub scores: Vec<Score>,
    #[serde(rename = "tests")]
    pub trials: Vec<Trial>,
    pub ran_at: String,
    /// The hash of the draft that the evals ran on.
    pub draft: String,
}

impl Run {
    /// Every model's verdict on every eval.
    pub fn verdicts(&self) -> impl Iterator<Item = (&Trial, &Verdict)> {
        self.trials
            .iter()
            .flat_map(|trial| trial.results.iter().map(move |verdict| (trial, verdict)))
    }

    /// Whether some eval was checked with some model.
    pub fn has_checked(&self) -> bool {
        self.scores.iter().any(|score| score.checked() > 0)
    }

    /// Fails, with the first reason, where no model answered at all.
    pub fn require_checked(&self) -> Result<()> {
        if self.has_checked() {
            return Ok(());
        }
        let mut verdicts = self.verdicts();
        match verdicts.find_map(|(_, verdict)| verdict.detail.clone()) {
            Some(why) => Err(EvalsError::NothingChecked { why }.into()),
            None => Ok(()),
        }
    }

    /// Whether every model passed at least `min_share` of what it checked. It fails where a model
    /// checked nothing, so that another model's pass cannot cover for that.
    pub fn reaches(&self, min_share: f64) -> Result<bool> {
        let mut is_reached = true;
        for score in &self.scores {
            let Some(share) = score.share() else {
                return Err(self.nothing_checked_with(&score.name).into());
            };
            is_reached &= share >= min_share;
        }
        Ok(is_reached)
    }

    /// Counts the verdicts of `model`.
    pub(super) fn score(&self, model: &str, tokens: Tokens) -> Score {
        let mut score = Score {
            name: model.to_owned(),
            passed: 0,
            failed: 0,
            not_checked: 0,
            tokens,
        };
        for verdict in self.verdicts_of(model) {
            match verdict.outcome {
                Outcome::Passed => score.passed += 1,
                Outcome::NotChecked => score.not_checked += 1,
                _ => score.failed += 1,
            }
        }
        score
    }

    /// Whether some model was asked, and answered.
    pub(super) fn has_answers(&self) -> bool {
        self.verdicts()
            .any(|(_, verdict)| !matches!(verdict.outcome, Outcome::NotChecked | Outcome::Unfit))
    }

    fn verdicts_of(&self, model: &str) -> impl Iterator<Item = &Verdict> {
        self.verdicts()
            .map(|(_, verdict)| verdict)
            .filter(move |verdict| verdict.model == model)
    }

    fn nothing_checked_with(&self, model: &str) -> EvalsError {
        let mut verdicts = self.verdicts_of(model);
        let why = verdicts.find_map(|verdict| verdict.detail.clone());
        EvalsError::NothingCheckedWith {
            model: model.to_owned(),
            why: why.unwrap_or_default(),
        }
    }
}
