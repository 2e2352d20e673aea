//! What else follows when the reach of a stored app's actions changes.

use footbridge_app::{App, Level, OAuth, Reach};
use footbridge_authoring::{Switch, changes_from, draft, switch};
use footbridge_engine::Release;
use serde_json::json;

use crate::sample::{app_of, read};

/// Each action needs a scope of its own, and all are marked as listed.
fn app_with_scopes(count: usize) -> App {
    let mut paths = json!({});
    for number in 0..count {
        let security = json!([{"oauth": [format!("scope{number}")]}]);
        paths[format!("/things{number}")] = json!({"get": {"security": security}});
    }
    let token_url = "https://api.example.com/token";
    let flows = json!({"clientCredentials": {"tokenUrl": token_url, "scopes": {}}});
    let mut app = draft(read(&json!({
        "openapi": "3.1.0",
        "servers": [{"url": "https://api.example.com"}],
        "components": {"securitySchemes": {"oauth": {"type": "oauth2", "flows": flows}}},
        "paths": paths,
    })));
    app.settings.oauth = Some(OAuth::default());
    for action in &mut app.actions {
        action.settings.set_reach(Reach::Listed);
    }
    app
}

#[test]
fn the_review_names_a_scope_that_is_no_longer_asked_for() {
    let old = app_with_scopes(2);
    let mut new = old.clone();
    new.actions[1].settings.set_reach(Reach::Searchable);
    let changes = changes_from(&Release::new(new), Some(&Release::new(old)));
    let lost = "scope1 is a scope that OAuth no longer asks for";
    assert!(changes.iter().any(|change| change.message == lost));
}

#[test]
fn an_app_with_all_of_many_actions_on_keeps_its_scopes_when_some_are_listed() {
    let mut app = app_with_scopes(50);
    switch(&mut app, Switch::All);
    assert!(app.count_listed() < 50);
    assert_eq!(app.scopes().len(), 50);
}

#[test]
fn no_action_is_switched_on_at_the_level_of_less_careful_rules() {
    for how in [Switch::All, Switch::Everyday] {
        let mut app = app_of(&["POST /members/{id}/ban banMember"]);
        app.actions[0].settings.level = Level::Write;
        app.actions[0].settings.set_reach(Reach::Off);
        switch(&mut app, how);
        assert_eq!(app.actions[0].settings.level, Level::Confirm);
    }
}
