//! Reading sources: their flaws, their limits, and what they may refer to.

use axum::http::StatusCode;
use axum::response::IntoResponse;
use serde_json::{Map, Value, json};

use crate::support::{Api, Folder, assert_has, document, footbridge, inspect, json_text, notes};

async fn refusal(source: impl Into<Vec<u8>>) -> String {
    footbridge(&["inspect", "-"])
        .input(source)
        .run()
        .await
        .refusal()
        .to_owned()
}

fn with_body(schema: Value) -> Value {
    document(json!({
        "/notes": {
            "post": {
                "operationId": "createNote",
                "requestBody": {"content": {"application/json": {"schema": schema}}},
            },
            "get": {"operationId": "listNotes"},
        },
    }))
}

#[tokio::test]
async fn each_limit_is_named() {
    assert_has(&refusal(vec![b' '; (64 << 20) + 1]).await, "64 MB");
    assert_has(
        &refusal(format!("{{\"a\": {}", "[".repeat(100_000))).await,
        "128 levels",
    );
    assert_has(
        &refusal(format!("openapi: 3.0.0\na: {}", "[".repeat(100_000))).await,
        "128 levels",
    );
    let paths: Map<_, _> = (0..=20_000)
        .map(|at| (format!("/p{at}"), json!({"get": {}})))
        .collect();
    assert_has(
        &refusal(document(paths.into()).to_string()).await,
        "20,000 operations",
    );
}

