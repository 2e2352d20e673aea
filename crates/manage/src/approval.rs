//! Tickets for calls that wait on a client's form. Each is good once, for one request by one caller.

use std::collections::{HashSet, VecDeque};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use footbridge_actions::Request;
use footbridge_store::{Store, hex, is_valid, now, random};
use serde::{Deserialize, Serialize};

use crate::seal::Sealer;
use crate::{Access, Error};

pub(crate) const LIFETIME: Duration = Duration::from_secs(600);
/// A used ticket is remembered well past its expiry, since clocks differ.
const REMEMBERED: Duration = LIFETIME.saturating_mul(3);

#[derive(Serialize, Deserialize)]
struct Ticket {
    expires_at: i64,
    serial: [u8; 12],
    /// Of the preview that was shown.
    print: Option<[u8; 16]>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(crate) enum BadTicket {
    #[error("the approval that came with it was not given for this request")]
    Foreign,
    #[error("its approval has expired")]
    Expired,
    #[error("its approval has been used already")]
    Used,
    #[error("its approval could not be checked")]
    Unchecked,
}

/// The serials of the tickets that a process with no store has redeemed. They are timed by a clock
/// that cannot jump.
#[derive(Default)]
struct Used {
    serials: HashSet<[u8; 12]>,
    oldest_first: VecDeque<(Instant, [u8; 12])>,
}

impl Used {
    /// Gives whether it is new.
    fn insert(&mut self, serial: [u8; 12]) -> bool {
        while let Some((_, old)) = self
            .oldest_first
            .pop_front_if(|(at, _)| at.elapsed() > REMEMBERED)
        {
            self.serials.remove(&old);
        }
        let is_new = self.serials.insert(serial);
        if is_new {
            self.oldest_first.push_back((Instant::now(), serial));
        }
        is_new
    }
}

/// Whoever can open a ticket must know whether it is used, so the key is shared only as far as that is.
pub(crate) struct Approvals {
    sealer: Sealer,
    store: Option<Store>,
    used: Mutex<Used>,
}

impl Approvals {
    pub fn new() -> Result<Self, Error> {
        Ok(Self {
            sealer: Sealer::random()?,
            store: None,
            used: Mutex::default(),
        })
    }

    pub async fn stored(store: &Store) -> Result<Self, Error> {
        Ok(Self {
            sealer: Sealer::keyed(store.shared_random("approval_key").await?.as_bytes()),
            store: Some(store.clone()),
            used: Mutex::default(),
        })
    }

    pub fn issue(
        &self,
        access: &Access,
        request: &Request,
        print: Option<[u8; 16]>,
    ) -> Option<String> {
        let ticket = Ticket {
            expires_at: now() + LIFETIME.as_micros() as i64,
            serial: random().ok()?,
            print,
        };
        self.sealer.seal(
            &ticket,
            &[
                access.caller.id.as_bytes(),
                access.app.id.as_bytes(),
                &request.fingerprint(),
            ],
        )
    }

    /// Uses the ticket up, whatever the answer was. Gives the print of the preview that was shown.
    pub async fn redeem(
        &self,
        ticket: &str,
        access: &Access,
        request: &Request,
        patience: Duration,
    ) -> Result<Option<[u8; 16]>, BadTicket> {
        let context = [
            access.caller.id.as_bytes(),
            access.app.id.as_bytes(),
            &request.fingerprint(),
        ];
        let Ticket {
            expires_at,
            serial,
            print,
        } = self
            .sealer
            .open(ticket, &context)
            .ok_or(BadTicket::Foreign)?;
        if !is_valid(expires_at - LIFETIME.as_micros() as i64, expires_at) {
            return Err(BadTicket::Expired);
        }
        let is_first = match &self.store {
            Some(store) => {
                let used = footbridge_store::Ticket::new(hex(&serial), REMEMBERED, ());
                let added = store
                    .within(patience, store.add_ticket("used", &used))
                    .await;
                added
                    .inspect_err(|error| tracing::error!("{error}"))
                    .map_err(|_| BadTicket::Unchecked)?
            }
            None => self
                .used
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .insert(serial),
        };
        if is_first {
            Ok(print)
        } else {
            Err(BadTicket::Used)
        }
    }
}
