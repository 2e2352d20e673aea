//! Conversations and waiting approvals are sealed, also those that format 5 kept in the clear.

use sqlx::{AnyConnection, AssertSqlSafe, Connection, Executor};

use super::keys::{OTHER, OURS, with_key};
use super::*;
use crate::support::{Client, Said, Visitor, link_in, scripted};

/// Every private text in these tests holds this.
const PRIVATE: &str = "Zanzibar";

const FORMAT_5: [&str; 6] = [
    "CREATE TABLE state (format BIGINT NOT NULL, generation BIGINT NOT NULL);
     CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
     INSERT INTO state VALUES (5, 0)",
    include_str!("../../../../../store/migrations/1_apps.sql"),
    include_str!("../../../../../store/migrations/2_watches.sql"),
    include_str!("../../../../../store/migrations/3_teams.sql"),
    include_str!("../../../../../store/migrations/4_allowance.sql"),
    include_str!("../../../../../store/migrations/5_agents.sql"),
];

/// Looks in all of SQLite's files. Of PostgreSQL it reads the rows.
async fn holds_in_the_clear(store: &Store, text: &str) -> bool {
    if store.is_sqlite() {
        let mut files = std::fs::read_dir(store.folder.path("data")).unwrap();
        let read = |file: std::fs::DirEntry| std::fs::read(file.path()).unwrap();
        return files.any(|file| String::from_utf8_lossy(&read(file.unwrap())).contains(text));
    }
    let select = "SELECT title || content FROM conversations UNION ALL SELECT value FROM tickets";
    let rows: Vec<String> = sqlx::query_scalar(select)
        .fetch_all(&mut store.database().await)
        .await
        .unwrap();
    rows.iter().any(|row| row.contains(text))
}

/// With ann's conversation `c1` and waiting approval `a1`, and traces of rows that were deleted.
/// While the connection is open, SQLite's journal holds them all too.
async fn format_5() -> (Store, AnyConnection) {
    let store = Store::new().await;
    store.folder.write("data/footbridge.db", "");
    let mut database = store.database().await;
    if store.is_sqlite() {
        database
            .execute("PRAGMA journal_mode = WAL; PRAGMA secure_delete = OFF")
            .await
            .unwrap();
    }
    for tables in FORMAT_5 {
        database.execute(tables).await.unwrap();
    }
    let turns = json!([{"said": format!("Book {PRIVATE} for me")}]);
    let long = PRIVATE.repeat(5_000);
    let waiting = json!({"serial": "1", "caller": "ann", "app": "Notes", "action": "create_note",
        "level": "write", "stakes": "", "request": format!("POST /{PRIVATE}")});
    let never = i64::MAX;
    let rows = format!(
        "INSERT INTO users (id, name, role) VALUES ('u1', 'ann', 'member');
         INSERT INTO conversations VALUES
             ('c1', 'u1', 'agents/helper', 'To {PRIVATE}', 1, '{turns}'),
             ('empty', 'u1', 'agents/helper', '', 1, '[]'),
             ('deleted', 'u1', 'agents/helper', '{PRIVATE}', 1, '{long}');
         DELETE FROM conversations WHERE id = 'deleted';
         INSERT INTO tickets VALUES
             ('approval', 'a1', 'u1', NULL, {never}, '{waiting}'),
             ('approval', 'expired', 'u1', NULL, 1, '{waiting}')"
    );
    database.execute(AssertSqlSafe(rows)).await.unwrap();
    (store, database)
}

/// Gives a format 5 database a secret that `OURS` has sealed.
async fn add_secret(database: &mut AnyConnection) {
    let other = Store::with(&notes(), &Api::answering(json!([])).await).await;
    let set = other
        .command(&["credential", "set", "notes"])
        .env("FOOTBRIDGE_KEY", OURS);
    set.input(SECRET).run().await.done();
    let select = sqlx::query_as("SELECT name, key_id, sealed FROM secrets");
    let row: (String, String, String) =
        select.fetch_one(&mut other.database().await).await.unwrap();
    let insert = sqlx::query("INSERT INTO secrets VALUES ($1, NULL, NULL, $2, $3)");
    insert
        .bind(row.0)
        .bind(row.1)
        .bind(row.2)
        .execute(database)
        .await
        .unwrap();
}

/// Starts a server with `keys`, at which ann finds what `format_5` stored.
async fn assert_opens(store: &Store, keys: &str) {
    let server = store
        .command(&["serve"])
        .env("FOOTBRIDGE_KEY", keys)
        .start()
        .await;
    let ann = Visitor::invited(store, &server, "ann").await;
    assert_has(&ann.get("/agents").await.text, "To Zanzibar");
    assert_has(&ann.get("/chat/c1").await.text, "Book Zanzibar for me");
    assert_has(&ann.get("/approvals/a1").await.text, "POST /Zanzibar");
    server.terminate().await;
}

