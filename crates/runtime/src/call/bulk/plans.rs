//! The changes that a script has planned, until a batch runs them.
//!
//! A plan is sealed with its id, which only the agent has, and for one caller at one address.

use std::time::Duration;

use footbridge_domain::{hashed, hex, random};
use footbridge_error::Result;
use footbridge_store::{Expires, Store, Ticket, TicketKind, now};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::scope::Scope;
use crate::access::Caller;
use crate::seal::Sealer;

pub(super) const MAX_CHANGES: usize = 100;
const LIFETIME: Duration = Duration::from_secs(600);
/// For one caller. The oldest makes way, since an agent that plans again has given it up.
const MAX_PLANS: usize = 20;

/// One call of a batch.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Step {
    pub name: String,
    /// JSON, exactly as it was written.
    pub arguments: String,
}

#[derive(Serialize, Deserialize)]
pub(in crate::call) struct SealedPlan(String);

impl Expires for SealedPlan {
    const KIND: TicketKind = TicketKind::Plan;
}

pub(in crate::call) enum Plans {
    /// For a process with one caller. The oldest comes first.
    InProcess(Mutex<Vec<Ticket<SealedPlan>>>),
    InStore(Store),
}

impl Plans {
    /// Gives the plan's id, or `None` where the system has no randomness to make one.
    pub(super) async fn keep(&self, scope: Scope<'_>, steps: &[Step]) -> Result<Option<String>> {
        let id = hex(&random::<16>()?);
        let Some(sealed) = Sealer::keyed(id.as_bytes()).seal(&steps, &context(scope)) else {
            return Ok(None);
        };
        let mut ticket = Ticket::new(hashed(&id), LIFETIME, SealedPlan(sealed));
        match self {
            Self::InProcess(plans) => {
                let mut plans = plans.lock();
                let surplus = (plans.len() + 1).saturating_sub(MAX_PLANS);
                plans.drain(..surplus);
                plans.push(ticket);
            }
            Self::InStore(store) => {
                // The operator is no user.
                let caller = scope.caller();
                ticket.user_id = (*caller != *Caller::operator()).then(|| caller.id.clone());
                let plans = store.expiring::<SealedPlan>();
                let earlier = plans.list(ticket.user_id.as_deref()).await?;
                for old in earlier.iter().rev().skip(MAX_PLANS - 1) {
                    plans.remove_if_unchanged(old).await?;
                }
                plans.add(&ticket).await?;
            }
        }
        Ok(Some(id))
    }

    /// `None` alike for a plan that has run, has expired, is someone else's, or never was.
    pub(super) async fn open(&self, scope: Scope<'_>, id: &str) -> Result<Option<Vec<Step>>> {
        let key = hashed(id);
        let open = |plan: &SealedPlan| Sealer::keyed(id.as_bytes()).open(&plan.0, &context(scope));
        match self {
            Self::InProcess(plans) => {
                let plans = plans.lock();
                let mut valid = plans.iter().filter(|plan| plan.expires_at > now());
                let found = valid.find(|plan| plan.key == key);
                Ok(found.and_then(|plan| open(&plan.value)))
            }
            Self::InStore(store) => {
                let found = store.expiring().get(&key).await?;
                Ok(found.and_then(|plan| open(&plan.value)))
            }
        }
    }

    /// Uses up a plan that has been opened. Of several calls, on any nodes, only one gets `true`.
    pub(super) async fn take(&self, id: &str) -> Result<bool> {
        let key = hashed(id);
        match self {
            Self::InProcess(plans) => {
                let mut plans = plans.lock();
                let position = plans.iter().position(|plan| plan.key == key);
                Ok(position.map(|position| plans.remove(position)).is_some())
            }
            Self::InStore(store) => Ok(store.expiring::<SealedPlan>().take(&key).await?.is_some()),
        }
    }
}

fn context(scope: Scope<'_>) -> [&[u8]; 2] {
    [scope.caller().id.as_bytes(), scope.address().as_bytes()]
}
