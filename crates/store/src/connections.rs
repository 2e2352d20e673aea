//! The connections to the database.
//!
//! Reads and writes have pools of their own, so that no read queues behind writes that wait for a
//! lock. Every write is a transaction, so that one whose caller stops waiting does not land later.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering};
use std::sync::{Arc, PoisonError, RwLock};
use std::time::{Duration, Instant};

use secrecy::{ExposeSecret, SecretString};
use sqlx::any::AnyPoolOptions;
use sqlx::{Any, AnyConnection, AnyPool, Connection, Executor, Transaction, query_scalar};
use tokio::sync::Mutex;
use tokio::time::{sleep, timeout};

use crate::files::{Files, Stamps};
use crate::{Fault, Result, StoreError, upgrade};

const SQLITE_SETTINGS: &str =
    "PRAGMA busy_timeout = 15000; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON";
/// SQLite's own wait for a lock cannot be interrupted, so it is short, and `write` repeats it.
const SQLITE_WRITER_SETTINGS: &str = "PRAGMA busy_timeout = 100";
/// Without this, each write that was given up on would keep a process on the server until the lock ends.
const POSTGRES_WRITER_SETTINGS: &str = "SET lock_timeout = '15s'";

const SQLITE_READERS: u32 = 8;
/// SQLite takes one write at a time, and a queue for one connection is quicker and fairer than its polling.
const SQLITE_WRITERS: u32 = 1;
/// In each of the two pools.
const POSTGRES_CONNECTIONS: u32 = 4;

/// For which a write waits for SQLite's lock, unless its caller gives up sooner.
const LOCK_TIME: Duration = Duration::from_secs(15);
/// Between two tries for the lock, since SQLite sometimes refuses without waiting.
const LOCK_PAUSE: Duration = Duration::from_millis(5);
/// For a free connection to SQLite.
const QUEUE_TIME: Duration = Duration::from_secs(30);
/// For PostgreSQL to give a connection, or a sign of life on one.
const CONTACT_TIME: Duration = Duration::from_secs(3);
/// Files that replace the database are opened once they have not changed for this long.
const SETTLING_TIME: Duration = Duration::from_secs(2);
/// More changes than any store sees, so that no generation of a restored file equals an earlier one.
const GENERATIONS_PER_OPENING: i64 = 1 << 40;

pub(crate) struct Address {
    pub url: SecretString,
    pub is_sqlite: bool,
    /// Of an SQLite database in the data folder.
    pub path: Option<PathBuf>,
}

pub(crate) struct Connections {
    pub address: Address,
    /// Tells this store, and copies of it, from any other.
    store_id: Option<String>,
    opened: RwLock<Arc<Opened>>,
    reopenings: AtomicI64,
    is_locked: AtomicBool,
    /// The files that have replaced the database, and since when they have been as they are.
    replacement: Mutex<Option<(Stamps, Instant)>>,
}

/// The connections of one opening of the database.
struct Opened {
    readers: AnyPool,
    writers: AnyPool,
    /// Outside the pools, so that no crowd of requests can keep a server from hearing of a change.
    polling: Mutex<Option<AnyConnection>>,
    files: Option<Files>,
    /// SQLite removes its journals with the last connection, which would look like their deletion.
    anchor: Mutex<Option<AnyConnection>>,
}

impl Address {
    pub async fn connect(&self) -> Result<AnyConnection> {
        let mut connection = AnyConnection::connect(self.url.expose_secret()).await?;
        if self.is_sqlite {
            connection.execute(SQLITE_SETTINGS).await?;
        }
        Ok(connection)
    }

    fn sqlite_pool(&self, size: u32, more_settings: Option<&'static str>) -> Result<AnyPool> {
        let options = AnyPoolOptions::new()
            .max_connections(size)
            .acquire_timeout(QUEUE_TIME);
        let options = options.after_connect(move |connection, _| {
            Box::pin(async move {
                connection.execute(SQLITE_SETTINGS).await?;
                if let Some(settings) = more_settings {
                    connection.execute(settings).await?;
                }
                Ok(())
            })
        });
        Ok(options.connect_lazy(self.url.expose_secret())?)
    }

