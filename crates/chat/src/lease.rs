//! The lease that a running turn holds, on whichever node. It keeps a second turn from starting,
//! and carries the user's wish to stop to the node that runs the turn.

use std::convert::Infallible;
use std::time::Duration;

use footbridge_error::Result;
use footbridge_store::{Expires, Store, Ticket, TicketKind};
use serde::{Deserialize, Serialize};
use tokio::sync::watch;
use tokio::time::sleep;

use crate::error::ChatError;

/// How long a conversation stays locked after the node that ran its turn has died.
const LEASE_TIME: Duration = Duration::from_secs(10);
/// The pause between renewals, which is also how soon a turn learns that it should stop.
const RENEWAL_PAUSE: Duration = Duration::from_millis(300);
/// Whoever stops a turn looks this often whether it has ended, five seconds in all.
const STOP_CHECKS: usize = 50;
const STOP_CHECK_PAUSE: Duration = Duration::from_millis(100);

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(transparent)]
struct RunningTurn {
    should_stop: bool,
}

impl Expires for RunningTurn {
    const KIND: TicketKind = TicketKind::ChatTurn;
}

fn ticket(conversation_id: &str, should_stop: bool) -> Ticket<RunningTurn> {
    Ticket::new(conversation_id, LEASE_TIME, RunningTurn { should_stop })
}

pub(crate) struct Lease<'s> {
    store: &'s Store,
    held: Ticket<RunningTurn>,
}

impl<'s> Lease<'s> {
    pub async fn take(store: &'s Store, conversation_id: &str) -> Result<Self> {
        let held = ticket(conversation_id, false);
        if !store.expiring().add(&held).await? {
            return Err(ChatError::StillAnswering.into());
        }
        Ok(Self { store, held })
    }

    /// Renews the lease for as long as this is awaited. Sets `stop` once the user wants the turn to
    /// stop, or the lease cannot be renewed.
    pub async fn hold(&mut self, stop: watch::Sender<bool>) -> Infallible {
        loop {
            sleep(RENEWAL_PAUSE).await;
            let is_renewed = self.renew().await.unwrap_or(false);
            if !is_renewed {
                stop.send_replace(true);
            }
        }
    }

    /// Gives false where someone else has changed the lease.
    async fn renew(&mut self) -> Result<bool> {
        let leases = self.store.expiring();
        let mut renewed = ticket(&self.held.key, self.held.value.should_stop);
        if leases.swap(&self.held, &mut renewed).await? {
            self.held = renewed;
            return Ok(true);
        }
        // A turn that was told to stop keeps its lease until its last call has come back.
        if let Some(stored) = leases.get(&self.held.key).await?
            && stored.value.should_stop
        {
            self.held = stored;
        }
        Ok(false)
    }

    pub async fn release(self) -> Result<()> {
        self.store
            .expiring::<RunningTurn>()
            .take(&self.held.key)
            .await?;
        Ok(())
    }
}

pub(crate) async fn is_held(store: &Store, conversation_id: &str) -> Result<bool> {
    let held = store.expiring::<RunningTurn>().get(conversation_id).await?;
    Ok(held.is_some())
}

/// Tells the running turn to stop, if there is one, and waits a few seconds for it to end.
pub(crate) async fn stop_holder(store: &Store, conversation_id: &str) -> Result<()> {
    let leases = store.expiring::<RunningTurn>();
    let mut is_told = false;
    for _ in 0..STOP_CHECKS {
        let Some(held) = leases.get(conversation_id).await? else {
            break;
        };
        // The swap fails where a renewal came first, and is then tried again.
        if !is_told {
            is_told = leases
                .swap(&held, &mut ticket(conversation_id, true))
                .await?;
        }
        sleep(STOP_CHECK_PAUSE).await;
    }
    Ok(())
}
