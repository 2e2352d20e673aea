//! What agents send, and what they are told when it is wrong.

use serde_json::json;

use crate::support::{Api, Server, assert_has, document, json_text, notes};

#[tokio::test]
async fn one_refusal_says_everything_that_is_wrong() {
    let api = Api::answering(json!({})).await;
    let server = Server::run(&notes(), &api, &["--write", "allow"]).await;
    let reply = server
        .call("create_note", json!({"is_private": true, "color": "green"}))
        .await;
    for piece in [
        "did you mean private?",
        "title is required",
        r#"one of "red", "blue""#,
    ] {
        assert_has(reply.error(), piece);
    }
    assert!(api.received().is_empty());
}

#[tokio::test]
async fn clients_habits_are_understood() {
    let api = Api::answering(json!({})).await;
    let server = Server::run(&notes(), &api, &["--write", "allow"]).await;
    server
        .call(
            "create_note",
            json!({"title": "12", "private": "true", "color": null}),
        )
        .await
        .text();
    assert_eq!(api.last().body, r#"{"title":"12","private":true}"#);
    server
        .call("get_note", json!({"id": "9007199254740993"}))
        .await
        .text();
    assert_eq!(api.last().path, "/notes/9007199254740993");
}

#[tokio::test]
async fn numbers_pass_exactly_as_written_both_ways() {
    let schema = json!({"type": "array", "items": {"type": "number"}});
    let source = document(json!({"/sums": {"post": {"operationId": "createSum",
        "requestBody": {"content": {"application/json": {"schema": schema}}}}}}));
    let api = Api::start(|received| json_text(&received.body)).await;
    let server = Server::run(&source, &api, &[]).await;
    let numbers = "[19.90,1E5,123456789012345678901234567890,0.1000000000000000055]";
    assert_eq!(
        server
            .call_approving("create_sum", format!(r#"{{"body": {numbers}}}"#))
            .await
            .text(),
        numbers
    );
}

#[tokio::test]
async fn a_value_cannot_reach_a_neighbouring_endpoint() {
    let name =
        json!([{"name": "name", "in": "path", "required": true, "schema": {"type": "string"}}]);
    let source = document(json!({
        "/users/{name}": {"get": {"operationId": "getUser", "parameters": name}},
        "/users/{name}/keys": {"get": {"operationId": "listKeys", "parameters": name}},
        "/users/export": {"get": {"operationId": "exportUsers"}},
    }));
    let api = Api::answering(json!({})).await;
    let server = Server::run(&source, &api, &[]).await;
    for name in ["export", "ann/keys", "..", "a/../..", ""] {
        assert_has(
            server.call("get_user", json!({"name": name})).await.error(),
            "was not run",
        );
    }
    assert!(api.received().is_empty());
}

#[tokio::test]
async fn arguments_past_a_megabyte_are_refused() {
    let api = Api::answering(json!({})).await;
    let server = Server::run(&notes(), &api, &["--write", "allow"]).await;
    assert_has(
        server
            .call("create_note", json!({"title": "x".repeat(1 << 20)}))
            .await
            .error(),
        "1 MB",
    );
    assert!(api.received().is_empty());
}

#[tokio::test]
async fn what_an_agent_could_not_do_reaches_the_owner() {
    let api = Api::answering(json!({})).await;
    let server = Server::run(&notes(), &api, &[]).await;
    assert_has(
        server
            .call("request_capability", json!({"request": "Share a note"}))
            .await
            .text(),
        "Noted",
    );
    assert_has(&server.log(), "Share a note");
}
