//! Findings and updates.

use fastrand::Rng;
use footbridge_app::{ActionEdit, App, Level};
use footbridge_authoring::draft;
use footbridge_authoring::drift::{Drift, Kind};
use footbridge_engine::Release;
use serde_json::{Value, json};

use crate::sample::{read, request};

const POST: &str = "/paths/~1boards~1{board}~1notes/post";
const BODY: &str = "/components/schemas/New";
const NOTE: &str = "/components/schemas/Note";

fn source() -> Value {
    let content = |name| {
        json!({
            "content": {
                "application/json": {"schema": {"$ref": format!("#/components/schemas/{name}")}},
            },
        })
    };
    json!({
        "openapi": "3.0.3",
        "servers": [{"url": "https://api.example.com/v1"}],
        "security": [{"key": []}],
        "paths": {
            "/boards/{board}/notes": {
                "post": {
                    "operationId": "createNote",
                    "summary": "Create a note",
                    "parameters": [
                        {
                            "name": "board",
                            "in": "path",
                            "required": true,
                            "schema": {"type": "integer"},
                        },
                        {
                            "name": "mode",
                            "in": "query",
                            "schema": {"type": "string", "enum": ["a", "b", "c"]},
                        },
                    ],
                    "requestBody": content("New"),
                    "responses": {"201": content("Note")},
                },
            },
        },
        "components": {
            "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}},
            "schemas": {
                "New": {
                    "type": "object",
                    "required": ["title"],
                    "properties": {
                        "title": {"type": "string", "maxLength": 80},
                        "size": {"type": "integer"},
                        "tags": {
                            "type": "array",
                            "items": {
                                "properties": {
                                    "name": {"type": "string"},
                                    "rank": {"type": "number"},
                                },
                            },
                        },
                    },
                },
                "Note": {
                    "type": "object",
                    "properties": {
                        "id": {"type": "integer"},
                        "email": {"type": "string"},
                        "author": {
                            "properties": {
                                "name": {"type": "string"},
                                "age": {"type": "integer"},
                                "notes": {"items": {"$ref": "#/components/schemas/Note"}},
                            },
                        },
                    },
                },
            },
        },
    })
}

