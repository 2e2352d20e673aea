//! What lists show of a conversation, without reading its turns.

use crate::target::Target;

#[derive(Debug, Clone)]
pub struct ConversationHead {
    pub id: String,
    /// The agent that it is with, or the app whose draft it is with.
    pub subject: Target,
    /// Empty until something is said.
    pub title: String,
    pub updated_at: i64,
}
