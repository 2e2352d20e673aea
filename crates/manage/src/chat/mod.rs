//! Conversations with an agent, or with an app's draft. Each is private to its user.

mod turn;

use std::time::Duration;

use footbridge_assist::{Answer, Message, ToolCall};
use footbridge_store::{ConversationHead, Role, Ticket, User};
use serde::{Deserialize, Serialize};

pub use turn::{Input, MAX_STEPS, MAX_TOKENS};

use crate::{ApprovalRequest, Error, Workspace};

/// Held while a turn runs, on whichever node. Its value says whether the turn should stop.
const RUNNING: &str = "turn";
const LEASE_TIME: Duration = Duration::from_secs(10);

pub struct Conversation {
    pub head: ConversationHead,
    pub turns: Vec<Turn>,
}

/// One message of the user's, and all that came of it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Turn {
    pub said: String,
    pub steps: Vec<Step>,
    pub tokens: u64,
    /// Why it ended before the model was done.
    pub cut_short: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Step {
    pub text: String,
    pub calls: Vec<ChatCall>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ChatCall {
    pub call: ToolCall,
    /// The request that its arguments make, without the credential.
    pub request: Option<String>,
    pub state: CallState,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum CallState {
    Queued,
    Running,
    Asking {
        waiting: Box<ApprovalRequest>,
        ticket: String,
    },
    /// `connect` is an app that the user has yet to connect.
    Done {
        text: String,
        note: Option<String>,
        is_error: bool,
        is_denied: bool,
        connect: Option<String>,
    },
}

impl ChatCall {
    /// What the model is told came of it.
    pub fn result(&self) -> String {
        match &self.state {
            CallState::Done {
                text,
                note: Some(note),
                ..
            } => format!("{text}\n\n{note}"),
            CallState::Done { text, .. } => text.clone(),
            CallState::Running => {
                "It is not known whether this call took effect. Check before you repeat it.".into()
            }
            CallState::Queued | CallState::Asking { .. } => {
                "This call was not run: the user moved on.".into()
            }
        }
    }
}

impl Conversation {
    pub fn agent(&self) -> Option<&str> {
        self.head.subject.strip_prefix("agents/")
    }

    fn messages(&self) -> Vec<Message> {
        let mut messages = Vec::new();
        for turn in &self.turns {
            messages.push(Message::User(turn.said.clone()));
            for Step { text, calls } in turn
                .steps
                .iter()
                .filter(|step| !step.text.trim().is_empty() || !step.calls.is_empty())
            {
                messages.push(Message::Model(Answer {
                    text: text.clone(),
                    calls: calls.iter().map(|one| one.call.clone()).collect(),
                }));
                messages.extend((!calls.is_empty()).then(|| {
                    Message::Results(
                        calls
                            .iter()
                            .map(|one| (one.call.clone(), one.result()))
                            .collect(),
                    )
                }));
            }
        }
        messages
    }
}

fn check_draft_owner(user: &User) -> Result<(), Error> {
    (user.role == Role::Admin)
        .then_some(())
        .ok_or_else(|| Error::NotFound("only an admin may chat with a draft".into()))
}

impl Workspace {
    /// `subject` is `agents/NAME`, or an app's name for its draft. Gives its id.
    pub async fn start_conversation(&self, user: &User, subject: &str) -> Result<String, Error> {
        match subject.strip_prefix("agents/") {
            Some(name) => drop(self.usable_agent(name, user).await?),
            None => {
                check_draft_owner(user)?;
                self.app(subject).await?;
            }
        }
        Ok(self.store.add_conversation(&user.id, subject).await?)
    }

    pub async fn conversation(&self, user: &User, id: &str) -> Result<Conversation, Error> {
        let (head, turns) = self
            .store
            .conversation(&user.id, id)
            .await?
            .ok_or_else(|| Error::NotFound("you have no such conversation".into()))?;
        Ok(Conversation { head, turns })
    }

    pub async fn is_answering(&self, conversation: &Conversation) -> Result<bool, Error> {
        Ok(self
            .store
            .ticket::<bool>(RUNNING, &conversation.head.id)
            .await?
            .is_some())
    }

    /// A call that is on its way still gets its answer. This waits a few seconds for the turn to end.
    pub async fn stop_turn(&self, conversation: &Conversation) -> Result<(), Error> {
        let lease = |should_stop| Ticket::new(&conversation.head.id, LEASE_TIME, should_stop);
        self.store
            .swap_ticket(RUNNING, &lease(false), Some(&lease(true)))
            .await?;
        for _ in 0..50 {
            if !self.is_answering(conversation).await? {
                break;
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        Ok(())
    }

    pub async fn remove_conversation(&self, user: &User, id: &str) -> Result<(), Error> {
        let conversation = self.conversation(user, id).await?;
        self.store.remove_conversation(&user.id, id).await?;
        self.stop_turn(&conversation).await
    }
}
