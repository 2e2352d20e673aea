//! Whether the database would take a write, so that a change could be recorded.

use std::time::{Duration, Instant};

use footbridge_error::Error;
use footbridge_store::{Store, StoreError};
use tokio::sync::Mutex;

use crate::not_ready::NotReady;

/// Anyone may ask, so one check of the database serves all who ask within this time.
const CHECK_HOLDS: Duration = Duration::from_secs(1);
/// A healthy node writes to its database for this check no more often, and only when it is asked.
const WRITE_HOLDS: Duration = Duration::from_secs(30);
/// An ordinary command holds the database's lock for less than this.
const CHECK_TIME: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct WriteCheck(Mutex<History>);

#[derive(Default)]
struct History {
    checked_at: Option<Instant>,
    /// Why the last check failed, if it did.
    failure: Option<NotReady>,
    /// When a check last wrote, unless one has failed since.
    wrote_at: Option<Instant>,
}

/// The reason for strangers, with the whole error for the log.
struct Failure {
    reason: NotReady,
    error: Error,
}

impl WriteCheck {
    pub async fn recent(&self, store: &Store) -> Result<(), NotReady> {
        let mut history = self.0.lock().await;
        if history
            .checked_at
            .is_none_or(|at| at.elapsed() >= CHECK_HOLDS)
        {
            history.check(store).await;
        }
        history.failure.clone().map_or(Ok(()), Err)
    }
}

impl History {
    async fn check(&mut self, store: &Store) {
        match self.try_store(store).await {
            Ok(()) => self.failure = None,
            Err(Failure { reason, error }) => {
                if self.failure.is_none() {
                    tracing::error!("not ready: {}", error.for_operator());
                }
                self.failure = Some(reason);
                self.wrote_at = None;
            }
        }
        self.checked_at = Some(Instant::now());
    }

    async fn try_store(&mut self, store: &Store) -> Result<(), Failure> {
        if let Err(error) = store.within(CHECK_TIME, store.check_key()).await {
            let reason = match error {
                StoreError::Database(_) => NotReady::of_poll(&error),
                _ => NotReady::WrongKey,
            };
            return Err(Failure {
                reason,
                error: error.into(),
            });
        }
        let writing = async {
            store.check_writable().await?;
            if self.wrote_at.is_none_or(|at| at.elapsed() > WRITE_HOLDS) {
                store.probe_write().await?;
                self.wrote_at = Some(Instant::now());
            }
            Ok(())
        };
        let written = store.within(CHECK_TIME, writing).await;
        written.map_err(|error| Failure {
            reason: NotReady::of_write(&error),
            error: error.into(),
        })
    }
}
