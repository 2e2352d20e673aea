//! Brings a database's format up to date.

use std::time::Duration;

use sqlx::{AnyConnection, Connection, Executor, Row, query, query_scalar};

use crate::database::{read_setting, write_setting};
use crate::keys::KeySource;
use crate::{Fault, Result, Store, StoreError, clock, new_id, sealing};

/// A database's format is the number of these that it has had.
const MIGRATIONS: &[&str] = &[
    include_str!("../migrations/1_apps.sql"),
    include_str!("../migrations/2_watches.sql"),
    include_str!("../migrations/3_teams.sql"),
    include_str!("../migrations/4_allowance.sql"),
    include_str!("../migrations/5_agents.sql"),
    include_str!("../migrations/6_sealed_rows.sql"),
    concat!(
        include_str!("../migrations/7_tables/tickets.sql"),
        include_str!("../migrations/7_tables/rollbacks.sql"),
        include_str!("../migrations/7_tables/evals.sql"),
        include_str!("../migrations/7_tables/standing_approvals.sql"),
    ),
];
/// The first format with sealed conversations and approvals, a store id and a record of the clock.
const SEALED_FORMAT: usize = 6;

const FIRST_TABLES: &str = "
    CREATE TABLE IF NOT EXISTS state (format BIGINT NOT NULL, generation BIGINT NOT NULL);
    CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    INSERT INTO state SELECT 0, 0 WHERE NOT EXISTS (SELECT 1 FROM state)";
/// The number means nothing; it is only the same for every process.
const POSTGRES_LOCK: &str = "BEGIN; SELECT 1 FROM pg_advisory_xact_lock(4677233)";

const STORE_ID_SETTING: &str = "store_id";
/// Present until the rows that an earlier format kept in the clear are sealed, and their traces erased.
const CLEAR_TEXT_SETTING: &str = "may_hold_clear_text";

/// SQLite gives up at once, without waiting, where two processes switch the journal mode together.
const SWITCH_ATTEMPTS: usize = 100;
const SWITCH_PAUSE: Duration = Duration::from_millis(50);

/// `None` for a database that has no tables yet.
async fn format_of(connection: &mut AnyConnection) -> Result<Option<usize>> {
    let Ok(found) = query_scalar::<_, i64>("SELECT format FROM state")
        .fetch_one(connection)
        .await
    else {
        return Ok(None);
    };
    let known = usize::try_from(found)
        .ok()
        .filter(|found| *found <= MIGRATIONS.len());
    known.map(Some).ok_or(StoreError::Newer {
        found,
        known: MIGRATIONS.len(),
    })
}

pub(crate) async fn is_current(connection: &mut AnyConnection) -> Result<bool> {
    Ok(format_of(connection).await? == Some(MIGRATIONS.len()))
}

pub(crate) async fn store_id(connection: &mut AnyConnection) -> Result<Option<String>> {
    read_setting(connection, STORE_ID_SETTING).await
}

pub(crate) async fn use_write_ahead_log(connection: &mut AnyConnection) -> Result<()> {
    for _ in 0..SWITCH_ATTEMPTS {
        match connection
            .execute("PRAGMA journal_mode = WAL")
            .await
            .map_err(StoreError::from)
        {
            Err(StoreError::Database(Fault::Locked)) => tokio::time::sleep(SWITCH_PAUSE).await,
            outcome => return outcome.map(drop),
        }
    }
    Err(Fault::Locked.into())
}

/// Under one lock and in one transaction, so that several processes may start at once, and be killed.
/// Where `keys` are given and are another store's, the database is left as it was.
pub(crate) async fn migrate(
    connection: &mut AnyConnection,
    is_sqlite: bool,
    keys: Option<&KeySource>,
) -> Result<()> {
    let was_current = is_current(connection).await?;
    if is_sqlite {
        use_write_ahead_log(connection).await?;
    }
    if was_current {
        return Ok(());
    }
    connection
        .execute(if is_sqlite {
            "BEGIN IMMEDIATE"
        } else {
            POSTGRES_LOCK
        })
        .await?;
    connection.execute(FIRST_TABLES).await?;
    let unknown = || StoreError::Damaged("its format is not known".into());
    let format = format_of(connection).await?.ok_or_else(unknown)?;
    for migration in MIGRATIONS.iter().copied().skip(format) {
        connection.execute(migration).await?;
        connection
            .execute("UPDATE state SET format = format + 1")
            .await?;
    }
    if format < SEALED_FORMAT {
        write_setting(connection, STORE_ID_SETTING, &new_id()?).await?;
        clock::start_record(connection).await?;
    }
    if (1..SEALED_FORMAT).contains(&format) {
        write_setting(connection, CLEAR_TEXT_SETTING, "yes").await?;
    }
    if let Some(source) = keys
        && !source.read()?.is_empty()
    {
        sealing::right_keys(source, connection).await?;
    }
    connection.execute("COMMIT").await?;
    Ok(())
}

impl Store {
    /// Seals what an earlier format kept in the clear. Whatever is left undone, for want of the key
    /// or because the process is killed, is done when the store is next opened.
    pub(crate) async fn finish_upgrade(&self) -> Result<()> {
        if self.setting(CLEAR_TEXT_SETTING).await?.is_none() {
            return Ok(());
        }
        if self.has_clear_rows().await? {
            // A key that is made here for PostgreSQL would lock out the nodes on other machines.
            let may_make_key = self.is_sqlite() && !self.has_key().await?;
            if self.keys.read()?.is_empty() && !may_make_key {
                return Ok(());
            }
            self.seal_clear_rows().await?;
        }
        match self.erase_old_rows().await {
            Ok(()) => {
                let done = query("DELETE FROM settings WHERE name = $1").bind(CLEAR_TEXT_SETTING);
                self.execute(done).await?;
            }
            Err(error) => tracing::warn!(
                "unsealed copies of conversations and approvals may be left in the database's \
                 free space until the next start, because {error}"
            ),
        }
        Ok(())
    }

    /// Both databases keep a row's earlier versions in their files until those are rewritten.
    async fn erase_old_rows(&self) -> Result<()> {
        let mut connection = self.connections.address.connect().await?;
        if self.is_sqlite() {
            connection.execute("VACUUM").await?;
            let emptied = connection
                .fetch_one("PRAGMA wal_checkpoint(TRUNCATE)")
                .await?;
            let was_held_up = emptied.try_get::<i64, _>(0)? != 0;
            if was_held_up {
                return Err(Fault::Locked.into());
            }
        } else {
            connection.execute("SET lock_timeout = '15s'").await?;
            // The planner's statistics hold samples of the values, too.
            connection
                .execute("VACUUM (FULL, ANALYZE) conversations, tickets")
                .await?;
        }
        Ok(connection.close().await?)
    }
}