/// A place, a key there, and its new value, or null to remove it.
type Edit = (String, &'static str, Value);

fn changes() -> Vec<(Edit, Option<Kind>)> {
    let at =
        |base: &str, rest: &str, key, value, kind| ((format!("{base}{rest}"), key, value), kind);
    vec![
        at(
            POST,
            "",
            "deprecated",
            json!(true),
            Some(Kind::OperationDeprecated),
        ),
        at(
            POST,
            "/parameters/1",
            "required",
            json!(true),
            Some(Kind::InputNowRequired),
        ),
        at(
            POST,
            "/parameters/1/schema",
            "enum",
            json!(["a", "b", "d"]),
            Some(Kind::ChoiceGone),
        ),
        at(
            BODY,
            "/properties",
            "size",
            Value::Null,
            Some(Kind::InputGone),
        ),
        at(
            BODY,
            "/properties",
            "mode",
            json!({"type": "string"}),
            Some(Kind::InputAdded),
        ),
        at(
            BODY,
            "/properties/title",
            "maxLength",
            json!(40),
            Some(Kind::InputLimitsChanged),
        ),
        at(
            BODY,
            "/properties/tags/items/properties/rank",
            "type",
            json!("integer"),
            Some(Kind::InputTypeChanged),
        ),
        at(
            BODY,
            "/properties/tags/items",
            "required",
            json!(["name"]),
            Some(Kind::InputNowRequired),
        ),
        at(
            NOTE,
            "/properties/author/properties",
            "age",
            Value::Null,
            Some(Kind::ResponseFieldGone),
        ),
        at(
            NOTE,
            "",
            "type",
            json!("array"),
            Some(Kind::ResponseRootGone),
        ),
        at(
            "/components/securitySchemes",
            "",
            "key",
            json!({"type": "apiKey", "in": "header", "name": "X-Key"}),
            Some(Kind::SignInChanged),
        ),
        at(
            "/servers/0",
            "",
            "url",
            json!("https://api.example.org/v1"),
            Some(Kind::AddressChanged),
        ),
        at(POST, "", "summary", json!("Make a note"), None),
        at(POST, "/parameters/0/schema", "type", json!("string"), None),
        at(POST, "/parameters/1/schema", "enum", Value::Null, None),
        at(BODY, "", "required", json!([]), None),
        at(BODY, "/properties/title", "maxLength", json!(200), None),
        at(NOTE, "/properties", "more", json!({"type": "string"}), None),
        at(
            NOTE,
            "/properties",
            "author",
            json!({"type": "object"}),
            None,
        ),
        at(
            NOTE,
            "/properties",
            "author",
            json!({"properties": {"name": {}}, "additionalProperties": true}),
            None,
        ),
    ]
}

fn edited(edits: impl IntoIterator<Item = Edit>) -> Value {
    let mut source = source();
    for (place, key, value) in edits {
        let Some(holder) = source.pointer_mut(&place).and_then(Value::as_object_mut) else {
            continue;
        };
        drop(if value.is_null() {
            holder.remove(key)
        } else {
            holder.insert(key.into(), value)
        });
    }
    source
}

fn kinds(app: &App, docs: &Value) -> Vec<Kind> {
    Drift::new(app, read(docs))
        .findings()
        .iter()
        .map(|finding| finding.kind)
        .collect()
}

fn updated(app: &App, docs: &Value) -> App {
    let (app, held) = Drift::new(app, read(docs)).updated(|_| true, &[]).unwrap();
    assert!(held.is_empty() && app.validate().is_ok(), "{held:?}");
    app
}

#[test]
fn each_change_gives_its_one_finding_or_none() {
    let app = draft(read(&source()));
    for (edit, kind) in changes() {
        assert_eq!(
            kinds(&app, &edited([edit.clone()])),
            Vec::from_iter(kind),
            "{edit:?}"
        );
    }
    assert_eq!(
        kinds(
            &app,
            &edited([(
                "/paths/~1boards~1{board}~1notes".into(),
                "post",
                Value::Null
            )])
        ),
        [Kind::OperationGone]
    );
}

#[test]
fn the_same_api_written_another_way_gives_none() {
    let app = draft(read(&source()));
    let moved = source()
        .to_string()
        .replace("/v1", "")
        .replace("/boards/{board}", "/v1/boards/{id}")
        .replace("\"board\"", "\"id\"")
        .replace("New\"", "Input\"");
    let mut swagger = source();
    let operation = swagger.pointer_mut(POST).unwrap();
    operation["responses"]["201"] =
        operation["responses"]["201"]["content"]["application/json"].clone();
    operation.as_object_mut().unwrap().remove("requestBody");
    operation["parameters"].as_array_mut().unwrap().push(
        json!({"name": "b", "in": "body", "schema": {"allOf": [{"$ref": format!("#{BODY}")}]}}),
    );
    for docs in [
        serde_json::from_str(&moved).unwrap(),
        serde_json::from_str(
            &swagger
                .to_string()
                .replace("\"openapi\":\"3.0.3\"", "\"swagger\":\"2.0\""),
        )
        .unwrap(),
    ] {
        assert_eq!(kinds(&app, &docs), []);
        assert!(
            request(
                &Release::new(updated(&app, &docs)),
                &json!({"board": 1, "title": "a"})
            )
            .unwrap()
            .url()
            .ends_with("/v1/boards/1/notes")
        );
    }
}

#[test]
fn a_renamed_hidden_field_is_said_and_outlasts_an_update() {
    let mut app = draft(read(&source()));
    app.actions[0].settings.hide("email");
    let docs =
        serde_json::from_str(&source().to_string().replace("\"email\"", "\"contact\"")).unwrap();
    let mut app = updated(&app, &docs);
    assert_eq!(
        Drift::new(&app, read(&docs)).findings()[0].message,
        "email, which is hidden, seems renamed to contact, which is not."
    );
    app.actions[0].settings.hide("contact");
    assert_eq!(kinds(&updated(&app, &docs), &docs), []);
}

#[test]
fn a_declined_change_stays_a_finding_and_a_higher_level_is_offered() {
    let app = draft(read(&source()));
    let docs = edited(
        changes()
            .into_iter()
            .take(6)
            .skip(1)
            .map(|(edit, _)| edit)
            .chain([(POST.into(), "summary", json!("Remove a note"))]),
    );
    let (app, _) = Drift::new(&app, read(&docs))
        .updated(
            |offer| !offer.message.contains("size") && !offer.message.contains("query"),
            &[],
        )
        .unwrap();
    assert_eq!(
        kinds(&app, &docs),
        [Kind::InputNowRequired, Kind::InputGone, Kind::ChoiceGone]
    );
    assert_eq!(app.actions[0].settings.level, Level::Delete);
}

#[test]
fn after_any_edit_and_change_an_update_keeps_the_settings() {
    let mut rng = Rng::with_seed(6);
    let text = |text: &str| text.to_owned();
    let edits = [
        ActionEdit::Rename(text("jot")),
        ActionEdit::Describe(text("Mine")),
        ActionEdit::Level(Level::Confirm),
        ActionEdit::Hide(text("email")),
        ActionEdit::Untrusted(text("author.name"), true),
        ActionEdit::RenameInput(text("title"), Some(text("text"))),
        ActionEdit::DescribeInput(text("size"), Some(text("How large"))),
        ActionEdit::Pin(text("size"), Some(text("3"))),
        ActionEdit::Pin(text("mode"), Some(text("a"))),
    ];
    for _ in 0..300 {
        let mut app = draft(read(&source()));
        app.edit_action(
            "create_note",
            &edits
                .iter()
                .filter(|_| rng.bool())
                .cloned()
                .collect::<Vec<_>>(),
        )
        .unwrap();
        app.settings.notes = text("Be brief");
        let docs = edited(
            changes()
                .into_iter()
                .map(|(edit, _)| edit)
                .filter(|_| rng.usize(..3) == 0),
        );
        let after = updated(&app, &docs);
        assert!(
            footbridge_authoring::edits_since(&after, &app)
                .iter()
                .all(|change| change.message.contains("which was pinned to"))
        );
        let left = Drift::new(&after, read(&docs));
        let before = kinds(&app, &docs);
        let is_owners = |kind: &Kind| {
            matches!(
                kind,
                Kind::OperationDeprecated | Kind::ResponseRootGone | Kind::AddressChanged
            )
        };
        assert_eq!(
            kinds(&after, &docs),
            before.into_iter().filter(is_owners).collect::<Vec<_>>()
        );
        assert!(
            left.findings()
                .iter()
                .all(|finding| finding.advice.is_some())
                && left.offers().is_empty(),
            "{:?}",
            left.offers()
        );
    }
}
