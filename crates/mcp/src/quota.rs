//! How much of the server one caller's open requests may hold, so that no caller takes it all.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use axum::body::Body;
use axum::http::StatusCode;
use futures_util::StreamExt;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::limits::MAX_MESSAGE_BYTES;

/// A request takes one place, and one more for each of these in its body.
const PLACE_BYTES: usize = 256 << 10;
/// The places of one caller.
const PLACES: usize = 2_000;
/// How long a message may take to arrive.
const SENDING_TIME: Duration = Duration::from_secs(30);

pub(crate) type Refusal = (StatusCode, &'static str);
const TOO_MANY: Refusal = (
    StatusCode::TOO_MANY_REQUESTS,
    "You have too many requests open. Try again once some have ended.",
);
const TOO_LARGE: Refusal = (
    StatusCode::PAYLOAD_TOO_LARGE,
    "The message is too large: a call's arguments are limited to 1 MB.",
);
const BROKE_OFF: Refusal = (StatusCode::BAD_REQUEST, "The message broke off.");
const TOO_SLOW: Refusal = (
    StatusCode::REQUEST_TIMEOUT,
    "The message did not arrive within 30 seconds.",
);

/// The free places of each caller, by the caller's id.
#[derive(Default)]
pub(crate) struct RequestQuota(Mutex<HashMap<String, Arc<Semaphore>>>);

/// One request's places, which are free again once this is dropped.
pub(crate) type Held = OwnedSemaphorePermit;

impl RequestQuota {
    fn take(&self, caller: &str) -> Result<Held, Refusal> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // `entry` alone would copy the id for every request.
        let own = match all.get(caller) {
            Some(own) => own,
            None => all
                .entry(caller.to_owned())
                .or_insert(Arc::new(Semaphore::new(PLACES))),
        };
        own.clone().try_acquire_owned().map_err(|_| TOO_MANY)
    }

    /// Reads a request's body, and takes places for it as it arrives.
    pub async fn receive(&self, caller: &str, body: Body) -> Result<(Vec<u8>, Held), Refusal> {
        let reading = tokio::time::timeout(SENDING_TIME, self.read(caller, body));
        reading.await.map_err(|_| TOO_SLOW)?
    }

    async fn read(&self, caller: &str, body: Body) -> Result<(Vec<u8>, Held), Refusal> {
        let mut held = self.take(caller)?;
        let mut message = Vec::new();
        let mut chunks = body.into_data_stream();
        while let Some(chunk) = chunks.next().await {
            let chunk = chunk.map_err(|_| BROKE_OFF)?;
            if message.len() + chunk.len() > MAX_MESSAGE_BYTES {
                return Err(TOO_LARGE);
            }
            message.extend_from_slice(&chunk);
            while held.num_permits() * PLACE_BYTES < message.len() {
                held.merge(self.take(caller)?);
            }
        }
        Ok((message, held))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn one_caller_cannot_take_the_places_of_another() {
        let quota = RequestQuota::default();
        let mut open = Vec::new();
        for _ in 0..PLACES - 3 {
            open.push(quota.receive("ann", Body::from("{}")).await.unwrap());
        }
        let large = || Body::from(vec![b' '; 4 * PLACE_BYTES]);
        assert_eq!(quota.receive("ann", large()).await.err(), Some(TOO_MANY));
        assert!(quota.receive("bob", large()).await.is_ok());
        open.pop();
        assert!(quota.receive("ann", large()).await.is_ok());
    }
}