#[tokio::test]
async fn what_is_no_description_is_named() {
    assert_has(&refusal("").await, "empty");
    assert_has(
        &refusal(r#"{"openapi": "3.0.0", "paths": {"#).await,
        "line 1",
    );
    assert_has(
        &refusal(r#"{"swaggerVersion": "1.2", "apis": []}"#).await,
        "Swagger 2.0 and OpenAPI 3.0",
    );
}

#[tokio::test]
async fn aliases_that_explode_are_refused() {
    let mut yaml = "openapi: 3.0.0\npaths: {}\na0: &a0 [x]\n".to_owned();
    for level in 1..40 {
        yaml += &format!(
            "a{level}: &a{level} [{}]\n",
            vec![format!("*a{}", level - 1); 9].join(", ")
        );
    }
    assert_has(&refusal(yaml).await, "aliases");
}

#[tokio::test]
async fn references_that_double_at_every_level_stay_small() {
    for keyword in ["properties", "allOf", "oneOf"] {
        let mut source = with_body(json!({"$ref": "#/components/schemas/s0"}));
        let schema = |level| {
            let next = json!({"$ref": format!("#/components/schemas/s{}", level + 1)});
            let both = if keyword == "properties" {
                json!({"a": next, "b": next})
            } else {
                json!([next, next])
            };
            (
                format!("s{level}"),
                if level == 60 {
                    json!({"type": "object"})
                } else {
                    json!({keyword: both})
                },
            )
        };
        source["components"] = json!({"schemas": (0..=60).map(schema).collect::<Map<_, _>>()});
        let action = &inspect(source).await["actions"][0];
        assert!(
            action["on"] == true && action["input_schema"].to_string().len() < 16_384,
            "{keyword}"
        );
    }
}

#[tokio::test]
async fn a_flaw_costs_only_its_own_operation() {
    let mut source = notes();
    source["paths"]["/notes"]["get"]["parameters"] =
        json!([{"$ref": "#/components/parameters/gone"}]);
    let report = inspect(source).await;
    assert_eq!(report["warnings"][0]["at"], "/paths/~1notes/get");
    assert!(
        report["actions"]
            .as_array()
            .unwrap()
            .iter()
            .skip(1)
            .all(|action| action["on"] == true)
    );
}

#[tokio::test]
async fn a_byte_order_mark_and_utf_16_read_the_same() {
    let text = format!("\u{feff}{:#}", notes()).replace('\n', "\r\n");
    for bytes in [
        text.clone().into_bytes(),
        text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        let report = footbridge(&["inspect", "-", "--all", "--json"])
            .input(bytes)
            .run()
            .await
            .json();
        assert_eq!(report, inspect(notes()).await);
    }
}

#[tokio::test]
async fn yaml_whose_lines_end_in_a_carriage_return_is_read() {
    let lines = [
        "info: {title: Notes}",
        "openapi: 3.1.0",
        "paths: {/notes: {get: {}}}",
    ];
    let report = inspect(lines.join("\r")).await;
    assert_eq!(report["actions"][0]["name"], "list_notes");
}

#[tokio::test]
async fn a_file_refers_only_within_its_own_tree() {
    let folder = Folder::new();
    let outside = folder.write("outside.yaml", "properties: {leaked: {type: string}}");
    folder.write("api/parts/note.yaml", "properties: {title: {type: string}}");
    std::os::unix::fs::symlink(&outside, folder.path("api/link.yaml")).unwrap();
    let report = async |reference: &str| {
        let path = folder.write(
            "api/main.json",
            with_body(json!({"$ref": reference})).to_string(),
        );
        footbridge(&["inspect", &path, "--json"]).run().await.json()
    };
    assert!(
        report("parts/note.yaml").await["actions"][0]["input_schema"]["properties"]["title"]
            .is_object()
    );
    for reference in [
        "../outside.yaml",
        "link.yaml",
        &outside,
        &format!("file://{outside}"),
    ] {
        let report = report(reference).await;
        assert!(!report.to_string().contains("leaked"));
        assert_has(
            &report["warnings"].to_string(),
            "outside the source's folder",
        );
    }
}

#[tokio::test]
async fn a_link_refers_only_to_its_own_origin_and_the_api_is_not_called() {
    let elsewhere = Api::answering(json!({"type": "object"})).await;
    let mut source = with_body(
        json!({"allOf": [{"$ref": "note.json"}, {"$ref": format!("{}/x", elsewhere.url)}]}),
    );
    source["servers"] = json!([{"url": "/{version}", "variables": {"version": {"default": "v2"}}}]);
    let site = Api::start(move |received| match received.path.as_str() {
        "/docs/api.json" => json_text(source.to_string()),
        "/docs/note.json" => json_text(r#"{"properties": {"title": {"type": "string"}}}"#),
        _ => StatusCode::NOT_FOUND.into_response(),
    })
    .await;
    let report = footbridge(&["inspect", &format!("{}/docs/api.json", site.url), "--json"])
        .run()
        .await
        .json();
    assert_eq!(report["base_url"], format!("{}/v2", site.url));
    assert_has(
        &report["warnings"].to_string(),
        "not on the source's own origin",
    );
    assert_eq!((site.received().len(), elsewhere.received().len()), (2, 0));
}

#[tokio::test]
async fn stray_control_characters_are_left_out_with_a_warning() {
    for source in [
        "openapi: 3.0.3\npaths:\n  /bells:\n    get:\n      summary: \"Ring\u{92} the\u{8} \
         bells\"\n",
        "openapi: 3.0.3\npaths:\n  /bells:\n    get: # a note\n      summary: Ring\0 the bells\n\
         \u{c}\n\u{1a}",
        "{\"openapi\": \"3.0.3\",\n\n\n\n\"paths\": {\"/bells\": {\"get\": {\"summary\": \"Ring \
         the \u{1b}bells\"}}}}",
    ] {
        let report = footbridge(&["inspect", "-", "--json"])
            .input(source)
            .run()
            .await
            .json();
        assert_eq!(report["actions"][0]["description"], "Ring the bells");
        assert_has(
            &report["warnings"].to_string(),
            "control characters are left out; the first is on line 5",
        );
    }
}

#[tokio::test]
async fn no_break_spaces_from_a_web_page_are_read_as_spaces() {
    let source =
        "openapi:_3.0.3\npaths:\n_ /bells:\n_ _ get:\n_ _ _ summary: Ring\n".replace('_', "\u{a0}");
    let report = footbridge(&["inspect", "-", "--json"])
        .input(source)
        .run()
        .await
        .json();
    assert_eq!(report["actions"][0]["description"], "Ring");
    assert_has(
        &report["warnings"].to_string(),
        "no-break spaces are read as spaces; the first is on line 1",
    );
}
