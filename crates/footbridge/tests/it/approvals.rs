//! Levels, policy, and asking the user.

use serde_json::json;

use crate::support::{Api, Server, assert_has, notes};

async fn start(flags: &[&str]) -> (Api, Server) {
    let api = Api::answering(json!({"id": 1})).await;
    let server = Server::run(&notes(), &api, flags).await;
    (api, server)
}

#[tokio::test]
async fn a_change_shows_its_exact_request_and_waits() {
    let (api, server) = start(&[]).await;
    let note = json!({"title": "Milk"});
    let asked = server.call("create_note", &note).await;
    assert_has(asked.question(), &format!("POST {}/notes", api.url));
    assert_has(asked.question(), r#"{"title":"Milk"}"#);
    assert!(api.received().is_empty());

    assert_eq!(
        server
            .approve("create_note", &note, asked.ticket())
            .await
            .json(),
        json!({"id": 1})
    );
    assert_eq!(api.last().body, note.to_string());
}

#[tokio::test]
async fn fifty_replays_of_an_approval_reach_the_api_once() {
    let (api, server) = start(&[]).await;
    let note = json!({"title": "Milk"});
    let asked = server.call("create_note", &note).await;
    let replays = (0..50).map(|_| server.approve("create_note", &note, asked.ticket()));
    let replies = futures_util::future::join_all(replays).await;
    assert_eq!(
        replies
            .iter()
            .filter(|reply| reply.0.to_string().contains("used already"))
            .count(),
        49
    );
    assert_eq!(api.received().len(), 1);
}

#[tokio::test]
async fn an_approval_cannot_be_forged_or_moved() {
    let (api, server) = start(&[]).await;
    let other_server = Server::run(&notes(), &api, &[]).await;
    let note = json!({"title": "Milk"});
    let asked = server.call("create_note", &note).await;
    for reply in [
        server.approve("create_note", &note, "made-up").await,
        server
            .approve(
                "create_note",
                &note,
                &asked.ticket().chars().rev().collect::<String>(),
            )
            .await,
        server
            .approve("create_note", json!({"title": "Gold"}), asked.ticket())
            .await,
        other_server
            .approve("create_note", &note, asked.ticket())
            .await,
    ] {
        assert_has(reply.error(), "not given for this request");
    }
    assert!(api.received().is_empty());
}

#[tokio::test]
async fn only_an_explicit_yes_approves_and_a_no_is_final() {
    let (api, server) = start(&[]).await;
    let note = json!({"title": "Milk"});
    for answer in [
        json!({"action": "accept"}),
        json!({"action": "accept", "content": {}}),
        json!({"action": "accept", "content": {"approve": false}}),
        json!({"action": "accept", "content": {"approve": "true"}}),
        json!({"action": "decline", "content": {"approve": true}}),
    ] {
        let asked = server.call("create_note", &note).await;
        assert_has(
            server
                .answer("create_note", &note, asked.ticket(), answer)
                .await
                .error(),
            "did not approve",
        );
        assert_has(
            server
                .approve("create_note", &note, asked.ticket())
                .await
                .error(),
            "used already",
        );
    }
    assert!(api.received().is_empty());
}

#[tokio::test]
async fn a_client_that_cannot_ask_is_told_what_the_owner_can_do() {
    let (api, mut server) = start(&[]).await;
    server.client.can_ask = false;
    assert_has(
        server
            .call("create_note", json!({"title": "Milk"}))
            .await
            .error(),
        "--write allow",
    );
    assert!(api.received().is_empty());
}

#[tokio::test]
async fn a_blocked_action_is_neither_listed_nor_callable() {
    let (api, server) = start(&[]).await;
    assert_eq!(
        server.tool_names().await,
        [
            "list_notes",
            "create_note",
            "get_note",
            "run_script",
            "run_batch",
            "request_capability"
        ]
    );
    let refused = server.call("delete_note", json!({"id": 1})).await;
    assert_has(refused.error(), "it is blocked");
    assert_has(refused.error(), "Its owner can set that level to ask");
    assert!(api.received().is_empty());
}

#[tokio::test]
async fn the_owner_can_allow_changes_and_have_deletions_ask() {
    let (api, server) = start(&["--write", "allow", "--delete", "ask"]).await;
    server
        .call("create_note", json!({"title": "Milk"}))
        .await
        .text();
    assert_has(
        server
            .call("delete_note", json!({"id": 1}))
            .await
            .question(),
        "It deletes something",
    );
    assert_eq!(api.changes(), ["POST /notes"]);
}

#[tokio::test]
async fn policy_holds_behind_search() {
    let (api, server) = start(&["--tools", "search"]).await;
    let found = server
        .call(
            "search_actions",
            json!({"query": "delete a note", "limit": 20}),
        )
        .await;
    let found = found.json();
    let offered = found["actions"].to_string();
    assert!(offered.contains("get_note") && !offered.contains("delete_note"));
    assert_eq!(found["blocked"][0]["name"], "delete_note");

    let create = json!({"name": "create_note", "arguments": {"title": "Milk"}});
    assert_has(
        server.call("run_read_action", &create).await.error(),
        "changes something",
    );
    let delete = json!({"name": "delete_note", "arguments": {"id": 1}});
    assert_has(
        server.call("run_action", delete).await.error(),
        "delete_note was not run: it is blocked",
    );
    let asked = server.call("run_action", &create).await;
    assert!(api.received().is_empty());
    server
        .approve("run_action", &create, asked.ticket())
        .await
        .text();
    assert_eq!(api.last().method, "POST");
}