    fn postgres_pool(&self, is_for_writes: bool) -> Result<AnyPool> {
        let options = AnyPoolOptions::new()
            .max_connections(POSTGRES_CONNECTIONS)
            .acquire_timeout(CONTACT_TIME)
            .after_connect(move |connection, _| {
                Box::pin(async move {
                    if is_for_writes {
                        connection.execute(POSTGRES_WRITER_SETTINGS).await?;
                    }
                    Ok(())
                })
            })
            .after_release(move |connection, _| {
                Box::pin(is_worth_keeping(connection, is_for_writes))
            });
        Ok(options.connect_lazy(self.url.expose_secret())?)
    }
}

/// A pool would wait for ever on a connection that fell silent in the middle of a query. And one
/// that began read-only stays so after the database takes writes again, or a new primary does.
async fn is_worth_keeping(
    connection: &mut AnyConnection,
    is_for_writes: bool,
) -> sqlx::Result<bool> {
    let asking =
        query_scalar("SELECT current_setting('transaction_read_only')").fetch_one(connection);
    let read_only: String = timeout(CONTACT_TIME, asking)
        .await
        .map_err(std::io::Error::from)??;
    Ok(!is_for_writes || read_only == "off")
}

impl Opened {
    /// `first` has read from the database.
    fn new(address: &Address, first: AnyConnection) -> Result<Self> {
        if !address.is_sqlite {
            return Ok(Self {
                readers: address.postgres_pool(false)?,
                writers: address.postgres_pool(true)?,
                polling: Mutex::new(Some(first)),
                files: None,
                anchor: Mutex::default(),
            });
        }
        Ok(Self {
            readers: address.sqlite_pool(SQLITE_READERS, None)?,
            writers: address.sqlite_pool(SQLITE_WRITERS, Some(SQLITE_WRITER_SETTINGS))?,
            polling: Mutex::default(),
            files: address.path.as_deref().map(Files::at).transpose()?,
            anchor: Mutex::new(Some(first)),
        })
    }

    fn fault(&self) -> Option<Fault> {
        let files = self.files.as_ref()?;
        // Once they are closed, new journals may get the identities of the deleted ones.
        files
            .fault()
            .or_else(|| self.readers.is_closed().then_some(Fault::JournalDeleted))
    }

    async fn close(&self) {
        self.readers.close().await;
        self.writers.close().await;
        for kept in [&self.polling, &self.anchor] {
            if let Some(connection) = kept.lock().await.take() {
                drop(connection.close().await);
            }
        }
    }
}

impl Connections {
    pub async fn new(address: Address, mut first: AnyConnection) -> Result<Self> {
        let store_id = upgrade::store_id(&mut first).await?;
        let opened = Opened::new(&address, first)?;
        Ok(Self {
            address,
            store_id,
            opened: RwLock::new(Arc::new(opened)),
            reopenings: AtomicI64::default(),
            is_locked: AtomicBool::default(),
            replacement: Mutex::default(),
        })
    }

    fn opened(&self) -> Arc<Opened> {
        self.opened
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    /// Fails where the files that are open are not the database's any more.
    fn usable(&self) -> Result<Arc<Opened>> {
        let opened = self.opened();
        match opened.fault() {
            Some(fault) => Err(fault.into()),
            None => Ok(opened),
        }
    }

    pub fn readers(&self) -> Result<AnyPool> {
        Ok(self.usable()?.readers.clone())
    }

    /// On SQLite, the transaction holds the lock from its start.
    pub async fn write(&self) -> Result<Transaction<'static, Any>> {
        if !self.address.is_sqlite {
            return Ok(self.usable()?.writers.begin().await?);
        }
        let locking = async {
            loop {
                let begun = self.usable()?.writers.begin_with("BEGIN IMMEDIATE").await;
                let begun = begun.map_err(StoreError::from);
                let is_locked = matches!(begun, Err(StoreError::Database(Fault::Locked)));
                self.is_locked.store(is_locked, Ordering::Relaxed);
                if !is_locked {
                    return begun;
                }
                sleep(LOCK_PAUSE).await;
            }
        };
        timeout(LOCK_TIME, locking)
            .await
            .map_err(|_| self.why_late())?
    }

