//! What a server remembers of one generation of the store.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering};
use std::sync::{Arc, PoisonError, RwLock};

use footbridge_store::{AppRecord, User, now};

use crate::workspace::StoredCredential;
use crate::{Caller, Denied, Served, ServedAgent};

/// What was used this lately, in microseconds, is looked up again after a change, so that it is at hand in an outage.
const LATELY: i64 = 600_000_000;

/// Replaced as a whole, so that a look-up which began before a change cannot leave its result behind.
#[derive(Default)]
pub(super) struct Cache {
    pub generation: i64,
    /// Whether all that was in use has been looked up again.
    pub has_caught_up: AtomicBool,
    pub tokens: Remembered<[u8; 32], Arc<Bearer>>,
    pub apps: Remembered<String, (Arc<Served>, Arc<AppRecord>)>,
    /// By the agent's name and the user's id.
    pub agents: Remembered<(String, String), Result<Arc<ServedAgent>, Denied>>,
    pub credentials: Remembered<super::credentials::Key, StoredCredential>,
}

pub(super) struct Bearer {
    pub user: User,
    pub caller: Arc<Caller>,
    pub app: Option<String>,
    pub created_at: i64,
    pub expires_at: Option<i64>,
}

impl Cache {
    pub fn successor(&self, generation: i64) -> Self {
        let (tokens, agents, credentials) = (
            self.tokens.blanked(),
            self.agents.blanked(),
            self.credentials.blanked(),
        );
        Self {
            generation,
            tokens,
            agents,
            credentials,
            ..Self::default()
        }
    }
}

/// With when each key was last used. A key with no value is one that was in use before a change.
pub(super) struct Remembered<K, V>(RwLock<HashMap<K, (AtomicI64, Option<V>)>>);

impl<K, V> Default for Remembered<K, V> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<K: Hash + Eq + Clone, V: Clone> Remembered<K, V> {
    pub fn get<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> Option<V>
    where
        K: std::borrow::Borrow<Q>,
    {
        let all = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let (used_at, value) = all.get(key)?;
        used_at.store(now(), Ordering::Relaxed);
        value.clone()
    }

    pub fn keep(&self, key: K, value: V) -> V {
        let mut all = self.0.write().unwrap_or_else(PoisonError::into_inner);
        all.entry(key).or_insert_with(|| (now().into(), None)).1 = Some(value.clone());
        value
    }

    pub fn blanks(&self) -> Vec<K> {
        let all = self.0.read().unwrap_or_else(PoisonError::into_inner);
        all.iter()
            .filter(|(_, (_, value))| value.is_none())
            .map(|(key, _)| key.clone())
            .collect()
    }

    fn blanked(&self) -> Self {
        let (all, since) = (
            self.0.read().unwrap_or_else(PoisonError::into_inner),
            now() - LATELY,
        );
        let used = all
            .iter()
            .map(|(key, (used_at, _))| (key, used_at.load(Ordering::Relaxed)));
        let lately = used
            .filter(|(_, at)| *at > since)
            .map(|(key, at)| (key.clone(), (at.into(), None)));
        Self(RwLock::new(lately.collect()))
    }
}
