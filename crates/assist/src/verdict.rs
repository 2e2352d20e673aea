//! What came of putting an eval to a model.

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Passed,
    WrongAction,
    NothingPicked,
    /// The model picked an action, for a request that the app cannot do.
    ActionForImpossible,
    WrongInputs,
    /// The draft has changed so that no agent could pass.
    Unfit,
    /// The model gave no answer, which says nothing of the draft.
    NotChecked,
}

impl Outcome {
    /// Whether the model was wrong about which action to call, if any.
    pub fn is_mix_up(self) -> bool {
        matches!(
            self,
            Self::WrongAction | Self::NothingPicked | Self::ActionForImpossible
        )
    }

    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Passed | Self::NotChecked)
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Passed => "Passed",
            Self::WrongAction => "Wrong action",
            Self::NothingPicked => "Nothing picked",
            Self::ActionForImpossible => "An action for the impossible",
            Self::WrongInputs => "Wrong inputs",
            Self::Unfit => "No longer fits the draft",
            Self::NotChecked => "Not checked",
        }
    }
}

/// One eval on one model.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Verdict {
    pub model: String,
    pub outcome: Outcome,
    pub picked: Option<String>,
    pub arguments: Option<Value>,
    /// The arguments of each search that the model made on its way.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub searches: Vec<String>,
    /// The read that the model called first, and got a made-up answer from.
    pub looked_up: Option<String>,
    pub wrong_inputs: Vec<String>,
    pub detail: Option<String>,
}

impl Verdict {
    pub(crate) fn not_checked(model: &str) -> Self {
        Self {
            model: model.to_owned(),
            outcome: Outcome::NotChecked,
            picked: None,
            arguments: None,
            searches: Vec::new(),
            looked_up: None,
            wrong_inputs: Vec::new(),
            detail: None,
        }
    }

    /// What went on besides the outcome, in sentences.
    pub fn remarks(&self) -> String {
        let mut remarks = Vec::new();
        if !self.searches.is_empty() {
            remarks.push(format!(
                "It searched with {}.",
                self.searches.join(", then ")
            ));
        }
        if let Some(name) = &self.looked_up {
            remarks.push(format!("It first looked up {name}."));
        }
        if let Some(name) = &self.picked
            && self.outcome.is_mix_up()
        {
            remarks.push(format!("It picked {name}."));
        }
        if let Some(detail) = &self.detail {
            remarks.push(detail.clone());
        }
        remarks.join(" ")
    }
}

/// One eval on every model.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Trial {
    pub request: String,
    pub action: Option<String>,
    pub model_written: bool,
    pub results: Vec<Verdict>,
}
