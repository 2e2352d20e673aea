//! Gets calls into the log: a change before it is sent, and everything else in batches, off the call path.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicI64, AtomicU64, AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use footbridge_actions::{Credential, without_secrets};
use footbridge_api::Json;
use footbridge_store::{CallKey, CallRecord, Store, StoreError, now, random};

const MAX_ARGUMENT_BYTES: usize = 4_000;
/// What may wait while the database is away.
const MAX_WAITING: usize = 100_000;
const BATCH: usize = 5_000;

pub(crate) struct Journal {
    store: Store,
    writer: i64,
    last_time: AtomicI64,
    waiting: Mutex<VecDeque<CallRecord>>,
    /// Those that wait, and those that are being written.
    backlog: AtomicUsize,
    dropped: AtomicU64,
    /// The batch that is being written, which stays here until it is stored. A flush ends only once all before it is.
    writing: tokio::sync::Mutex<Vec<CallRecord>>,
}

/// A call's arguments as the log may hold them. Those in `masked` keep only their names.
pub(crate) fn loggable(arguments: &str, credential: Option<&Credential>, masked: &[String]) -> String {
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
        text = format!("{}…", text.get(..text.floor_char_boundary(MAX_ARGUMENT_BYTES)).unwrap_or_default());
    }
    text
}

impl Journal {
    pub fn new(store: Store) -> Result<Self, StoreError> {
        let (last_time, waiting, backlog, dropped, writing) = Default::default();
        Ok(Self {
            store,
            writer: u32::from_le_bytes(random()?).into(),
            last_time,
            waiting,
            backlog,
            dropped,
            writing,
        })
    }

    pub fn key(&self, app_id: &str) -> CallKey {
        let now = now();
        let next = |last: i64| now.max(last + 1);
        let (Ok(last) | Err(last)) =
            self.last_time.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |last| Some(next(last)));
        CallKey { app_id: app_id.to_owned(), at: next(last), writer: self.writer }
    }

    pub async fn write_now(&self, record: &CallRecord) -> Result<(), StoreError> {
        self.store.in_time(self.store.record_calls(std::slice::from_ref(record))).await
    }

    pub fn write_later(&self, record: CallRecord) {
        if self.backlog() < MAX_WAITING {
            self.backlog.fetch_add(1, Ordering::Relaxed);
            self.waiting.lock().unwrap_or_else(PoisonError::into_inner).push_back(record);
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
            self.store.in_time(self.store.record_calls(&batch)).await?;
            left -= batch.len();
            self.backlog.fetch_sub(std::mem::take(&mut *batch).len(), Ordering::Relaxed);
        }
        if let dropped @ 1.. = self.dropped.swap(0, Ordering::Relaxed) {
            tracing::warn!(
                "{dropped} calls are missing from the log, because the database could not take them"
            );
        }
        Ok(())
    }
}
