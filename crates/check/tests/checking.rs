//! Values against schemas: what passes, what is converted, and what is said of the rest.
#![allow(clippy::unwrap_used, clippy::indexing_slicing)]

use footbridge_api::Json;
use footbridge_check::{Checker, Patterns, Problem};
use footbridge_import::json_schema;

/// The value as it would be sent, or else a sentence for each problem.
fn checked(schema: &str, value: &str) -> Result<String, Vec<String>> {
    let schema = Json::parse(schema).unwrap();
    let (graph, ids, _) = json_schema::read(Json::Null, vec![schema]).unwrap();
    let mut value = Json::parse(value).unwrap();
    let problems = Checker::new(&Patterns::default()).run(&mut value, &graph.combined(ids[0]));
    if problems.is_empty() {
        return Ok(value.to_text());
    }
    Err(problems.iter().map(Problem::sentence).collect())
}

#[test]
fn a_string_is_converted_only_where_no_string_is_allowed() {
    assert_eq!(checked(r#"{"type": "integer"}"#, r#""7""#).unwrap(), "7");
    let either = r#"{"type": ["integer", "string"]}"#;
    assert_eq!(checked(either, r#""7""#).unwrap(), r#""7""#);
}

#[test]
fn numbers_are_compared_as_they_are_written() {
    let schema = r#"{"type": "integer", "maximum": 9007199254740992}"#;
    assert!(checked(schema, "9007199254740992").is_ok());
    assert!(checked(schema, "9007199254740993").is_err());
}

#[test]
fn a_problem_says_where_it_is_and_what_would_be_right() {
    let schema = r#"{"properties": {"rows": {"items": {"properties": {"size": {"minimum": 1}}}}}}"#;
    let problems = checked(schema, r#"{"rows": [{"size": 2}, {"size": 0}]}"#).unwrap_err();
    assert_eq!(problems.len(), 1);
    assert!(problems[0].starts_with("rows[1].size must be at least 1"));
}
