//! Requests in plain words, against a small index.
#![allow(clippy::unwrap_used, clippy::indexing_slicing)]

use footbridge_api::{Operation, Parameter, Place, SchemaId, Schemas, Style, Template};
use footbridge_app::inputs::SharedBodies;
use footbridge_app::{Action, App, AppSettings, SourceInfo};
use footbridge_search::Index;
use serde_json::json;

/// An app with one action at each path, which takes the path's placeholders as text.
fn app_of(actions: &[(&str, &str, &str)]) -> App {
    let mut app = App {
        settings: AppSettings {
            name: "Shop".into(),
            ..AppSettings::default()
        },
        source: SourceInfo::default(),
        schemes: Vec::new(),
        actions: Vec::new(),
        schemas: Schemas::default(),
        warnings: Vec::new(),
    };
    for (method, path, name) in actions {
        let parameter = |name: &str| Parameter {
            name: name.to_owned(),
            place: Place::Path,
            description: String::new(),
            required: true,
            deprecated: false,
            schema: SchemaId::TEXT,
            style: Style::Exploded,
            allow_reserved: false,
        };
        let operation = Operation {
            method: (*method).into(),
            path: (*path).into(),
            parameters: Template::parse(path).path_inputs().map(parameter).collect(),
            ..Operation::default()
        };
        let level = if *method == "GET" { "read" } else { "write" };
        let settings = json!({"name": name, "description": name.replace('_', " "), "level": level});
        let settings = serde_json::from_value(settings).unwrap();
        app.actions.push(Action::new(operation, settings));
    }
    app
}

/// The names of the best three actions, of all but the one that is `withheld`.
fn found(request: &str, withheld: &str) -> Vec<String> {
    let app = app_of(&[
        ("GET", "/orders", "list_orders"),
        ("POST", "/orders", "create_order"),
        ("DELETE", "/orders/{id}", "delete_order"),
        ("GET", "/customers", "list_customers"),
    ]);
    let callable: Vec<_> = app.actions.iter().enumerate().collect();
    let index = Index::new(&app, &callable, &SharedBodies::default());
    let name = |position: usize| app.actions[position].settings.name.clone();
    let found = index.find(request, 3, &|position| name(position) != withheld);
    found
        .into_iter()
        .map(|(position, _)| name(position))
        .collect()
}

#[test]
fn everyday_words_find_an_action_and_the_look_up_for_its_id() {
    let names = found("get rid of a purchase", "");
    assert_eq!(names[..2], ["delete_order", "list_orders"]);
}

#[test]
fn an_action_that_is_not_offered_is_not_brought_as_a_look_up() {
    let names = found("get rid of a purchase", "list_orders");
    assert_eq!(names, ["delete_order", "create_order"]);
}
