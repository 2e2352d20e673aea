//! The three parties of a test: an API, Footbridge, and an MCP client.

mod api;
mod client;
mod model;
mod process;
mod store;
mod visitor;

use serde_json::{Value, json};

pub use api::{Api, Received, json_text};
pub use client::{Client, Reply};
pub use model::{PROVIDERS, Said, scripted};
pub use process::{Folder, Output, Server, footbridge, footbridge_under, inspect};
pub use store::Store;
pub use visitor::{PASSWORD, Page, Visitor, link_in, query_of};

/// An OpenAPI description with these paths.
pub fn document(paths: Value) -> Value {
    json!({"openapi": "3.1.0", "info": {"title": "Test", "version": "1"},
        "servers": [{"url": "https://api.example.com"}], "paths": paths})
}

/// Notes that can be read, written and deleted.
pub fn notes() -> Value {
    let id = json!([{"name": "id", "in": "path", "required": true, "schema": {"type": "integer"}}]);
    let note = json!({
        "type": "object",
        "required": ["title"],
        "properties": {
            "title": {"type": "string"},
            "private": {"type": "boolean"},
            "color": {"enum": ["red", "blue"]},
        },
    });
    let body = json!({"required": true, "content": {"application/json": {"schema": note}}});
    document(json!({
        "/notes": {
            "get": {"operationId": "listNotes", "summary": "List notes"},
            "post": {"operationId": "createNote", "summary": "Create a note", "requestBody": body},
        },
        "/notes/{id}": {
            "parameters": id,
            "get": {"operationId": "getNote", "summary": "Get a note"},
            "delete": {"operationId": "deleteNote", "summary": "Delete a note"},
        },
    }))
}

#[track_caller]
pub fn assert_has(text: &str, piece: &str) {
    assert!(text.contains(piece), "{piece:?} is not in: {text:.2000}");
}

/// Waits for something that a running server does by itself.
pub async fn eventually(holds: impl AsyncFn() -> bool) {
    for _ in 0..600 {
        if holds().await {
            return;
        }
        tokio::time::sleep(std::time::Duration::from_millis(50)).await;
    }
    panic!("it never came to hold");
}
