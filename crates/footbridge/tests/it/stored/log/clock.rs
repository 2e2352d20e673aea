//! A clock that jumps ahead, and is set right later.

use std::time::Duration;

use jiff::Timestamp;

use super::*;
use crate::support::{Client, Folder, Server, Visitor, link_in};

const DAY: i64 = 86_400;
const YEAR: i64 = 365 * DAY;

/// The clock of the servers that it starts.
struct Clock(Folder);

impl Clock {
    fn new() -> Self {
        let folder = Folder::new();
        let source = folder.write("clock.c", include_str!("shifted_clock.c"));
        let mut compiler = std::process::Command::new("cc");
        compiler.args(["-shared", "-fPIC", "-o", &folder.path("clock.so"), &source]);
        assert!(compiler.status().unwrap().success());
        Self(folder)
    }

    fn set_ahead(&self, seconds: i64) {
        let next = self.0.write("next", seconds.to_string());
        std::fs::rename(next, self.0.path("shift")).unwrap();
    }

    async fn serve(&self, store: &Store) -> Server {
        let command = store
            .command(&["serve"])
            .env("LD_PRELOAD", &self.0.path("clock.so"));
        command
            .env("CLOCK_SHIFT_FILE", &self.0.path("shift"))
            .start()
            .await
    }

    /// Runs a server for long enough to prune.
    async fn serve_briefly(&self, store: &Store) {
        let server = self.serve(store).await;
        tokio::time::sleep(Duration::from_secs(1)).await;
        server.terminate().await;
    }
}

async fn start() -> (Api, Store, Clock, String) {
    let api = Api::answering(json!({})).await;
    let store = Store::with(&notes(), &api).await;
    store.ok("publish notes").await;
    let token = store.token("ann").await;
    (api, store, Clock::new(), token)
}

async fn calls(store: &Store) -> Vec<Value> {
    store.json("log notes").await["calls"]
        .as_array()
        .unwrap()
        .clone()
}

#[tokio::test]
async fn calls_after_a_jump_have_the_right_time() {
    let (_api, store, clock, token) = start().await;
    let server = clock.serve(&store).await;
    let ann = server.app("notes", &token);
    clock.set_ahead(YEAR);
    ann.call("get_note", json!({"id": 1})).await.text();
    clock.set_ahead(0);
    ann.call("list_notes", "{}").await.text();
    server.terminate().await;

    let days_ahead = async |action: &str| {
        let log = store.json(&format!("log notes --action {action}")).await;
        let time: Timestamp = log["calls"][0]["time"].as_str().unwrap().parse().unwrap();
        (time.as_second() - Timestamp::now().as_second()) / DAY
    };
    assert!(days_ahead("get_note").await > 360);
    assert_eq!(days_ahead("list_notes").await, 0);
}

#[tokio::test]
async fn starts_under_a_wrong_clock_delete_neither_the_log_nor_sessions() {
    let (_api, store, clock, _) = start().await;
    store.ok("call notes list_notes").await;
    let ann = Visitor::invited(&store, &clock.serve(&store).await, "ann").await;
    for hours in 0..3 {
        clock.set_ahead(YEAR + hours * 3_600);
        clock.serve_briefly(&store).await;
    }
    assert_eq!(calls(&store).await.len(), 1);
    clock.set_ahead(0);
    assert_eq!(
        ann.at(&clock.serve(&store).await)
            .get("/account")
            .await
            .status,
        200
    );
}

#[tokio::test]
async fn after_a_real_pause_the_log_is_pruned_a_week_later() {
    let (_api, store, clock, _) = start().await;
    store.ok("call notes list_notes").await;
    clock.set_ahead(YEAR);
    clock.serve_briefly(&store).await;
    assert_eq!(calls(&store).await.len(), 1);
    clock.set_ahead(YEAR + 8 * DAY);
    let _server = clock.serve(&store).await;
    eventually(async || calls(&store).await.is_empty()).await;
}

#[tokio::test]
async fn what_was_granted_during_a_jump_does_not_last_for_its_length() {
    let (api, store, clock, token) = start().await;
    let server = clock.serve(&store).await;
    let by_form = server.app("notes", &token);
    let by_page = Client {
        can_ask: false,
        ..by_form.clone()
    };
    let note = json!({"title": "Milk"});
    let ann = Visitor::invited(&store, &server, "ann").await;
    clock.set_ahead(YEAR);
    let asked = by_form.call("create_note", &note).await;
    let link = link_in(by_page.call("create_note", &note).await.error());

    clock.set_ahead(0);
    assert_has(
        by_form
            .approve("create_note", &note, asked.ticket())
            .await
            .error(),
        "has expired",
    );
    assert_eq!(ann.get(&link).await.status, 404);
    assert!(api.received().is_empty());
    // The same call can be asked about anew.
    let link = link_in(by_page.call("create_note", &note).await.error());
    ann.answer(&link, "allow").await.location();
    by_page.call("create_note", &note).await.text();
}
