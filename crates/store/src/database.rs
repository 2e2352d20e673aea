//! Opening the database, bringing its format up to date, and changing it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use secrecy::{ExposeSecret, SecretString};
use sqlx::any::AnyPoolOptions;
use sqlx::{Any, AnyPool, ConnectOptions, Connection, Executor, Transaction, query, query_scalar};

use crate::keys::KeySource;
use crate::{Result, StoreError};

/// A database's format is the number of these that it has had.
const MIGRATIONS: &[&str] = &[
    include_str!("../migrations/1_apps.sql"),
    include_str!("../migrations/2_watches.sql"),
    include_str!("../migrations/3_teams.sql"),
    include_str!("../migrations/4_allowance.sql"),
    include_str!("../migrations/5_agents.sql"),
];

pub const SQLITE_FILE: &str = "footbridge.db";
const SQLITE_SETTINGS: &str =
    "PRAGMA busy_timeout = 15000; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON";

/// For PostgreSQL to give a connection, or a sign of life on one.
const CONTACT_TIME: Duration = Duration::from_secs(3);
const QUERY_TIME: Duration = Duration::from_secs(10);

pub struct Location {
    /// For the key and, without `url`, the database.
    pub folder: PathBuf,
    pub url: Option<SecretString>,
    /// In place of the key file.
    pub keys: Option<SecretString>,
}

#[derive(Clone)]
pub struct Store {
    pub(crate) pool: AnyPool,
    pub(crate) keys: Arc<KeySource>,
    /// Outside the pool, so that no crowd of requests can keep a server from hearing of a change.
    polling: Arc<tokio::sync::Mutex<Option<sqlx::AnyConnection>>>,
    is_sqlite: bool,
}

pub(crate) fn make_private_folder(folder: &Path) -> Result<()> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder).map_err(|cause| StoreError::file(folder, cause))
}

/// SQLite would make the file readable by everyone.
fn sqlite_url(folder: &Path) -> Result<String> {
    make_private_folder(folder)?;
    let (path, mut options) = (folder.join(SQLITE_FILE), std::fs::File::options());
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    if let Err(cause) = options.write(true).create_new(true).open(&path)
        && !path.exists()
    {
        return Err(StoreError::file(&path, cause));
    }
    Ok(format!("sqlite://{}", percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC)))
}

impl Store {
    pub async fn open(Location { folder, url, keys }: Location) -> Result<Self> {
        sqlx::any::install_default_drivers();
        let url = url.map_or_else(|| sqlite_url(&folder), |url| Ok(url.expose_secret().to_owned()))?;
        let is_sqlite = url.starts_with("sqlite:");
        if !is_sqlite && !url.starts_with("postgres://") && !url.starts_with("postgresql://") {
            return Err(StoreError::Invalid("the database's URL must start with postgres://".into()));
        }
        // A pool would try a refused connection again and again, and then name no cause.
        let mut first = sqlx::AnyConnection::connect(&url).await?;
        migrate(&mut first, is_sqlite).await?;
        let options = AnyPoolOptions::new().max_connections(8).acquire_timeout(if is_sqlite {
            Duration::from_secs(30)
        } else {
            CONTACT_TIME
        });
        let options = options.after_connect(move |connection, _| {
            Box::pin(async move {
                if is_sqlite { connection.execute(SQLITE_SETTINGS).await.map(drop) } else { Ok(()) }
            })
        });
        // The pool would wait for ever on a connection that fell silent in the middle of a query.
        let options = options.after_release(move |connection, _| {
            Box::pin(async move {
                if !is_sqlite {
                    tokio::time::timeout(CONTACT_TIME, connection.ping())
                        .await
                        .map_err(std::io::Error::from)??;
                }
                Ok(true)
            })
        });
        let pool = options.connect(&url).await?;
        first.close().await?;
        Ok(Self {
            pool,
            keys: Arc::new(keys.map_or(KeySource::File(folder.join("key")), KeySource::Given)),
            polling: Arc::default(),
            is_sqlite,
        })
    }

    /// Lets SQLite fold its journal into the database file.
    pub async fn close(&self) {
        let closing = async {
            if let Some(connection) = self.polling.lock().await.take() {
                drop(connection.close().await);
            }
            self.pool.close().await;
            Ok::<_, StoreError>(())
        };
        drop(self.in_time(closing).await);
    }

    /// Gives up on a database that is reached over a network and stays silent.
    pub async fn in_time<T, E: From<StoreError>>(
        &self,
        work: impl Future<Output = std::result::Result<T, E>>,
    ) -> std::result::Result<T, E> {
        let time = if self.is_sqlite { Duration::MAX } else { QUERY_TIME };
        tokio::time::timeout(time, Box::pin(work)).await.map_err(|_| StoreError::silent())?
    }