    /// Whether the last try for SQLite's lock found another process holding it.
    pub fn is_locked(&self) -> bool {
        self.is_locked.load(Ordering::Relaxed)
    }

    /// The error for work that was given up on.
    pub fn why_late(&self) -> StoreError {
        if self.is_locked() {
            Fault::Locked.into()
        } else {
            Fault::Silent.into()
        }
    }

    pub fn check_room(&self) -> Result<()> {
        self.usable()?
            .files
            .as_ref()
            .map_or(Ok(()), Files::check_room)
    }

    /// Differs after every change. Asking also takes up files that were restored.
    pub async fn generation(&self) -> Result<i64> {
        if self.opened().fault().is_some() {
            Box::pin(self.recover()).await?;
        }
        let opened = self.usable()?;
        let mut kept = opened.polling.lock().await;
        let asking = async {
            let mut connection = match kept.take() {
                Some(connection) => connection,
                None => self.address.connect().await?,
            };
            let select = query_scalar::<_, i64>("SELECT generation FROM state");
            let generation = select.fetch_one(&mut connection).await?;
            *kept = Some(connection);
            Ok(generation + self.reopenings.load(Ordering::Relaxed) * GENERATIONS_PER_OPENING)
        };
        timeout(CONTACT_TIME, asking)
            .await
            .map_err(|_| Fault::Silent)?
    }

    /// Opens the database anew, if the files in its place are safe to go on with.
    async fn recover(&self) -> Result<()> {
        let mut replacement = self.replacement.lock().await;
        let old = self.opened();
        let Some((files, fault)) = old.files.as_ref().zip(old.fault()) else {
            return Ok(());
        };
        match fault {
            Fault::JournalDeleted => {
                // The journal is still open here, so what it holds can be saved.
                if let Some(anchor) = old.anchor.lock().await.as_mut() {
                    anchor.execute("PRAGMA wal_checkpoint(TRUNCATE)").await?;
                }
                old.close().await;
                self.reopen().await
            }
            Fault::Replaced
                if !files.has_journal_in_place() && has_settled(&mut replacement, files) =>
            {
                self.reopen().await.map_err(|_| Fault::Replaced)?;
                old.close().await;
                Ok(())
            }
            fault => Err(fault.into()),
        }
    }

    /// Any command makes an empty store where it finds none, and serving that would hide the loss.
    /// So only a copy of this store will do.
    async fn reopen(&self) -> Result<()> {
        let mut first = self.address.connect().await?;
        let is_ours = upgrade::is_current(&mut first).await?
            && upgrade::store_id(&mut first).await? == self.store_id;
        if !is_ours {
            first.close().await?;
            return Err(Fault::Replaced.into());
        }
        upgrade::use_write_ahead_log(&mut first).await?;
        // A backup has no journals until it is read in that mode.
        upgrade::store_id(&mut first).await?;
        let opened = Arc::new(Opened::new(&self.address, first)?);
        self.reopenings.fetch_add(1, Ordering::Relaxed);
        *self.opened.write().unwrap_or_else(PoisonError::into_inner) = opened;
        Ok(())
    }

    pub async fn close(&self) {
        self.opened().close().await;
    }
}

/// Whether `files` have stayed as `seen` for long enough. After a yes, the wait starts again.
fn has_settled(seen: &mut Option<(Stamps, Instant)>, files: &Files) -> bool {
    let stamps = files.stamps();
    match seen.take() {
        Some((earlier, since)) if earlier == stamps && since.elapsed() >= SETTLING_TIME => {
            return true;
        }
        Some((earlier, since)) if earlier == stamps => *seen = Some((stamps, since)),
        _ => *seen = Some((stamps, Instant::now())),
    }
    false
}
