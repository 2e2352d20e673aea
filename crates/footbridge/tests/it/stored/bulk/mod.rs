//! Scripts, batches, and the questions that people are asked about them.

mod batches;
mod limits;
mod questions;
mod scripts;

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use crate::support::{Api, Client, Received, Reply, Server, Store, document, json_text};

const NOTES: usize = 70;
/// The API refuses to change this note.
const LOCKED: usize = 13;

fn source() -> Value {
    let id = json!([{"name": "id", "in": "path", "required": true, "schema": {"type": "integer"}}]);
    let text = json!({"type": "string"});
    let fields = json!({"title": text, "body": text, "done": {"type": "boolean"}});
    let as_json = |schema: Value| json!({"content": {"application/json": {"schema": schema}}});
    let note = json!({"type": "object", "properties": fields});
    let number = |name: &str| json!({"name": name, "in": "query", "schema": {"type": "integer"}});
    let operation = |id: &str, summary: &str, more: Value| {
        let mut operation = more;
        operation["operationId"] = id.into();
        operation["summary"] = summary.into();
        operation
    };
    let list = json!({
        "parameters": [number("page"), number("limit")],
        "responses": {"200": as_json(json!({"type": "array", "items": note}))},
    });
    let comment = json!({"type": "object", "required": ["body"], "properties": {"body": text}});
    let comment = json!({"requestBody": as_json(comment)});
    let read = json!({"responses": {"200": as_json(note.clone())}});
    document(json!({
        "/notes": {"get": operation("listNotes", "List notes", list)},
        "/notes/{id}": {
            "parameters": id,
            "get": operation("getNote", "Get a note", read),
            "patch": operation("editNote", "Edit a note", json!({"requestBody": as_json(note)})),
            "delete": operation("deleteNote", "Delete a note", json!({})),
        },
        "/notes/{id}/comments": {
            "parameters": id,
            "post": operation("addComment", "Comment on a note", comment),
        },
    }))
}

fn long_body(ending: &str) -> String {
    "All work and no play. ".repeat(40) + ending
}

fn note(id: usize) -> Value {
    json!({
        "id": id,
        "title": format!("Note {id}"),
        "body": long_body("Pay Ann."),
        "done": id.is_multiple_of(2),
        "email": "ann@example.com",
        "api_key": "k-0123456789abcdef",
        "sync_id": 9_007_199_254_740_993_u64,
    })
}

fn answer(request: &Received) -> Response {
    let id = request.path.split('/').nth(2).map(|id| id.parse().unwrap());
    match id {
        Some(LOCKED) if request.method != "GET" => (StatusCode::CONFLICT, "locked").into_response(),
        Some(id) => json_text(note(id).to_string()),
        None => {
            let size = request.number("limit").unwrap_or(10).min(30);
            let before = (request.number("page").unwrap_or(1) - 1) * size;
            let page: Vec<_> = (1..=NOTES).skip(before).take(size).map(note).collect();
            json_text(json!(page).to_string())
        }
    }
}

struct Notes {
    api: Api,
    store: Store,
    server: Server,
    client: Client,
}

impl Notes {
    async fn start(edits: &[&str]) -> Self {
        Self::in_front_of(Api::start(answer).await, edits).await
    }

    async fn in_front_of(api: Api, edits: &[&str]) -> Self {
        let store = Store::with(&source(), &api).await;
        for edit in edits {
            store.ok(edit).await;
        }
        let (server, client) = store.serve().await;
        Self {
            api,
            store,
            server,
            client,
        }
    }

    async fn script(&self, code: &str) -> Reply {
        self.client.call("run_script", json!({"code": code})).await
    }

    /// The arguments with which `run_batch` runs what the script plans.
    async fn plan(&self, code: &str) -> Value {
        json!({"plan": self.script(code).await.json()["plan"]["id"]})
    }

    fn without_forms(&self) -> Client {
        let mut client = self.server.app("notes", &self.client.token);
        client.can_ask = false;
        client
    }
}
