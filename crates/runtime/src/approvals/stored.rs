//! Questions that wait in the console. They are stored sealed, so they outlast a restart and can be
//! answered on any node.

use footbridge_domain::{Actor, User};
use footbridge_engine::Request;
use footbridge_error::{Cause, ErrorKind, Result};
use footbridge_store::standing_approvals::StandingApprovalRow;
use footbridge_store::{ApprovalAnswer, Store, Ticket};
use serde::{Deserialize, Serialize};

use super::request::{ApprovalRequest, LIFETIME, MAX_WAITING, page_key};
use crate::access::Access;

/// Lists and answers the calls that wait for a person.
pub struct Approvals {
    store: Store,
}

#[derive(Debug, Serialize)]
pub struct WaitingApproval {
    /// The last part of its page's address.
    pub key: String,
    pub expires_at: i64,
    pub request: ApprovalRequest,
}

/// An action that a person has chosen always to allow.
#[derive(Debug, Serialize)]
pub struct StandingApproval {
    pub key: String,
    /// Such as `create_note in Notes`.
    pub description: String,
}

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

#[derive(Debug, thiserror::Error)]
enum ApprovalError {
    #[error("no such call waits for you. It may have run, or expired")]
    NotWaiting,
    #[error("this action cannot be always allowed")]
    CannotStand,
    #[error("this call was answered or has changed meanwhile. Reload the page")]
    Outdated,
}

impl Cause for ApprovalError {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::NotWaiting => ErrorKind::NotFound,
            Self::CannotStand | Self::Outdated => ErrorKind::Invalid,
        }
    }
}

impl From<Ticket<ApprovalRequest>> for WaitingApproval {
    fn from(ticket: Ticket<ApprovalRequest>) -> Self {
        Self {
            key: ticket.key,
            expires_at: ticket.expires_at,
            request: ticket.value,
        }
    }
}

impl Approvals {
    pub fn new(store: Store) -> Self {
        Self { store }
    }

    /// The questions that the actor has yet to answer.
    pub async fn waiting(&self, actor: &Actor) -> Result<Vec<WaitingApproval>> {
        let mut waiting = Vec::new();
        for caller_id in self.answers_for(actor).await? {
            let tickets = self.store.approvals::<ApprovalRequest>(&caller_id).await?;
            let unanswered = tickets
                .into_iter()
                .filter(|ticket| ticket.value.is_approved.is_none());
            waiting.extend(unanswered.map(WaitingApproval::from));
        }
        Ok(waiting)
    }

    /// Only someone who may answer a question finds it.
    pub async fn get(&self, actor: &Actor, key: &str) -> Result<WaitingApproval> {
        Ok(self.ticket(actor, key).await?.into())
    }

    /// `serial` is that of the question which the actor saw.
    pub async fn answer(
        &self,
        actor: &Actor,
        key: &str,
        serial: &str,
        answer: Answer,
    ) -> Result<()> {
        let asked = self.ticket(actor, key).await?;
        let question = &asked.value;
        if answer == Answer::Always && question.standing_key.is_none() {
            return Err(ApprovalError::CannotStand.into());
        }
        if question.serial != serial || question.is_approved.is_some() {
            return Err(ApprovalError::Outdated.into());
        }

        let is_approved = answer != Answer::Deny;
        let description = format!("{} in {}", question.action, question.app);
        let is_own = asked.user_id.as_ref() == actor.user().map(|user| &user.id);
        let verb = if is_approved { "allowed" } else { "denied" };
        let audit = actor.audit(format!("{verb} {description} for {}", question.caller));
        let standing_key = question
            .standing_key
            .clone()
            .filter(|_| is_own && answer == Answer::Always);
        let answered = ApprovalAnswer {
            value: &ApprovalRequest {
                is_approved: Some(is_approved),
                ..question.clone()
            },
            lifetime: LIFETIME,
            // Only an answer on a service agent's behalf is an admin's act.
            audit: Some(&audit).filter(|_| !is_own),
            standing: standing_key.map(|key| StandingApprovalRow { key, description }),
        };
        if !self.store.answer_approval(&asked, answered).await? {
            return Err(ApprovalError::Outdated.into());
        }
        Ok(())
    }

    /// The actions that `user` always allows.
    pub async fn standing(&self, actor: &Actor, user: &User) -> Result<Vec<StandingApproval>> {
        actor.require_owner_or_admin(&user.id)?;
        let rows = self.store.standing_approvals(&user.id).await?;
        Ok(rows
            .into_iter()
            .map(|row| StandingApproval {
                key: row.key,
                description: row.description,
            })
            .collect())
    }

    pub async fn end_standing(&self, actor: &Actor, user: &User, key: &str) -> Result<()> {
        actor.require_owner_or_admin(&user.id)?;
        Ok(self.store.remove_standing_approval(&user.id, key).await?)
    }

    async fn ticket(&self, actor: &Actor, key: &str) -> Result<Ticket<ApprovalRequest>> {
        let caller_ids = self.answers_for(actor).await?;
        let ticket = self.store.approval(key).await?;
        let ticket = ticket.filter(|ticket| {
            ticket
                .user_id
                .as_ref()
                .is_some_and(|id| caller_ids.contains(id))
        });
        Ok(ticket.ok_or(ApprovalError::NotWaiting)?)
    }

    /// The ids of those whose calls the actor answers: their own, and for an admin the service
    /// agents'. No one answers for another person.
    async fn answers_for(&self, actor: &Actor) -> Result<Vec<String>> {
        let mut ids = Vec::new();
        if actor.is_admin() {
            let agents = self.store.agents().await?;
            ids.extend(agents.iter().filter_map(|agent| Some(agent.account()?.id)));
        }
        ids.extend(actor.user().map(|user| user.id.clone()));
        Ok(ids)
    }
}

/// What the call path does with stored questions.
impl Approvals {
    /// The question about this request, if there is one. An answer is given out once, however many
    /// ask at the same time.
    pub(crate) async fn collect(
        &self,
        access: &Access,
        request: &Request,
    ) -> Result<Option<WaitingApproval>> {
        let tickets = self
            .store
            .approvals::<ApprovalRequest>(&access.caller.id)
            .await?;
        let is_about_it = |ticket: &Ticket<ApprovalRequest>| {
            ticket.app_id.as_ref() == Some(&access.app.id) && ticket.value.is_about(request)
        };
        let Some(ticket) = tickets.into_iter().find(is_about_it) else {
            return Ok(None);
        };
        if ticket.value.is_approved.is_some() && !self.store.take_approval(&ticket).await? {
            return Ok(None);
        }
        Ok(Some(ticket.into()))
    }

    /// Gives the question's key, or `None` where too many wait for the caller already.
    pub(crate) async fn post(
        &self,
        access: &Access,
        request: &Request,
        question: ApprovalRequest,
    ) -> Result<Option<String>> {
        let waiting = self
            .store
            .approvals::<ApprovalRequest>(&access.caller.id)
            .await?;
        if waiting.len() >= MAX_WAITING {
            return Ok(None);
        }
        let ticket = Ticket::new(page_key(access, &request.fingerprint()), LIFETIME, question);
        let ticket = ticket.of_user(&access.caller.id).of_app(&access.app.id);
        self.store.add_approval(&ticket).await?;
        Ok(Some(ticket.key))
    }

    pub(crate) async fn is_standing(&self, key: &str) -> Result<bool> {
        Ok(self.store.has_standing_approval(key).await?)
    }
}
