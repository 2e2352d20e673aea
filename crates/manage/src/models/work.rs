//! The kinds of work that the operator can cap.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Work {
    /// A draft by a model, or new wording for one action.
    Drafts,
    #[serde(rename = "test_runs")]
    EvalRuns,
    /// A set of evals that a model writes.
    WrittenSets,
}

impl Work {
    pub const ALL: [Self; 3] = [Self::Drafts, Self::EvalRuns, Self::WrittenSets];

    /// The name that people see. The database counts under it too, so it must never change.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Drafts => "drafts",
            Self::EvalRuns => "test runs",
            Self::WrittenSets => "written sets",
        }
    }
}
