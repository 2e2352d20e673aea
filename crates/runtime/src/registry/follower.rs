//! Follows the store's counter of changes, and knows whether the database is there.

use std::sync::Arc;
use std::time::{Duration, Instant};

use footbridge_error::Result;
use footbridge_store::{Fault, Store, StoreError};
use parking_lot::{Mutex, RwLock};
use tokio::sync::{Semaphore, SemaphorePermit};

use super::cache::Cache;
use crate::not_ready::NotReady;

pub(super) const POLL: Duration = Duration::from_millis(250);
/// For this long without the database, reads go on. After that a token may have been revoked
/// unseen.
const TRUSTED_ALONE: Duration = Duration::from_secs(30);
/// How many tokens and names that may not exist are looked up at once. The other connections stay
/// free for calls.
const LOOKUP_PERMITS: usize = 2;

/// How the polls of the database have gone.
struct Contact {
    answered_at: Instant,
    /// Why the last one failed, if it did.
    failure: Option<NotReady>,
}

pub(super) struct Follower {
    pub store: Store,
    cache: RwLock<Arc<Cache>>,
    contact: Mutex<Contact>,
    lookup_permits: Semaphore,
}

impl Follower {
    pub async fn new(store: Store) -> Result<Self> {
        let cache = Cache {
            generation: store.generation().await?,
            ..Cache::default()
        };
        Ok(Self {
            store,
            cache: RwLock::new(Arc::new(cache)),
            contact: Mutex::new(Contact {
                answered_at: Instant::now(),
                failure: None,
            }),
            lookup_permits: Semaphore::new(LOOKUP_PERMITS),
        })
    }

    pub fn cache(&self) -> Arc<Cache> {
        self.cache.read().clone()
    }

    /// Empties the cache if the store has changed.
    pub async fn poll(&self) -> Result<()> {
        let generation = self.store.generation().await;
        let mut contact = self.contact.lock();
        contact.failure = generation.as_ref().err().map(NotReady::of_poll);
        let generation = generation?;
        contact.answered_at = Instant::now();
        let mut cache = self.cache.write();
        if cache.generation != generation {
            *cache = Arc::new(cache.successor(generation));
        }
        Ok(())
    }

    /// Fails where the database did not answer the last poll.
    pub fn contact(&self) -> Result<(), NotReady> {
        let contact = self.contact.lock();
        match &contact.failure {
            Some(why) => Err(why.clone()),
            None if contact.answered_at.elapsed() >= TRUSTED_ALONE => Err(NotReady::Away),
            None => Ok(()),
        }
    }

    /// Whether the cache is fresh enough to admit a caller by.
    pub fn is_trusted(&self) -> bool {
        self.contact.lock().answered_at.elapsed() < TRUSTED_ALONE
    }

    /// For work that needs the database while a caller waits. It fails at once if the database is
    /// known to be away, and never hangs.
    pub async fn ask<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        self.ask_within(Duration::MAX, work).await
    }

    /// Like `ask`, and gives up after `time`.
    pub async fn ask_within<T>(
        &self,
        time: Duration,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        if self.contact().is_err() {
            return Err(StoreError::from(Fault::Silent).into());
        }
        self.store.within(time, work).await
    }

    /// Held for a look-up that a stranger may have caused.
    pub async fn lookup_permit(&self) -> Option<SemaphorePermit<'_>> {
        self.lookup_permits.acquire().await.ok()
    }
}
