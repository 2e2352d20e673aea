//! A line of the audit log stands or falls with its change.

use footbridge_domain::Actor;
use sqlx::Executor;

use crate::support::{Folder, audit_lines};

const CHANGE: &str = "INSERT INTO settings VALUES ('colour', 'red')";

#[tokio::test]
async fn a_change_that_fails_leaves_no_line() {
    let folder = Folder::new();
    let store = folder.open().await;

    let mut change = store
        .audited_change(&Actor::Operator.audit("first"))
        .await
        .unwrap();
    change.execute(CHANGE).await.unwrap();
    change.commit().await.unwrap();
    let generation = store.generation().await.unwrap();

    let mut change = store
        .audited_change(&Actor::Operator.audit("second"))
        .await
        .unwrap();
    change.execute(CHANGE).await.unwrap_err();
    drop(change);
    // The next write takes the same connection, so it would commit whatever was left open there.
    store.probe_write().await.unwrap();

    assert_eq!(audit_lines(&store).await, ["first"]);
    assert_eq!(store.generation().await.unwrap(), generation);
}
