//! What became of a question on a page, which its link tells long after the question has gone.

use footbridge_domain::Ending;
use serde::{Deserialize, Serialize};

use super::request::ApprovalRequest;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    Expired,
    Denied,
    /// It was allowed, and the agent did not repeat the call in time.
    Unused,
    /// The person answered it in their client.
    AnsweredElsewhere,
    /// What it showed had changed by the time of the call, so the person was asked again.
    Outdated,
    /// The agent has taken the approval, and nothing later is known.
    Started,
    /// `succeeded` of `all` calls did, and `last` is how the last one that was tried ended.
    Ended {
        succeeded: usize,
        all: usize,
        last: Ending,
    },
}

impl Fate {
    /// What becomes of a question with this answer if its call is not repeated in time.
    pub(super) fn if_never_collected(is_approved: Option<bool>) -> Self {
        match is_approved {
            Some(true) => Self::Unused,
            Some(false) => Self::Denied,
            None => Self::Expired,
        }
    }
}

/// A question that no longer waits. It has none of the request's values, so it needs no seal.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PastApproval {
    pub action: String,
    pub app: String,
    pub fate: Fate,
}

impl PastApproval {
    pub(super) fn of(question: &ApprovalRequest, fate: Fate) -> Self {
        Self {
            action: question.action.clone(),
            app: question.app.clone(),
            fate,
        }
    }
}

/// What a question's link leads to.
pub enum Linked {
    Waiting(Box<ApprovalRequest>),
    Past(PastApproval),
}