#[tokio::test]
async fn they_are_sealed_follow_a_rotation_and_go_with_a_lost_key() {
    let api = Api::answering(json!({"title": format!("From {PRIVATE}")})).await;
    let store = Store::with(&notes(), &api).await;
    let script = |body: &str| {
        if body.contains("From Zanzibar") {
            return Said::text("Done.");
        }
        Said::Call("notes_list_notes", json!({}))
    };
    let _model = scripted(&store, "openai", script).await;
    let (server, client) = store.serve().await;
    store.ok("agent add helper --app notes").await;
    let ann = Visitor::invited(&store, &server, "ann").await;
    let chat = ann
        .post("/chat", &[("subject", "agents/helper")])
        .await
        .location()
        .to_owned();
    ann.post(&chat, &[("message", "Plan Zanzibar")]).await;
    // The log keeps the start of a call's arguments, so the private text comes after that.
    let note = json!({"title": "x".repeat(5_000) + PRIVATE});
    let client = Client {
        can_ask: false,
        ..client
    };
    let link = link_in(client.call("create_note", &note).await.error());

    let rotated = store.json("key rotate").await;
    assert_eq!(
        rotated,
        json!({"sealed": 1, "conversations": 1, "approvals": 1})
    );
    assert_eq!(
        std::fs::read_to_string(store.folder.path("data/key"))
            .unwrap()
            .lines()
            .count(),
        1
    );
    assert_has(&ann.get("/agents").await.text, "Plan Zanzibar");
    assert_has(&ann.get(&chat).await.text, "From Zanzibar");
    assert_has(&ann.get(&link).await.text, PRIVATE);
    ann.answer(&link, "allow").await.location();
    server.kill().await;
    assert!(!holds_in_the_clear(&store, PRIVATE).await);

    std::fs::remove_file(store.folder.path("data/key")).unwrap();
    let removed = store.json("key reset --yes").await;
    assert_eq!(
        removed,
        json!({"removed": 1, "conversations": 1, "approvals": 1})
    );
    let server = store.command(&["serve"]).start().await;
    assert_eq!(ann.at(&server).get(&chat).await.status, 404);
}

#[tokio::test]
async fn the_upgrade_seals_them_and_leaves_no_trace() {
    let (store, _still_open) = format_5().await;
    with_key(&store, OURS, "list").await.done();
    assert!(!holds_in_the_clear(&store, PRIVATE).await);
    assert_opens(&store, OURS).await;
}

#[tokio::test]
async fn the_file_that_a_release_wrote_keeps_no_trace_either() {
    let store = Store::sqlite();
    store.folder.write(
        "data/footbridge.db",
        include_bytes!("../../../data/format-5/footbridge.db"),
    );
    store
        .folder
        .write("data/key", include_bytes!("../../../data/format-5/key"));
    // A title, an answer in a conversation, and the request of a waiting approval.
    let private = [
        "Are you there?",
        "Hob & Co",
        "DELETE http://shop.test/v1/products/7",
    ];
    for text in private {
        assert!(holds_in_the_clear(&store, text).await, "{text}");
    }
    store.ok("list").await;
    for text in private {
        assert!(!holds_in_the_clear(&store, text).await, "{text}");
    }
}

#[tokio::test]
async fn an_upgrade_with_no_key_yet_makes_one() {
    let (store, database) = format_5().await;
    database.close().await.unwrap();
    store.ok("list").await;
    // For PostgreSQL, the nodes may have a key that a command lacks, so that is left to them.
    assert_eq!(
        holds_in_the_clear(&store, PRIVATE).await,
        !store.is_sqlite()
    );
    assert_opens(&store, "").await;
    assert!(!holds_in_the_clear(&store, PRIVATE).await);
}

#[tokio::test]
async fn the_upgrade_checks_the_key_against_a_secret_first() {
    let (store, mut database) = format_5().await;
    add_secret(&mut database).await;
    assert_has(
        with_key(&store, OTHER, "list").await.refusal(),
        "not the one that sealed them",
    );
    let format: i64 = sqlx::query_scalar("SELECT format FROM state")
        .fetch_one(&mut database)
        .await
        .unwrap();
    assert_eq!(format, 5);
    database.close().await.unwrap();

    // Without the key, the sealing waits for a process that has it.
    assert_has(&store.ok("approvals ann").await, "create_note");
    assert!(holds_in_the_clear(&store, PRIVATE).await);
    with_key(&store, OTHER, "list").await.refusal();
    assert_opens(&store, OURS).await;
    assert!(!holds_in_the_clear(&store, PRIVATE).await);
}

#[tokio::test]
async fn a_key_that_was_lost_before_the_upgrade_costs_no_conversation() {
    let (store, mut database) = format_5().await;
    add_secret(&mut database).await;
    database.close().await.unwrap();
    let removed = with_key(&store, OTHER, "key reset --yes --json")
        .await
        .json();
    assert_eq!(
        removed,
        json!({"removed": 1, "conversations": 0, "approvals": 0})
    );
    assert!(!holds_in_the_clear(&store, PRIVATE).await);
    assert_opens(&store, OTHER).await;
}

#[tokio::test]
async fn an_altered_row_holds_up_neither_its_list_nor_a_rotation() {
    let (store, mut database) = format_5().await;
    let server = store.command(&["serve"]).start().await;
    let ann = Visitor::invited(&store, &server, "ann").await;
    let alter = "UPDATE conversations SET title = content WHERE id = 'c1';
        UPDATE tickets SET key = 'moved' WHERE key = 'a1'";
    database.execute(alter).await.unwrap();
    store.ok("key rotate").await;
    assert_has(&ann.get("/agents").await.text, "(damaged)");
    assert_has(&ann.get("/chat/c1").await.text, "Book Zanzibar for me");
    assert_eq!(ann.get("/approvals").await.status, 200);
    assert_eq!(ann.get("/approvals/moved").await.status, 404);
}
