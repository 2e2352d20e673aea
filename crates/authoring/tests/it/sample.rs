//! Apps from small descriptions, and seeded values to call them with.

use footbridge_api::{Api, Json};
use footbridge_app::App;
use footbridge_authoring::draft;
use footbridge_engine::{Bookmark, Refusal, Release, Request};
use serde_json::{Value, json};

pub fn read(source: &Value) -> Api {
    footbridge_import::import(
        source.to_string().as_bytes(),
        None,
        &footbridge_import::NoOtherFiles,
        &Default::default(),
    )
    .unwrap()
}

pub fn docs(paths: Value) -> Api {
    read(&json!({
        "openapi": "3.1.0",
        "servers": [{"url": "https://api.example.com"}],
        "paths": paths,
    }))
}

pub fn app(paths: Value) -> App {
    draft(docs(paths))
}

/// Each line is a method, a path, an operation id or `-`, and perhaps a summary. Inputs may follow
/// a `|`.
pub fn app_of(lines: &[&str]) -> App {
    let mut paths = json!({});
    for line in lines {
        let (line, inputs) = line.split_once(" | ").unwrap_or((line, ""));
        let words: Vec<_> = line.splitn(4, ' ').collect();
        let input = |name| json!({"name": name, "in": "query", "schema": {"type": "string"}});
        paths[words[1]][words[0].to_lowercase()] = json!({
            "operationId": words.get(2).filter(|id| **id != "-"),
            "summary": words.get(3),
            "parameters": inputs.split_whitespace().map(input).collect::<Value>(),
        });
    }
    app(paths)
}

/// The request that a call of the first action makes.
pub fn request(release: &Release, arguments: &Value) -> Result<Request, Refusal> {
    let action = release.compiled(0).unwrap();
    let text = arguments.to_string();
    action.bind(
        &action.check(Json::parse(&text).unwrap())?,
        &Bookmark::default(),
    )
}
