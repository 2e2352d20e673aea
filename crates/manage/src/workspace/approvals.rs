//! Approvals that are given in the console. They are stored sealed, so they outlast a restart and work on any node.

use std::time::Duration;

use footbridge_store::{Role, Ticket, User};

use super::Workspace;
use crate::approval::LIFETIME;
use crate::desk::MAX_WAITING;
use crate::{Access, ApprovalRequest, Error};

const HABIT: &str = "always";

impl Workspace {
    /// An answer is given out once, however many ask at the same time.
    pub(crate) async fn collect_approval(
        &self,
        key: &str,
    ) -> Result<Option<ApprovalRequest>, Error> {
        let Some(ticket) = self.store.approval::<ApprovalRequest>(key).await? else {
            return Ok(None);
        };
        let is_ours =
            ticket.value.is_approved.is_none() || self.store.swap_approval(&ticket, None).await?;
        Ok(is_ours.then_some(ticket.value))
    }

    /// Gives whether there was room.
    pub(crate) async fn post_approval(
        &self,
        key: &str,
        access: &Access,
        waiting: ApprovalRequest,
    ) -> Result<bool, Error> {
        let has_room = self
            .store
            .approvals::<ApprovalRequest>(&access.caller.id)
            .await?
            .len()
            < MAX_WAITING;
        if has_room {
            let approval = Ticket::new(key, LIFETIME, waiting)
                .of_user(&access.caller.id)
                .of_app(&access.app.id);
            self.store.add_approval(&approval).await?;
        }
        Ok(has_room)
    }

    /// The ids of those whose calls the user answers: their own, and for an admin the service agents'.
    async fn answers_for(&self, user: &User) -> Result<Vec<String>, Error> {
        let agents = if user.role == Role::Admin {
            self.store.agents().await?
        } else {
            Vec::new()
        };
        Ok(agents
            .iter()
            .filter_map(|agent| Some(agent.account()?.id))
            .chain([user.id.clone()])
            .collect())
    }

    pub async fn waiting(&self, user: &User) -> Result<Vec<Ticket<ApprovalRequest>>, Error> {
        let mut all = Vec::new();
        for id in self.answers_for(user).await? {
            all.extend(self.store.approvals::<ApprovalRequest>(&id).await?);
        }
        all.retain(|ticket| ticket.value.is_approved.is_none());
        Ok(all)
    }

    /// Only a user who may answer it finds it.
    pub async fn approval(&self, user: &User, key: &str) -> Result<Ticket<ApprovalRequest>, Error> {
        let ids = self.answers_for(user).await?;
        let ticket = self
            .store
            .approval(key)
            .await?
            .filter(|ticket| ticket.user_id.as_ref().is_some_and(|id| ids.contains(id)));
        ticket.ok_or_else(|| {
            Error::NotFound("no such call waits for you. It may have run, or expired".into())
        })
    }

    /// `serial` is of the question that the user saw.
    pub async fn answer(
        &self,
        user: &User,
        key: &str,
        serial: &str,
        is_approved: bool,
        is_always: bool,
    ) -> Result<(), Error> {
        let old = self.approval(user, key).await?;
        let new = Ticket::new(
            key,
            LIFETIME,
            ApprovalRequest {
                is_approved: Some(is_approved),
                ..old.value.clone()
            },
        );
        if is_always && old.value.habit.is_none() {
            return Err(Error::Invalid(
                "this action cannot be always allowed".into(),
            ));
        } else if old.value.serial != serial
            || old.value.is_approved.is_some()
            || !self.store.swap_approval(&old, Some(&new)).await?
        {
            return Err(Error::Invalid(
                "this call was answered or has changed meanwhile. Reload the page".into(),
            ));
        } else if old.user_id.as_ref() != Some(&user.id) {
            let ApprovalRequest {
                caller,
                action,
                app,
                ..
            } = &old.value;
            self.record(format!(
                "{} {action} in {app} for {caller}",
                if is_approved { "allowed" } else { "denied" }
            ))
            .await;
        } else if let Some(habit) = old
            .value
            .habit
            .as_ref()
            .filter(|_| is_always && is_approved)
        {
            let habit = Ticket::new(
                habit,
                Duration::MAX,
                format!("{} in {}", old.value.action, old.value.app),
            );
            self.store
                .add_ticket(
                    HABIT,
                    &Ticket {
                        user_id: old.user_id,
                        app_id: old.app_id,
                        ..habit
                    },
                )
                .await?;
        }
        Ok(())
    }

    pub(crate) async fn is_habit(&self, habit: &str) -> Result<bool, Error> {
        Ok(self.store.ticket::<String>(HABIT, habit).await?.is_some())
    }

    /// The actions that the user always allows.
    pub async fn habits(&self, user: &User) -> Result<Vec<Ticket<String>>, Error> {
        Ok(self.store.tickets(HABIT, Some(&user.id)).await?)
    }

    pub async fn end_habit(&self, user: &User, key: &str) -> Result<(), Error> {
        for habit in self
            .habits(user)
            .await?
            .iter()
            .filter(|habit| habit.key == key)
        {
            self.store.swap_ticket(HABIT, habit, None).await?;
        }
        Ok(())
    }
}
