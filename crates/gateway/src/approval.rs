//! Tickets for calls that wait on a client's form. Each is good once, for one request by one caller.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use footbridge_actions::Request;
use footbridge_store::{Store, hex, now, random};
use serde::{Deserialize, Serialize};

use crate::seal::Sealer;
use crate::{Access, Error};

pub(crate) const LIFETIME: Duration = Duration::from_secs(600);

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

/// Whoever can open a ticket must know whether it is used, so the key is shared only as far as that is.
pub(crate) struct Approvals {
    sealer: Sealer,
    store: Option<Store>,
    used: Mutex<BTreeSet<(i64, [u8; 12])>>,
}

impl Approvals {
    pub fn new() -> Result<Self, Error> {
        Ok(Self { sealer: Sealer::random()?, store: None, used: Mutex::default() })
    }

    pub async fn stored(store: &Store) -> Result<Self, Error> {
        Ok(Self {
            sealer: Sealer::keyed(store.shared_random("approval_key").await?.as_bytes()),
            store: Some(store.clone()),
            used: Mutex::default(),
        })
    }

    pub fn issue(&self, access: &Access, request: &Request, print: Option<[u8; 16]>) -> Option<String> {
        let ticket =
            Ticket { expires_at: now() + LIFETIME.as_micros() as i64, serial: random().ok()?, print };
        self.sealer
            .seal(&ticket, &[access.caller.id.as_bytes(), access.app.id.as_bytes(), &request.fingerprint()])
    }

    /// Uses the ticket up, whatever the answer was. Gives the print of the preview that was shown.
    pub async fn redeem(
        &self,
        ticket: &str,
        access: &Access,
        request: &Request,
    ) -> Result<Option<[u8; 16]>, BadTicket> {
        let context = [access.caller.id.as_bytes(), access.app.id.as_bytes(), &request.fingerprint()];
        let Ticket { expires_at, serial, print } =
            self.sealer.open(ticket, &context).ok_or(BadTicket::Foreign)?;
        if expires_at < now() {
            return Err(BadTicket::Expired);
        }
        // It is remembered well past its expiry, since nodes' clocks differ.
        let is_first = match &self.store {
            Some(store) => store
                .in_time(
                    store.add_ticket("used", &footbridge_store::Ticket::new(hex(&serial), 2 * LIFETIME, ())),
                )
                .await
                .map_err(|_| BadTicket::Unchecked)?,
            None => {
                let mut used = self.used.lock().unwrap_or_else(PoisonError::into_inner);
                *used = used.split_off(&(now() - LIFETIME.as_micros() as i64, [0; 12]));
                used.insert((expires_at, serial))
            }
        };
        if is_first { Ok(print) } else { Err(BadTicket::Used) }
    }
}
