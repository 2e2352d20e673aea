//! The table of named values that the store keeps about itself.

use sqlx::{AnyConnection, query, query_scalar};

use crate::Result;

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

pub(crate) async fn remove_setting(connection: &mut AnyConnection, name: &str) -> Result<()> {
    let delete = query("DELETE FROM settings WHERE name = $1");
    delete.bind(name).execute(connection).await?;
    Ok(())
}
