//! Tickets for calls that wait on a person. Each is good once, for one request by one caller.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use footbridge_actions::Request;

use crate::seal::Sealer;
use crate::{Access, Error};

pub(crate) const LIFETIME: Duration = Duration::from_secs(600);

/// Seconds after this process's start at which it expires, and a serial number.
type Ticket = (u64, u64);

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(crate) enum BadTicket {
    #[error("the approval that came with it was not given for this request")]
    Foreign,
    #[error("its approval has expired")]
    Expired,
    #[error("its approval has been used already")]
    Used,
}

pub(crate) struct Approvals {
    /// A key of this process alone, since only this process knows which tickets are used.
    sealer: Sealer,
    started: Instant,
    issued: AtomicU64,
    used: Mutex<BTreeSet<Ticket>>,
}

impl Approvals {
    pub fn new() -> Result<Self, Error> {
        Ok(Self {
            sealer: Sealer::random()?,
            started: Instant::now(),
            issued: AtomicU64::new(0),
            used: Mutex::default(),
        })
    }

    pub fn issue(&self, access: &Access, request: &Request) -> Option<String> {
        let ticket: Ticket =
            ((self.started.elapsed() + LIFETIME).as_secs(), self.issued.fetch_add(1, Ordering::Relaxed));
        self.sealer
            .seal(&ticket, &[access.caller.id.as_bytes(), access.app.id.as_bytes(), &request.fingerprint()])
    }

    /// Uses the ticket up, whatever the answer was.
    pub fn redeem(&self, ticket: &str, access: &Access, request: &Request) -> Result<(), BadTicket> {
        let context = [access.caller.id.as_bytes(), access.app.id.as_bytes(), &request.fingerprint()];
        let ticket: Ticket = self.sealer.open(ticket, &context).ok_or(BadTicket::Foreign)?;
        let mut used = self.used.lock().unwrap_or_else(PoisonError::into_inner);
        let now = self.started.elapsed().as_secs();
        while used.first().is_some_and(|(expires, _)| *expires < now) {
            used.pop_first();
        }
        match ticket {
            (expires, _) if expires < now => Err(BadTicket::Expired),
            _ if !used.insert(ticket) => Err(BadTicket::Used),
            _ => Ok(()),
        }
    }
}
