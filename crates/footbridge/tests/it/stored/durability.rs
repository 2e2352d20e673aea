//! Kills, full disks, backups, and stores from other versions.

use std::process::Stdio;
use std::time::Instant;

use serde_json::{Map, Value, json};

use crate::support::{Api, Store, assert_has, document, footbridge_under, notes};

const ADDRESS: [&str; 2] = ["--base-url", "http://127.0.0.1:9"];

fn large(version: usize) -> Value {
    let path = |at| {
        (
            format!("/things{at}"),
            json!({"get": {"summary": format!("Version {version}"), "tags": ["x".repeat(20_000)]}}),
        )
    };
    document((0..50).map(path).collect::<Map<_, _>>().into())
}

#[tokio::test]
async fn a_kill_at_any_point_leaves_the_old_state_or_the_new() {
    let store = Store::new().await;
    let started = Instant::now();
    store.import("big", &large(0), &ADDRESS).await.done();
    let whole = started.elapsed();
    store.ok("publish big").await;
    for step in 1..=12 {
        let import = store
            .command(&["import", "big", "-", "--replace"])
            .input(large(step).to_string());
        for command in [import, store.command(&["publish", "big"])] {
            let mut child = command.spawn(Stdio::null()).await;
            tokio::time::sleep(whole * step as u32 / 6).await;
            child.kill().await.unwrap();
        }
        for line in ["show big", "show big --live"] {
            let actions = store.json(line).await["actions"]
                .as_array()
                .unwrap()
                .clone();
            assert!(
                actions.len() == 50
                    && actions
                        .iter()
                        .all(|action| action["description"] == actions[0]["description"])
            );
        }
    }
}

#[tokio::test]
async fn a_full_disk_gives_an_error_and_loses_nothing() {
    let store = Store::sqlite();
    store.import("notes", &notes(), &ADDRESS).await.done();
    let before = store.ok("export notes").await;
    let import = store
        .on(footbridge_under("trap '' XFSZ; ulimit -f 400"))
        .args(&["import", "notes", "-", "--replace"]);
    assert_has(
        import.input(large(1).to_string()).run().await.refusal(),
        "disk",
    );
    assert_eq!(store.ok("export notes").await, before);
}

#[tokio::test]
async fn many_processes_may_make_the_store_at_once() {
    let store = Store::new().await;
    let lines: Vec<_> = (0..8).map(|at| format!("user add u{at}")).collect();
    futures_util::future::join_all(lines.iter().map(|line| store.ok(line))).await;
    assert_eq!(
        store.json("user list").await["users"]
            .as_array()
            .unwrap()
            .len(),
        8
    );
}

#[tokio::test]
async fn a_newer_database_is_refused_untouched() {
    let store = Store::new().await;
    store.ok("list").await;
    let mut database = store.database().await;
    sqlx::query("UPDATE state SET format = 999")
        .execute(&mut database)
        .await
        .unwrap();
    assert_has(
        store.run("user add ann").await.refusal(),
        "newer Footbridge (format 999",
    );
    let state: (i64, i64) = sqlx::query_as("SELECT format, generation FROM state")
        .fetch_one(&mut database)
        .await
        .unwrap();
    assert_eq!(state, (999, 0));
}

#[tokio::test]
async fn a_backup_of_a_running_store_opens_whole() {
    let api = Api::answering(json!({})).await;
    let store = Store::sqlite();
    let restored = Store::sqlite();
    store
        .import("notes", &notes(), &["--base-url", &api.url])
        .await
        .done();
    let (_server, client) = store.serve().await;
    client
        .call_approving("create_note", json!({"title": "a"}))
        .await
        .text();
    let backup = format!("backup {}", restored.folder.path("data/footbridge.db"));
    store.ok(&backup).await;
    for line in ["export notes", "log notes", "token list", "releases notes"] {
        assert_eq!(restored.ok(line).await, store.ok(line).await);
    }
    assert_has(store.run(&backup).await.refusal(), "exists already");
}

/// The files under `data/format-1` are never made anew: they stand for what users have stored.
#[tokio::test]
async fn the_first_formats_still_open() {
    let store = Store::sqlite();
    let exported = include_str!("../../data/format-1/shop.yaml");
    store.folder.write(
        "data/footbridge.db",
        include_bytes!("../../data/format-1/footbridge.db"),
    );
    store
        .folder
        .write("data/key", include_bytes!("../../data/format-1/key"));
    let applied = Store::new().await;
    applied
        .command(&["apply", "-"])
        .input(exported)
        .run()
        .await
        .done();
    let again = store.ok("export shop").await;
    assert_eq!(applied.ok("export shop").await, again);
    let mut lines = again.lines();
    assert!(
        exported.lines().all(|old| lines.any(|new| new == old)),
        "{again}"
    );

    assert_eq!(
        store.json("releases shop").await["releases"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
    assert_eq!(
        store.json("log shop").await["calls"][0]["action"],
        "find_products"
    );
    assert_eq!(store.json("key rotate").await["sealed"], 1);
    let server = store.command(&["serve"]).start().await;
    let client = server.app("shop", include_str!("../../data/format-1/token").trim());
    assert!(
        client
            .tool_names()
            .await
            .contains(&"find_products".to_owned())
    );
}
