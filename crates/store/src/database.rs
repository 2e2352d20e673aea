//! Opening the database, and changing it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use secrecy::{ExposeSecret, SecretString};
use sqlx::any::AnyArguments;
use sqlx::{Any, AnyConnection, AnyPool, Transaction, query, query_scalar};

use crate::connections::{Address, Connections};
use crate::keys::KeySource;
use crate::{Result, StoreError, upgrade};

pub const SQLITE_FILE: &str = "footbridge.db";

/// For PostgreSQL to answer a query.
const QUERY_TIME: Duration = Duration::from_secs(10);

pub(crate) type Query<'q> = sqlx::query::Query<'q, Any, AnyArguments>;

pub struct Location {
    /// For the key and, without `url`, the database.
    pub folder: PathBuf,
    pub url: Option<SecretString>,
    /// In place of the key file.
    pub keys: Option<SecretString>,
}

#[derive(Clone)]
pub struct Store {
    pub(crate) connections: Arc<Connections>,
    pub(crate) keys: Arc<KeySource>,
}

pub(crate) fn make_private_folder(folder: &Path) -> Result<()> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder
        .recursive(true)
        .create(folder)
        .map_err(|cause| StoreError::file(folder, cause))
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
    Ok(format!(
        "sqlite://{}",
        percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC)
    ))
}

fn address(folder: &Path, url: Option<SecretString>) -> Result<Address> {
    let Some(url) = url else {
        let url = sqlite_url(folder)?.into();
        return Ok(Address {
            url,
            is_sqlite: true,
            path: Some(folder.join(SQLITE_FILE)),
        });
    };
    let has_scheme = |scheme| url.expose_secret().starts_with(scheme);
    let is_sqlite = has_scheme("sqlite:");
    if !is_sqlite && !has_scheme("postgres://") && !has_scheme("postgresql://") {
        return Err(StoreError::Invalid(
            "the database's URL must start with postgres://".into(),
        ));
    }
    Ok(Address {
        url,
        is_sqlite,
        path: None,
    })
}

pub(crate) async fn read_setting(
    connection: &mut AnyConnection,
    name: &str,
) -> Result<Option<String>> {
    let select = query_scalar("SELECT value FROM settings WHERE name = $1");
    Ok(select.bind(name).fetch_optional(connection).await?)
}

pub(crate) async fn write_setting(
    connection: &mut AnyConnection,
    name: &str,
    value: &str,
) -> Result<()> {
    let upsert =
        query("INSERT INTO settings VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2");
    upsert.bind(name).bind(value).execute(connection).await?;
    Ok(())
}

impl Store {
    /// Refuses a key that is not the store's. With no key at all, whatever is not sealed can be used.
    pub async fn open(location: Location) -> Result<Self> {
        let store = Self::connect(location, true).await?;
        let settled = if store.keys.read()?.is_empty() {
            store.finish_upgrade().await
        } else {
            store.claim_key().await
        };
        if settled.is_err() {
            store.close().await;
        }
        settled.map(|()| store)
    }

    /// For `reset_key`, which is the way on from a key that is lost.
    pub async fn open_with_any_key(location: Location) -> Result<Self> {
        Self::connect(location, false).await
    }

    async fn connect(Location { folder, url, keys }: Location, checks_key: bool) -> Result<Self> {
        sqlx::any::install_default_drivers();
        let keys = keys.map_or(KeySource::File(folder.join("key")), KeySource::Given);
        let address = address(&folder, url)?;
        // A pool would try a refused connection again and again, and then name no cause.
        let mut first = address.connect().await?;
        upgrade::migrate(&mut first, address.is_sqlite, checks_key.then_some(&keys)).await?;
        let connections = Connections::new(address, first).await?;
        Ok(Self {
            connections: Arc::new(connections),
            keys: Arc::new(keys),
        })
    }

    /// Lets SQLite fold its journal into the database file.
    pub async fn close(&self) {
        let closing = async {
            self.connections.close().await;
            Ok::<_, StoreError>(())
        };
        drop(self.in_time(closing).await);
    }

    pub(crate) fn is_sqlite(&self) -> bool {
        self.connections.address.is_sqlite
    }

