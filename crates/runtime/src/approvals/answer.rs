//! A person's answer on a page.

use serde::Deserialize;

use super::request::ApprovalRequest;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    Allow,
    /// Allow this call, and later ones of the same action.
    Always,
    /// Whatever is not a clear yes.
    #[serde(other)]
    Deny,
}

impl ApprovalRequest {
    pub(super) fn answered(&self, answer: Answer) -> Self {
        Self {
            is_approved: Some(answer != Answer::Deny),
            is_always: answer == Answer::Always && self.standing_key.is_some(),
            ..self.clone()
        }
    }
}
