//! Rows of the log that cannot be read.

use sqlx::{AssertSqlSafe, Executor};

use super::*;
use crate::support::Visitor;

const ON_BOTH_DATABASES: [&str; 5] = [
    "details = 'not JSON'",
    "details = substr(details, 1, 30)",
    r#"details = '{"who":7,"action":[]}'"#,
    "outcome = 'o?'",
    "at = 9000000000000000000",
];
/// SQLite lets any column hold any type.
const ON_SQLITE: [&str; 5] = [
    "details = CAST(x'7bff' AS TEXT)",
    "details = x'00ff'",
    "outcome = x'ff'",
    "at = 'yesterday'",
    "at = 1e300, writer = 'no one'",
];

#[tokio::test]
async fn a_damaged_row_is_shown_as_such_among_the_others() {
    let store = Store::with(&notes(), &Api::answering(json!({})).await).await;
    let (server, _) = store.serve().await;
    let admin = Visitor::admin(&store, &server).await;
    let mut database = store.database().await;
    store.ok("call notes list_notes").await;
    let whole: i64 = sqlx::query_scalar("SELECT at FROM calls")
        .fetch_one(&mut database)
        .await
        .unwrap();

    let on_sqlite = ON_SQLITE.iter().filter(|_| store.is_sqlite());
    for damage in ON_BOTH_DATABASES.iter().chain(on_sqlite) {
        let statements = format!(
            "DELETE FROM calls WHERE at <> {whole};
             INSERT INTO calls SELECT app_id, at + 1, writer, outcome, details FROM calls;
             UPDATE calls SET {damage} WHERE at <> {whole}"
        );
        database.execute(AssertSqlSafe(statements)).await.unwrap();

        for line in ["log notes", "log notes --action list_notes"] {
            let log = store.json(line).await;
            let outcomes: Vec<_> = log["calls"]
                .as_array()
                .unwrap()
                .iter()
                .map(|call| &call["outcome"])
                .collect();
            // A row that still has the shape of a call, and names another action, is filtered out.
            let is_ruled_out = line.contains("--action") && damage.contains("[]");
            let expected: &[&str] = if is_ruled_out {
                &["ok"]
            } else {
                &["damaged", "ok"]
            };
            assert_eq!(outcomes, expected, "{line} after {damage}");
        }
        assert_has(&store.ok("log notes").await, "damaged");
        let page = admin.get("/apps/notes/activity").await;
        assert_eq!(page.status, 200, "{damage}");
        assert_has(&page.text, ">damaged<");
        assert_has(&page.text, "list_notes");
    }
}
