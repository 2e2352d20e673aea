//! Gets calls into the log: a change before it is sent, and everything else in batches, off the call path.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use footbridge_actions::{Credential, without_secrets};
use footbridge_api::Json;
use footbridge_store::{CallKey, CallRecord, Store, StoreError, now, random};

use crate::NotReady;

const MAX_ARGUMENT_BYTES: usize = 4_000;
/// What may wait while the database is away.
const MAX_WAITING: usize = 100_000;
const BATCH: usize = 5_000;
/// In microseconds. Calls within one microsecond run ahead of the clock by far less.
const LONGEST_LEAD: i64 = 1_000_000;

/// The time and writer of the latest key.
struct LastKey {
    at: i64,
    writer: i64,
}

pub(crate) struct Journal {
    store: Store,
    last_key: Mutex<LastKey>,
    /// Why the last batch was not stored.
    failure: Mutex<Option<NotReady>>,
    waiting: Mutex<VecDeque<CallRecord>>,
    /// Those that wait, and those that are being written.
    backlog: AtomicUsize,
    dropped: AtomicU64,
    /// The batch that is being written, which stays here until it is stored. A flush ends only once all before it is.
    writing: tokio::sync::Mutex<Vec<CallRecord>>,
}

/// A call's arguments as the log may hold them. Those in `masked` keep only their names.
pub(crate) fn loggable(
    arguments: &str,
    credential: Option<&Credential>,
    masked: &[String],
) -> String {
    let is_small = arguments.len() <= crate::MAX_ARGUMENT_BYTES;
    let Some(mut value) = is_small.then(|| Json::parse(arguments).ok()).flatten() else {
        return "(not readable)".into();
    };
    without_secrets(&mut value, credential);
    if let Json::Object(members) = &mut value {
        members
            .iter_mut()
            .filter(|(name, _)| masked.iter().any(|own| own == name))
            .for_each(|(_, member)| *member = Json::string("…"));
    }
    let mut text = value.to_text();
    if text.len() > MAX_ARGUMENT_BYTES {
        text = format!(
            "{}…",
            text.get(..text.floor_char_boundary(MAX_ARGUMENT_BYTES))
                .unwrap_or_default()
        );
    }
    text
}

impl Journal {
    pub fn new(store: Store) -> Result<Self, StoreError> {
        let writer = u32::from_le_bytes(random()?).into();
        Ok(Self {
            store,
            last_key: Mutex::new(LastKey { at: 0, writer }),
            failure: Mutex::default(),
            waiting: Mutex::default(),
            backlog: AtomicUsize::default(),
            dropped: AtomicU64::default(),
            writing: tokio::sync::Mutex::default(),
        })
    }

    /// No two keys are alike, and each has the time that the clock shows.
    pub fn key(&self, app_id: &str) -> CallKey {
        let mut last = self.last_key.lock().unwrap_or_else(PoisonError::into_inner);
        let now = now();
        if last.at - now > LONGEST_LEAD {
            // The clock was set back. Its times may come a second time, but not with the same writer.
            *last = LastKey {
                at: now,
                writer: last.writer + 1,
            };
        } else {
            last.at = now.max(last.at + 1);
        }
        CallKey {
            app_id: app_id.to_owned(),
            at: last.at,
            writer: last.writer,
        }
    }

    /// Gives up after `time`.
    pub async fn write_now(&self, record: &CallRecord, time: Duration) -> Result<(), StoreError> {
        self.store
            .within(time, self.store.record_calls(std::slice::from_ref(record)))
            .await
    }

    pub fn failure(&self) -> Option<NotReady> {
        self.failure
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    pub fn write_later(&self, record: CallRecord) {
        if self.backlog() < MAX_WAITING {
            self.backlog.fetch_add(1, Ordering::Relaxed);
            self.waiting
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push_back(record);
        } else {
            self.dropped.fetch_add(1, Ordering::Relaxed);
        }
    }

    pub fn backlog(&self) -> usize {
        self.backlog.load(Ordering::Relaxed)
    }

    /// What cannot be written waits for the next flush.
    pub async fn flush(&self) -> Result<(), StoreError> {
        let mut batch = self.writing.lock().await;
        let waiting = || self.waiting.lock().unwrap_or_else(PoisonError::into_inner);
        let mut left = batch.len() + waiting().len();
        while left > 0 {
            let more = left.min(BATCH) - batch.len();
            batch.extend(waiting().drain(..more));
            let written = self.store.in_time(self.store.record_calls(&batch)).await;
            *self.failure.lock().unwrap_or_else(PoisonError::into_inner) =
                written.as_ref().err().map(NotReady::of_write);
            written?;
            left -= batch.len();
            self.backlog
                .fetch_sub(std::mem::take(&mut *batch).len(), Ordering::Relaxed);
        }
        if let dropped @ 1.. = self.dropped.swap(0, Ordering::Relaxed) {
            tracing::warn!(
                "{dropped} calls are missing from the log, because the database could not take them"
            );
        }
        Ok(())
    }
}
