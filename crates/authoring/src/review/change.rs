//! One line of a review.

use serde::Serialize;

/// In the order of a review.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    NeedsReview,
    LevelLowered,
    PolicyLoosened,
    FieldShown,
    InputFreed,
    NewHost,
    SignIn,
    NewAction,
    ActionRemoved,
    Listing,
    Renamed,
    Tightened,
    Request,
    Setting,
    Wording,
    ListSize,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Change {
    pub kind: ChangeKind,
    /// It lets agents do or see more than before.
    pub risk: bool,
    pub action: Option<String>,
    pub message: String,
}

impl ChangeKind {
    /// A review starts with the kinds that let agents do or see more than before.
    pub(super) fn is_risk(self) -> bool {
        self <= Self::NewAction
    }
}
