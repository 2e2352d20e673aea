//! Suggestions to list and unlist actions, from the call log.

use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, Executor};

use super::reach::library;
use crate::support::{Api, Store, Visitor, assert_has, eventually};

const DAY: u128 = 24 * 60 * 60 * 1_000_000;

/// The library with a list of its books. Release 1 lists that, `get_book` and `get_map`.
async fn published(api: &Api) -> Store {
    let mut source = library();
    source["paths"]["/books"]["get"] = json!({"operationId": "list_books"});
    let store = Store::new().await;
    store
        .import("notes", &source, &["--base-url", &api.url])
        .await
        .done();
    store.ok("action notes * --unlist").await;
    store
        .ok("action notes list_books get_book get_map --list")
        .await;
    store.ok("publish notes").await;
    store
}

/// The same calls on each of some days.
struct Calls {
    action: &'static str,
    release: Option<u32>,
    outcome: &'static str,
    a_day: u32,
    days_ago: std::ops::Range<u128>,
}

fn calls(action: &'static str, a_day: u32, days_ago: std::ops::Range<u128>) -> Calls {
    Calls {
        action,
        release: Some(1),
        outcome: "ok",
        a_day,
        days_ago,
    }
}

async fn log(store: &Store, calls: Calls) {
    let now = SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .unwrap()
        .as_micros();
    let details = format!(
        r#"{{"who":"ann","action":"{}","release":{},"approval":null,"arguments":"{{}}"}}"#,
        calls.action,
        json!(calls.release)
    );
    let mut database = store.database().await;
    for day in calls.days_ago {
        let insert = format!(
            "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {})
             INSERT INTO calls SELECT id, {} - i, 0, '{}', '{details}' FROM apps, n",
            calls.a_day,
            now - day * DAY,
            calls.outcome
        );
        database.execute(AssertSqlSafe(insert)).await.unwrap();
    }
}

async fn suggested(store: &Store, what: &str) -> Vec<Value> {
    let log = store.json("log notes").await;
    let actions = log["suggestions"][what].as_array().unwrap().iter();
    actions.map(|one| one["action"].clone()).collect()
}

#[tokio::test]
async fn a_searchable_action_that_agents_really_use_is_suggested() {
    let api = Api::answering(json!({})).await;
    let store = published(&api).await;
    log(&store, calls("get_film", 4, 1..2)).await;
    log(&store, calls("get_room", 50, 1..2)).await;
    log(&store, calls("search_actions", 9, 1..4)).await;
    log(&store, calls("get_loan", 9, 40..44)).await;
    log(
        &store,
        Calls {
            release: None,
            ..calls("get_genre", 9, 1..4)
        },
    )
    .await;
    log(
        &store,
        Calls {
            outcome: "denied",
            ..calls("update_map", 9, 1..4)
        },
    )
    .await;
    log(
        &store,
        Calls {
            outcome: "api_error",
            ..calls("get_event", 9, 1..4)
        },
    )
    .await;
    assert!(suggested(&store, "list").await.is_empty());

    let (server, client) = store.serve().await;
    let run = json!({"name": "get_film", "arguments": {"id": 7}});
    client.call("run_read_action", run).await.json();
    eventually(async || !suggested(&store, "list").await.is_empty()).await;
    store.ok("action notes get_film --rename show_film").await;
    let text = store.ok("log notes").await;
    assert_has(&text, "show_film: 5 calls on 2 days");
    assert_has(&text, "footbridge action notes show_film --list");

    let admin = Visitor::admin(&store, &server).await;
    let page = admin.get("/apps/notes/activity").await;
    let form = [
        ("revision", page.value("revision")),
        ("list", page.value("list")),
    ];
    admin.post("/apps/notes/relist", &form).await.location();
    assert_eq!(store.json("action notes show_film").await["listed"], true);
    assert!(suggested(&store, "list").await.is_empty());

    store.ok("action notes show_film --off").await;
    assert_eq!(admin.post("/apps/notes/relist", &form).await.status, 409);
}

#[tokio::test]
async fn only_an_action_that_had_its_chance_is_called_unused() {
    let store = published(&Api::answering(json!({})).await).await;
    store.ok("action notes get_film --list").await;
    store.ok("publish notes").await;
    let recent = calls("get_book", 2_500, 0..5);
    log(
        &store,
        Calls {
            release: Some(2),
            ..recent
        },
    )
    .await;
    assert!(
        suggested(&store, "unlist").await.is_empty(),
        "five days are too few"
    );

    // `list_books` gives the id that `get_book` needs, and `get_film` was not listed then.
    log(&store, calls("get_book", 1, 20..21)).await;
    assert_eq!(suggested(&store, "unlist").await, ["get_map"]);
    let text = store.ok("log notes").await;
    assert_has(&text, "footbridge action notes get_map --unlist");
    assert_has(&text, "a sample of the log");

    log(
        &store,
        Calls {
            outcome: "invalid",
            ..calls("get_map", 1, 25..26)
        },
    )
    .await;
    assert!(suggested(&store, "unlist").await.is_empty());
}
