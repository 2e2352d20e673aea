//! Edits, and what may be kept of them.
#![allow(clippy::unwrap_used, clippy::indexing_slicing)]

use footbridge_api::{Operation, Parameter, Place, SchemaId, Schemas, Style, Template};
use footbridge_app::{Action, ActionEdit, App, AppSettings, SourceInfo, Violation};
use footbridge_error::{Cause, Remedy};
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
    app.assign_ids();
    app
}

fn shop() -> App {
    app_of(&[
        ("GET", "/orders/{id}", "get_order"),
        ("POST", "/orders", "create_order"),
    ])
}

#[test]
fn an_edit_that_fails_undoes_those_before_it() {
    let mut app = shop();
    let edits = [
        ActionEdit::Rename("read_order".into()),
        ActionEdit::Pin("number".into(), Some("7".into())),
    ];
    let error = app.edit_action("get_order", &edits).unwrap_err();
    assert_eq!(
        error.to_string(),
        "get_order: it has no input number. Its inputs are: id"
    );
    assert_eq!(app.actions, shop().actions);
}

#[test]
fn validation_says_where_an_exported_file_has_the_value() {
    let mut app = shop();
    assert_eq!(app.validate(), Ok(()));
    app.edit_action("create_order", &[ActionEdit::Rename("get_order".into())])
        .unwrap();
    let error = app.validate().unwrap_err();
    assert_eq!(*error.violation, Violation::ActionNameTaken);
    assert_eq!(error.path, ["actions", "1", "name"]);
    assert_eq!(error.to_string(), "get_order: another action has that name");
}

#[test]
fn a_pin_cannot_climb_out_of_its_path() {
    let mut app = shop();
    app.edit_action(
        "get_order",
        &[ActionEdit::Pin("id".into(), Some("..".into()))],
    )
    .unwrap();
    let error = app.validate().unwrap_err();
    assert_eq!(error.path, ["actions", "0", "inputs", "path.id", "pinned"]);
}

#[test]
fn showing_a_field_that_the_app_does_not_hide_has_a_remedy() {
    let error = shop().hide_everywhere("email", false).unwrap_err();
    assert_eq!(error.to_string(), "email is not hidden for the whole app");
    assert_eq!(error.remedy(), Some(Remedy::ShowInAction));
}

fn queries() -> App {
    app_of(&[
        ("POST", "/graphql", "get_user"),
        ("POST", "/graphql", "get_order"),
        ("PUT", "/orders", "replace_order"),
    ])
}

fn previewer_name(app: &App) -> &str {
    let mut actions = app.actions.iter();
    let preview = actions.find_map(|action| action.settings.preview.as_ref());
    let (_, read) = app.with_id(&preview.unwrap().read).unwrap();
    &read.settings.name
}

#[test]
fn a_preview_runs_the_chosen_one_of_two_actions_at_an_endpoint() {
    let mut app = queries();
    let preview = ActionEdit::Preview(Some(("get_order".into(), Vec::new())));
    app.edit_action("replace_order", &[preview]).unwrap();
    app.edit_action("get_order", &[ActionEdit::Rename("read_order".into())])
        .unwrap();
    let stored: App = serde_json::from_str(&serde_json::to_string(&app).unwrap()).unwrap();
    assert_eq!(previewer_name(&stored), "read_order");
}

#[test]
fn what_was_stored_without_ids_means_the_same_actions() {
    let mut stored = serde_json::to_value(queries()).unwrap();
    assert_eq!(stored["actions"][0].get("id"), None);
    stored["actions"][2]["settings"]["preview"] = json!({"endpoint": "POST /graphql"});
    let app: App = serde_json::from_str(&stored.to_string()).unwrap();
    assert_eq!(previewer_name(&app), "get_user");
    assert_eq!(serde_json::to_value(&app).unwrap(), stored);

    let position = |name: &str, endpoint: &str| {
        let reference = json!({"name": name, "endpoint": endpoint});
        app.referred_to(&serde_json::from_value(reference).unwrap())
    };
    assert_eq!(position("get_order", "POST graphql"), Some(1));
    assert_eq!(position("get_team", "POST graphql"), None);
    assert_eq!(position("an_earlier_name", "PUT orders"), Some(2));
}

#[test]
fn a_reference_follows_an_action_that_moves_and_is_imported_again() {
    let mut app = shop();
    let reference = app.actions[1].reference();
    app.actions[1].operation.path = "/purchases".into();
    assert_eq!(app.referred_to(&reference), Some(1));

    let mut imported = app_of(&[
        ("POST", "/orders", "sort_products"),
        ("GET", "/orders/{id}", "get_order"),
        ("POST", "/purchases", "create_purchase"),
    ]);
    imported.take_over_ids(&app);
    assert_eq!(imported.referred_to(&reference), Some(2));
    assert_eq!(imported.validate(), Ok(()));
}

#[test]
fn an_action_keeps_its_references_when_its_twin_goes_and_gets_none_of_the_twins() {
    let old = queries();
    let [user, order, _] = [0, 1, 2].map(|position| old.actions[position].reference());
    let mut alone = app_of(&[("POST", "/graphql", "get_order")]);
    assert_eq!(alone.referred_to(&order), Some(0), "as after a rollback");
    assert_eq!(alone.referred_to(&user), None);
    alone.take_over_ids(&old);
    assert_eq!(alone.referred_to(&order), Some(0));

    let mut other = app_of(&[
        ("POST", "/graphql", "get_order"),
        ("POST", "/graphql", "get_pay"),
    ]);
    other.take_over_ids(&old);
    assert_eq!(other.referred_to(&user), None);
}

#[test]
fn an_import_follows_an_endpoint_that_has_moved_by_its_id_in_the_source() {
    let mut old = shop();
    old.actions[1].operation.id = Some("createOrder".into());
    let mut new = app_of(&[("POST", "/purchases", "create_order")]);
    new.actions[0].operation.id = Some("createOrder".into());
    new.take_over_ids(&old);
    let stored: App = serde_json::from_str(&serde_json::to_string(&new).unwrap()).unwrap();
    assert_eq!(stored.referred_to(&old.actions[1].reference()), Some(0));
}
