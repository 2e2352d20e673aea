//! Tickets for calls that wait on a client's form. Each is good once, for one request by one
//! caller.

use std::collections::{HashSet, VecDeque};
use std::time::{Duration, Instant};

use footbridge_domain::{hex, random};
use footbridge_error::Result;
use footbridge_store::{Expires, Store, Ticket, TicketKind, is_valid, now};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::request::{LIFETIME, PreviewPrint};
use super::subject::Subject;
use crate::seal::Sealer;

const LIFETIME_MICROSECONDS: i64 = LIFETIME.as_micros() as i64;
/// A used ticket is remembered well past its expiry, since clocks differ.
const REMEMBERED: Duration = LIFETIME.saturating_mul(3);

type Serial = [u8; 12];

#[derive(Serialize, Deserialize)]
struct FormTicket {
    expires_at: i64,
    serial: Serial,
    print: Option<PreviewPrint>,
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

/// Whoever can open a ticket must know whether it is used, so the key is shared only as far as that
/// knowledge is.
pub(crate) struct FormTickets {
    sealer: Sealer,
    used: UsedSerials,
}

enum UsedSerials {
    InProcess(Mutex<RecentSerials>),
    InStore(Store),
}

#[derive(Serialize, Deserialize)]
struct UsedApproval;

impl Expires for UsedApproval {
    const KIND: TicketKind = TicketKind::UsedApproval;
}

impl FormTickets {
    pub fn in_process() -> Result<Self> {
        Ok(Self {
            sealer: Sealer::random()?,
            used: UsedSerials::InProcess(Mutex::default()),
        })
    }

    pub async fn in_store(store: &Store) -> Result<Self> {
        let key = store.shared_random("approval_key").await?;
        Ok(Self {
            sealer: Sealer::keyed(key.as_bytes()),
            used: UsedSerials::InStore(store.clone()),
        })
    }

    pub fn issue(&self, subject: &Subject<'_>, print: Option<PreviewPrint>) -> Option<String> {
        let ticket = FormTicket {
            expires_at: now() + LIFETIME_MICROSECONDS,
            serial: random().ok()?,
            print,
        };
        self.sealer.seal(&ticket, &[&subject.binding()])
    }

    /// Uses the ticket up, whatever the answer was. Gives the print of the preview that was shown.
    pub async fn redeem(
        &self,
        ticket: &str,
        subject: &Subject<'_>,
        patience: Duration,
    ) -> Result<Option<PreviewPrint>, BadTicket> {
        let opened = self.sealer.open(ticket, &[&subject.binding()]);
        let ticket: FormTicket = opened.ok_or(BadTicket::Foreign)?;
        if !is_valid(ticket.expires_at - LIFETIME_MICROSECONDS, ticket.expires_at) {
            return Err(BadTicket::Expired);
        }
        if !self.used.insert(ticket.serial, patience).await? {
            return Err(BadTicket::Used);
        }
        Ok(ticket.print)
    }
}

impl UsedSerials {
    /// Gives whether the serial is new.
    async fn insert(&self, serial: Serial, patience: Duration) -> Result<bool, BadTicket> {
        let store = match self {
            Self::InProcess(recent) => return Ok(recent.lock().insert(serial)),
            Self::InStore(store) => store,
        };
        let used = Ticket::new(hex(&serial), REMEMBERED, UsedApproval);
        let added = store.within(patience, store.expiring().add(&used)).await;
        added.map_err(|error| {
            tracing::error!("{error}");
            BadTicket::Unchecked
        })
    }
}

/// They are timed by a clock that cannot jump.
#[derive(Default)]
struct RecentSerials {
    serials: HashSet<Serial>,
    oldest_first: VecDeque<(Instant, Serial)>,
}

impl RecentSerials {
    /// Gives whether the serial is new.
    fn insert(&mut self, serial: Serial) -> bool {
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
