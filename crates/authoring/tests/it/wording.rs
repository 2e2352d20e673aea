//! What an agent reads about an action.

use footbridge_engine::{Catalog, Entry, Release};
use serde_json::{Value, json};

use crate::sample::{app, app_of};

fn described(description: &str, schema: Value) -> Value {
    let parameter =
        json!({"name": "x", "in": "query", "description": description, "schema": schema});
    let release = Release::new(app(json!({"/notes": {"get": {"parameters": [parameter]}}})));
    release.tools()[0].input_schema["properties"]["x"]["description"].clone()
}

#[test]
fn constraints_are_spelled_out_unless_the_text_covers_them() {
    let bounded = json!({"type": "integer", "minimum": 1, "maximum": 50});
    assert_eq!(
        described("How many", bounded.clone()),
        "How many. At least 1. At most 50"
    );
    assert_eq!(described("From 1 to 50.", bounded), "From 1 to 50.");
    assert_eq!(
        described("", json!({"type": "string", "format": "date"})),
        "A date, as YYYY-MM-DD"
    );
    assert_eq!(
        described("", json!({"type": "string", "pattern": "^(?!x)"})),
        "Must match ^(?!x)"
    );
    let mislabelled = json!({"type": "string", "format": "date-time", "example": "2008-01-02"});
    assert_eq!(described("", mislabelled), "Example: 2008-01-02");
}

#[test]
fn a_rule_at_the_end_of_a_long_text_survives() {
    let text = format!(
        "Whose notes. {}Give either an id or an email.",
        "It is well liked. ".repeat(60)
    );
    let short = described(&text, json!({"type": "string"}));
    assert!(
        short
            .as_str()
            .is_some_and(|short| short.len() < 300 && short.ends_with("an id or an email."))
    );
}

#[test]
fn advice_names_what_confuses_agents() {
    let release = Release::new(app_of(&[
        "GET /a/{id} getA",
        "GET /b/{id} getB Get one",
        "GET /notes listNotes Get one",
    ]));
    let advice: Vec<_> = footbridge_authoring::advice(&release)
        .into_iter()
        .map(|advice| (advice.kind, advice.about[0].clone()))
        .collect();
    let expected = [
        ("no_description", "get_a"),
        ("look_alike", "get_b and list_notes"),
        ("unpaged_list", "list_notes"),
    ];
    assert_eq!(
        advice[..3],
        expected.map(|(kind, about)| (kind, about.to_owned()))
    );
}

#[test]
fn search_knows_everyday_words_and_brings_the_supplier() {
    let release = Release::new(app_of(&[
        "GET /customers - List customers",
        "GET /products - List products",
        "PATCH /products/{id} - Update a product",
        "PATCH /customers/{id} - Update a customer",
    ]));
    let found = release.best_matches("rename a client", 3, &|_| true);
    let names: Vec<_> = found.iter().map(Entry::name).collect();
    assert_eq!(names[0], "update_customer");
    assert!(names.contains(&"list_customers".to_owned()));
}