    /// SQL for a text column as bytes. SQLite lets a column hold anything, and one value that is not
    /// UTF-8 would fail a whole query.
    pub(crate) fn bytes_of(&self, column: &str) -> String {
        if self.is_sqlite() {
            format!("CAST({column} AS BLOB)")
        } else {
            format!("convert_to({column}, 'UTF8')")
        }
    }

    /// Gives up on a database that is reached over a network and stays silent.
    pub async fn in_time<T, E: From<StoreError>>(
        &self,
        work: impl Future<Output = std::result::Result<T, E>>,
    ) -> std::result::Result<T, E> {
        self.within(Duration::MAX, work).await
    }

    /// Gives up after `time`, or sooner where `in_time` would.
    pub async fn within<T, E: From<StoreError>>(
        &self,
        time: Duration,
        work: impl Future<Output = std::result::Result<T, E>>,
    ) -> std::result::Result<T, E> {
        let time = if self.is_sqlite() {
            time
        } else {
            time.min(QUERY_TIME)
        };
        tokio::time::timeout(time, Box::pin(work))
            .await
            .map_err(|_| self.connections.why_late())?
    }

    pub(crate) fn readers(&self) -> Result<AnyPool> {
        self.connections.readers()
    }

    /// A transaction that needs no place in the order of changes. While it is open, the task must not
    /// begin another, since SQLite has one connection for them all.
    pub(crate) async fn write(&self) -> Result<Transaction<'static, Any>> {
        self.connections.write().await
    }

    /// Runs one statement that writes, and gives the number of rows that it affected.
    pub(crate) async fn execute(&self, statement: Query<'_>) -> Result<u64> {
        let mut write = self.write().await?;
        let done = statement.execute(&mut *write).await?;
        write.commit().await?;
        Ok(done.rows_affected())
    }

    /// A transaction in the same order as all changes, for one that no running server needs to hear of.
    pub(crate) async fn quiet_change(&self) -> Result<Transaction<'static, Any>> {
        let mut change = self.write().await?;
        query("UPDATE state SET generation = generation")
            .execute(&mut *change)
            .await?;
        Ok(change)
    }

    pub(crate) async fn change(&self) -> Result<Transaction<'static, Any>> {
        let mut change = self.write().await?;
        query("UPDATE state SET generation = generation + 1")
            .execute(&mut *change)
            .await?;
        Ok(change)
    }

    /// Rises with every change.
    pub async fn generation(&self) -> Result<i64> {
        self.connections.generation().await
    }

    pub async fn setting(&self, name: &str) -> Result<Option<String>> {
        let mut connection = self.readers()?.acquire().await?;
        read_setting(&mut connection, name).await
    }

    pub async fn set_setting(&self, name: &str, value: &str) -> Result<()> {
        let mut write = self.write().await?;
        write_setting(&mut write, name, value).await?;
        Ok(write.commit().await?)
    }

    /// Random text that is the same for every process on this database.
    pub async fn shared_random(&self, name: &str) -> Result<String> {
        if let Some(known) = self.setting(name).await? {
            return Ok(known);
        }
        let insert = query("INSERT INTO settings VALUES ($1, $2) ON CONFLICT (name) DO NOTHING");
        self.execute(insert.bind(name).bind(crate::hex(&crate::random::<32>()?)))
            .await?;
        self.setting(name)
            .await?
            .ok_or_else(|| StoreError::Damaged(format!("{name} is gone")))
    }

    /// The copy appears whole or not at all.
    pub async fn backup(&self, path: &Path) -> Result<()> {
        if !self.is_sqlite() {
            return Err(StoreError::Invalid(
                "backup copies an SQLite store. For PostgreSQL, use pg_dump".into(),
            ));
        } else if path.exists() {
            return Err(StoreError::Exists(path.display().to_string()));
        }
        let folder = path
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        make_private_folder(folder)?;
        let partial = tempfile::NamedTempFile::new_in(folder)
            .map_err(|cause| StoreError::file(path, cause))?;
        query("VACUUM INTO $1")
            .bind(partial.path().to_string_lossy().into_owned())
            .execute(&self.readers()?)
            .await?;
        partial
            .as_file()
            .sync_all()
            .map_err(|cause| StoreError::file(path, cause))?;
        partial
            .persist_noclobber(path)
            .map(drop)
            .map_err(|cause| StoreError::file(path, cause.error))
    }
}
