use serde_json::{Value, json};

use super::outline;
use crate::corpus;
use crate::support::{Store, assert_has, footbridge, inspect};

fn entry(line: &str, media_type: &str, answer: Value) -> Value {
    let (method, url) = line.split_once(' ').unwrap();
    let url = if url.starts_with('/') {
        format!("https://app.example.com{url}")
    } else {
        url.to_owned()
    };
    let headers = json!([
        {"name": "Authorization", "value": "Bearer private-1"},
        {"name": "Cookie", "value": "sid=private-2"},
        {"name": "User-Agent", "value": "private-3"},
    ]);
    json!({
        "request": {"method": method, "url": url, "headers": headers},
        "response": {
            "status": 200,
            "content": {"mimeType": media_type, "text": answer.to_string()},
        },
    })
}

fn call(line: &str, answer: Value) -> Value {
    entry(line, "application/json", answer)
}

fn recording(entries: Value) -> Value {
    json!({"log": {"entries": entries}})
}

#[tokio::test]
async fn calls_are_folded_and_no_value_is_kept() {
    let mut create = call("POST /api/notes", json!({"id": 19}));
    create["request"]["postData"] = json!({
        "mimeType": "application/json",
        "text": r#"{"title": "private-4", "shares": {"private@example.com": true}}"#,
    });
    let source = recording(json!([
        entry("GET /", "text/html", json!("")),
        entry("GET /app.js", "text/javascript", json!("")),
        call("OPTIONS /api/notes", json!({})),
        call("POST https://www.google-analytics.com/g/collect", json!({})),
        call("GET https://other.example.com/flags", json!({})),
        call(
            "GET /api/notes/17",
            json!({"id": 17, "owner": {"login": "privateann"}})
        ),
        call(
            "GET /api/notes/18?expand=private-5",
            json!({"id": 18, "done": true})
        ),
        call("GET /api/notes/search?q=private-6", json!([])),
        call("GET /api/users/privatebob/notes", json!([])),
        call("GET /api/repos/privateann/privatework/issues/3", json!({})),
        create,
    ]));
    let report = inspect(&source).await;
    assert_eq!(
        outline(&report),
        [
            "GET /api/notes/{note_id} note_id! expand",
            "GET /api/notes/search q",
            "GET /api/users/{user_id}/notes user_id!",
            "GET /api/repos/{repo_id}/{repo_id_2}/issues/{issue_id} repo_id! repo_id_2! issue_id!",
            "POST /api/notes title shares",
        ]
    );
    assert_has(&report["warnings"].to_string(), "other.example.com");

    let store = Store::new().await;
    store.import("notes", &source, &[]).await.done();
    let exported = store.ok("export notes").await;
    assert!(
        !exported.contains("private")
            && exported.contains("kind: bearer")
            && exported.contains("done:"),
        "{exported}"
    );
    let other = store
        .import("other", &source, &["--host", "other.example.com", "--json"])
        .await
        .json();
    assert_eq!(outline(&other), ["GET /flags"]);
}

#[tokio::test]
#[ignore = "needs the corpus"]
async fn every_real_recording_imports_or_holds_no_api_traffic() {
    for (name, _) in corpus::files(&["har"]) {
        let output = footbridge(&["inspect", &corpus::path(&name), "--json"])
            .run()
            .await;
        if name.contains("gatling") || name.contains("sitespeed") {
            assert_has(output.refusal(), "holds no API traffic");
        } else {
            assert!(!outline(&output.json()).is_empty(), "{name}");
        }
    }
}

#[tokio::test]
async fn a_map_keeps_none_of_its_keys_when_some_are_known_as_names() {
    let answer = json!({
        "people": [{"login": "privateann"}, {"login": "privatebob"}, {"login": "admin"}],
        "stats": {"privateann": {"wins": 1}, "privatecy": {"wins": 2}, "privatedi": {"wins": 0}},
        "votes": {"privateann": 1, "privatebob": 2, "privateed": 3},
        "flags": {"admin": true, "active": false},
        "places": {"billing": {"city": "x"}, "shipping": {"city": "y"}},
    });
    let store = Store::new().await;
    store
        .import(
            "game",
            &recording(json!([call("GET /api/board", answer)])),
            &[],
        )
        .await
        .done();
    let exported = store.ok("export game").await;
    assert!(!exported.contains("private"), "{exported}");
    ["wins:", "active:", "billing:", "shipping:"]
        .into_iter()
        .for_each(|field| assert_has(&exported, field));
}
