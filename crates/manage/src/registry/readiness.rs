//! Whether a node can do all of its work, which includes recording a change.

use std::time::{Duration, Instant};

use footbridge_store::{Fault, StoreError};

use super::Registry;

/// Anyone may ask, so one look at the database serves all who ask within this time.
const LOOK_HOLDS: Duration = Duration::from_secs(1);
/// A healthy node writes to its database for this check no more often, and not at all unless it is asked.
const WRITE_HOLDS: Duration = Duration::from_secs(30);
/// An ordinary command holds the database's lock for less than this.
const LOOK_TIME: Duration = Duration::from_secs(2);

/// Why a node is not ready. Strangers may read this, so it names no path, host or user.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum NotReady {
    #[error("the database does not answer")]
    Away,
    #[error("the database cannot be used: {0}")]
    Fault(Fault),
    #[error("the database takes no writes: it is locked or overloaded")]
    Slow,
    #[error("the database takes no writes. The server's log says why")]
    Unwritable,
    #[error("this node's key is missing, or is not the database's. The server's log says more")]
    WrongKey,
}

impl NotReady {
    pub(super) fn of_poll(error: &StoreError) -> Self {
        match error {
            StoreError::Database(Fault::Silent | Fault::Other(_)) => Self::Away,
            StoreError::Database(fault) => Self::Fault(fault.clone()),
            _ => Self::Away,
        }
    }

    pub(crate) fn of_write(error: &StoreError) -> Self {
        match error {
            StoreError::Database(Fault::Silent) => Self::Slow,
            StoreError::Database(Fault::Other(_)) => Self::Unwritable,
            StoreError::Database(fault) => Self::Fault(fault.clone()),
            _ => Self::Unwritable,
        }
    }
}

#[derive(Default)]
pub(super) struct Looks {
    last: Option<(Instant, Result<(), NotReady>)>,
    /// When a look last wrote, unless one has failed since.
    wrote_at: Option<Instant>,
}

impl Registry {
    pub async fn readiness(&self) -> Result<(), NotReady> {
        self.contact()?;
        self.recent_look().await?;
        // The log's batches are larger than a look's write, and are tried again until they fit.
        self.journal.failure().map_or(Ok(()), Err)
    }

    async fn recent_look(&self) -> Result<(), NotReady> {
        let mut looks = self.looks.lock().await;
        if let Some((at, outcome)) = &looks.last
            && at.elapsed() < LOOK_HOLDS
        {
            return outcome.clone();
        }
        let looked = self.look(&mut looks.wrote_at).await;
        if let Err((_, error)) = &looked {
            looks.wrote_at = None;
            let was_ready = looks
                .last
                .as_ref()
                .is_none_or(|(_, outcome)| outcome.is_ok());
            if was_ready {
                tracing::error!("not ready: {error}");
            }
        }
        let outcome = looked.map_err(|(why, _)| why);
        looks.last = Some((Instant::now(), outcome.clone()));
        outcome
    }

    /// A failure comes with the whole error, for the log.
    async fn look(&self, wrote_at: &mut Option<Instant>) -> Result<(), (NotReady, StoreError)> {
        let store = &self.workspace.store;
        store
            .within(LOOK_TIME, store.check_key())
            .await
            .map_err(|error| match error {
                StoreError::Database(_) => (NotReady::of_poll(&error), error),
                _ => (NotReady::WrongKey, error),
            })?;
        let writing = async {
            store.check_writable().await?;
            if wrote_at.is_none_or(|at| at.elapsed() > WRITE_HOLDS) {
                store.probe_write().await?;
                *wrote_at = Some(Instant::now());
            }
            Ok(())
        };
        store
            .within(LOOK_TIME, writing)
            .await
            .map_err(|error| (NotReady::of_write(&error), error))
    }
}