    /// A transaction in the same order as all changes, for one that no running server needs to hear of.
    pub(crate) async fn quiet_change(&self) -> Result<Transaction<'static, Any>> {
        let mut change = self.pool.begin().await?;
        query("UPDATE state SET generation = generation").execute(&mut *change).await?;
        Ok(change)
    }

    pub(crate) async fn change(&self) -> Result<Transaction<'static, Any>> {
        let mut change = self.pool.begin().await?;
        query("UPDATE state SET generation = generation + 1").execute(&mut *change).await?;
        Ok(change)
    }

    /// Rises with every change.
    pub async fn generation(&self) -> Result<i64> {
        let mut kept = self.polling.lock().await;
        let asking = async {
            let mut connection = match kept.take() {
                Some(connection) => connection,
                None => self.pool.connect_options().connect().await?,
            };
            let generation = query_scalar("SELECT generation FROM state").fetch_one(&mut connection).await?;
            *kept = Some(connection);
            Ok(generation)
        };
        tokio::time::timeout(CONTACT_TIME, asking).await.map_err(|_| StoreError::silent())?
    }

    pub async fn setting(&self, name: &str) -> Result<Option<String>> {
        Ok(query_scalar("SELECT value FROM settings WHERE name = $1")
            .bind(name)
            .fetch_optional(&self.pool)
            .await?)
    }

    pub async fn set_setting(&self, name: &str, value: &str) -> Result<()> {
        let upsert =
            query("INSERT INTO settings VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2");
        upsert.bind(name).bind(value).execute(&self.pool).await?;
        Ok(())
    }

    /// Random text that is the same for every process on this database.
    pub async fn shared_random(&self, name: &str) -> Result<String> {
        if let Some(known) = self.setting(name).await? {
            return Ok(known);
        }
        let insert = query("INSERT INTO settings VALUES ($1, $2) ON CONFLICT (name) DO NOTHING");
        insert.bind(name).bind(crate::hex(&crate::random::<32>()?)).execute(&self.pool).await?;
        self.setting(name).await?.ok_or_else(|| StoreError::Damaged(format!("{name} is gone")))
    }

    /// The copy appears whole or not at all.
    pub async fn backup(&self, path: &Path) -> Result<()> {
        if !self.is_sqlite {
            return Err(StoreError::Invalid(
                "backup copies an SQLite store. For PostgreSQL, use pg_dump".into(),
            ));
        } else if path.exists() {
            return Err(StoreError::Exists(path.display().to_string()));
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        make_private_folder(folder)?;
        let partial =
            tempfile::NamedTempFile::new_in(folder).map_err(|cause| StoreError::file(path, cause))?;
        query("VACUUM INTO $1")
            .bind(partial.path().to_string_lossy().into_owned())
            .execute(&self.pool)
            .await?;
        partial.as_file().sync_all().map_err(|cause| StoreError::file(path, cause))?;
        partial.persist_noclobber(path).map(drop).map_err(|cause| StoreError::file(path, cause.error))
    }
}

async fn format_of(connection: &mut sqlx::AnyConnection) -> Result<Option<usize>> {
    let Ok(found) = query_scalar::<_, i64>("SELECT format FROM state").fetch_one(connection).await else {
        return Ok(None);
    };
    let known = usize::try_from(found).ok().filter(|found| *found <= MIGRATIONS.len());
    known.map(Some).ok_or(StoreError::Newer { found, known: MIGRATIONS.len() })
}

/// Under one lock and in one transaction, so that several processes may start at once, and be killed.
async fn migrate(connection: &mut sqlx::AnyConnection, is_sqlite: bool) -> Result<()> {
    if is_sqlite {
        connection.execute(SQLITE_SETTINGS).await?;
    }
    let is_current = format_of(connection).await? == Some(MIGRATIONS.len());
    // SQLite gives up at once, without waiting, where two processes make this switch together.
    for attempts_left in (0..100).rev().filter(|_| is_sqlite) {
        match connection.execute("PRAGMA journal_mode = WAL").await {
            Err(error) if attempts_left > 0 && error.to_string().contains("locked") => {
                tokio::time::sleep(Duration::from_millis(50)).await
            }
            outcome => {
                outcome?;
                break;
            }
        }
    }
    if is_current {
        return Ok(());
    }
    connection
        .execute(if is_sqlite {
            "BEGIN IMMEDIATE"
        } else {
            "BEGIN; SELECT 1 FROM pg_advisory_xact_lock(4677233)"
        })
        .await?;
    connection
        .execute(
            "CREATE TABLE IF NOT EXISTS state (format BIGINT NOT NULL, generation BIGINT NOT NULL);
         CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
         INSERT INTO state SELECT 0, 0 WHERE NOT EXISTS (SELECT 1 FROM state)",
        )
        .await?;
    let done =
        format_of(connection).await?.ok_or_else(|| StoreError::Damaged("its format is not known".into()))?;
    for migration in MIGRATIONS.iter().copied().skip(done) {
        connection.execute(migration).await?;
        connection.execute("UPDATE state SET format = format + 1").await?;
    }
    connection.execute("COMMIT").await?;
    Ok(())
}
