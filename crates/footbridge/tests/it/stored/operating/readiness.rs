//! `/readyz` says why a node cannot work, and says so only for as long as that lasts.

use std::fs;

use sqlx::{AssertSqlSafe, Executor};

use super::*;
use crate::support::Server;

const FILES: [&str; 3] = ["footbridge.db", "footbridge.db-wal", "footbridge.db-shm"];

async fn readiness(server: &Server) -> Page {
    Page::of(server.http.get(format!("{}/readyz", server.url))).await
}

pub async fn becomes_ready(server: &Server) {
    eventually(async || readiness(server).await.status == 200).await;
}

pub async fn becomes_unready(server: &Server, cause: &str) {
    eventually(async || {
        let page = readiness(server).await;
        page.status == 503 && page.text.contains(cause)
    })
    .await;
}

async fn with_notes(store: Store) -> (Api, Store) {
    let api = Api::answering(json!({})).await;
    store
        .import(
            "notes",
            &notes(),
            &["--base-url", &api.url, "--write", "allow"],
        )
        .await
        .done();
    (api, store)
}

async fn write(client: &Client, title: &str) -> crate::support::Reply {
    client.call("create_note", json!({"title": title})).await
}

fn file(store: &Store, name: &str) -> String {
    store.folder.path(&format!("data/{name}"))
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_full_disk_is_named_before_any_call_meets_it() {
    let (api, store) = with_notes(Store::sqlite()).await;
    store.ok("publish notes").await;
    let server = store
        .on(footbridge_under("trap '' XFSZ"))
        .args(&["serve"])
        .start()
        .await;
    let ann = server.app("notes", &store.token("ann").await);
    let limit_files_to = |bytes| {
        let limit = Some((bytes, rlimit::INFINITY));
        rlimit::prlimit(server.id() as i32, rlimit::Resource::FSIZE, limit, None).unwrap();
    };
    becomes_ready(&server).await;

    // The server's own log is a file too, and is as full.
    limit_files_to(0);
    becomes_unready(&server, "disk is full").await;
    assert_has(write(&ann, "Milk").await.error(), "nothing was sent");
    ann.call("list_notes", "{}").await.text();
    tokio::time::sleep(Duration::from_secs(1)).await;

    limit_files_to(rlimit::INFINITY);
    becomes_ready(&server).await;
    write(&ann, "Tea").await.text();
    assert_eq!(api.received().len(), 2);
    eventually(async || {
        store.json("log notes").await["calls"]
            .as_array()
            .unwrap()
            .len()
            == 3
    })
    .await;
}

#[tokio::test]
async fn a_read_only_postgresql_is_named() {
    let (_api, store) = with_notes(Store::new().await).await;
    if store.is_sqlite() {
        return;
    }
    let (server, ann) = store.serve().await;
    let mut database = store.database().await;
    let name: String = sqlx::query_scalar("SELECT current_database()::text")
        .fetch_one(&mut database)
        .await
        .unwrap();
    let set = |value| {
        AssertSqlSafe(format!(
            "ALTER DATABASE {name} SET default_transaction_read_only = {value}"
        ))
    };
    database.execute(set("on")).await.unwrap();
    // As in a failover, the connections end, and the new ones are read-only for good.
    let end_others = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity
        WHERE datname = current_database() AND pid <> pg_backend_pid()";
    database.execute(end_others).await.unwrap();
    becomes_unready(&server, "read-only").await;
    // Until the server has made its connections anew, it tells callers to try again in a moment.
    eventually(async || {
        let read = ann.request("tools/call", r#""name":"list_notes","arguments":{},"#);
        let reply = read.header("mcp-name", "list_notes").send().await.unwrap();
        reply.status() == 200 && !reply.text().await.unwrap().contains(r#""isError":true"#)
    })
    .await;
    ann.call("list_notes", "{}").await.text();
    store.ok("log notes").await;

    database.execute(set("off")).await.unwrap();
    becomes_ready(&server).await;
    write(&ann, "Milk").await.text();
}

#[cfg(unix)]
#[tokio::test]
async fn deleted_files_are_named_until_a_backup_of_the_same_store_is_restored() {
    let (api, store) = with_notes(Store::sqlite()).await;
    let (server, ann) = store.serve().await;
    write(&ann, "Before").await.text();
    let backup = store.folder.path("backup.db");
    store.ok(&format!("backup {backup}")).await;
    let bob = server.app("notes", &store.token("bob").await);
    // Once the server has heard of the last change, it keeps both tokens in mind.
    tokio::time::sleep(Duration::from_secs(2)).await;
    for client in [&ann, &bob] {
        client.call("list_notes", "{}").await.text();
    }

    for name in FILES {
        fs::remove_file(file(&store, name)).unwrap();
    }
    assert_has(write(&ann, "Lost").await.error(), "was not run");
    becomes_unready(&server, "deleted").await;
    // A command makes an empty store in its place.
    store.ok("list").await;
    becomes_unready(&server, "replaced").await;
    tokio::time::sleep(Duration::from_secs(3)).await;
    assert_eq!(readiness(&server).await.status, 503);

    fs::rename(&backup, file(&store, "footbridge.db")).unwrap();
    becomes_ready(&server).await;
    write(&ann, "After").await.text();
    assert_eq!(
        bob.request("tools/list", "").send().await.unwrap().status(),
        401
    );
    let log = store.ok("log notes --outcome ok").await;
    assert!(log.contains("Before") && log.contains("After"), "{log}");
    assert!(
        api.received()
            .iter()
            .all(|request| !request.body.contains("Lost"))
    );
}

#[cfg(unix)]
#[tokio::test]
async fn a_replacement_is_not_opened_with_the_earlier_journal() {
    let (_api, store) = with_notes(Store::sqlite()).await;
    let (server, ann) = store.serve().await;
    let backup = store.folder.path("backup.db");
    store.ok(&format!("backup {backup}")).await;
    fs::rename(&backup, file(&store, "footbridge.db")).unwrap();
    becomes_unready(&server, "replaced").await;
    tokio::time::sleep(Duration::from_secs(3)).await;
    assert_has(
        &readiness(&server).await.text,
        "-wal and -shm files are removed",
    );

    for name in &FILES[1..] {
        fs::remove_file(file(&store, name)).unwrap();
    }
    becomes_ready(&server).await;
    write(&ann, "Milk").await.text();
    assert_has(&store.ok("log notes").await, "Milk");
}

#[cfg(unix)]
#[tokio::test]
async fn what_a_deleted_journal_held_is_saved() {
    let (_api, store) = with_notes(Store::sqlite()).await;
    let (server, ann) = store.serve().await;
    write(&ann, "Before").await.text();
    fs::remove_file(file(&store, "footbridge.db-wal")).unwrap();
    eventually(async || fs::exists(file(&store, "footbridge.db-wal")).unwrap()).await;
    becomes_ready(&server).await;
    write(&ann, "After").await.text();
    server.kill().await;
    let log = store.ok("log notes").await;
    assert!(log.contains("Before") && log.contains("After"), "{log}");
}

#[cfg(unix)]
#[tokio::test]
async fn a_file_or_key_that_is_moved_away_and_back_is_missed_meanwhile() {
    let (_api, store) = with_notes(Store::sqlite()).await;
    let (server, ann) = store.serve().await;
    let aside = store.folder.path("aside");
    for (name, cause) in [
        ("footbridge.db", "deleted or moved"),
        ("key", "key is missing"),
    ] {
        fs::rename(file(&store, name), &aside).unwrap();
        becomes_unready(&server, cause).await;
        fs::rename(&aside, file(&store, name)).unwrap();
        becomes_ready(&server).await;
        write(&ann, "Milk").await.text();
    }
}

#[tokio::test]
async fn asking_often_does_not_make_an_idle_server_write() {
    let (_api, store) = with_notes(Store::sqlite()).await;
    let (server, _) = store.serve().await;
    becomes_ready(&server).await;
    let mut database = store.database().await;
    let mut version = async || -> i64 {
        sqlx::query_scalar("PRAGMA data_version")
            .fetch_one(&mut database)
            .await
            .unwrap()
    };
    let mut versions = std::collections::BTreeSet::new();
    for _ in 0..40 {
        assert_eq!(readiness(&server).await.status, 200);
        versions.insert(version().await);
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    // On a slow machine, the pruning at the start may fall into this time.
    assert!(versions.len() <= 2, "{versions:?}");
}
