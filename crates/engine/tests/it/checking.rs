//! Our check of arguments, against an independent validator.

use fastrand::Rng;
use footbridge_engine::Release;
use serde_json::{Value, json};

use crate::sample::{app, request};

fn schema(rng: &mut Rng, depth: usize) -> Value {
    match rng.usize(..if depth == 0 { 4 } else { 8 }) {
        0 => json!({"type": "integer", "minimum": rng.i8(-2..3), "multipleOf": rng.u8(1..3)}),
        1 => json!({"type": "number", "exclusiveMaximum": rng.i8(..4).max(0)}),
        2 => json!({"type": "string", "maxLength": rng.u8(1..4), "pattern": "^[aé]"}),
        3 => json!({"enum": ["a", "b"]}),
        4 => {
            json!({
                "type": "array",
                "items": schema(rng, depth - 1),
                "maxItems": 2,
                "uniqueItems": rng.bool(),
            })
        }
        5 => json!({"anyOf": [schema(rng, depth - 1), schema(rng, depth - 1)]}),
        6 => {
            json!({
                "type": "object",
                "additionalProperties": schema(rng, depth - 1),
                "minProperties": 1,
            })
        }
        _ => {
            json!({
                "type": "object",
                "properties": {"a": schema(rng, depth - 1), "b": schema(rng, depth - 1)},
                "required": ["a"],
                "additionalProperties": false,
            })
        }
    }
}

/// Never null, or text that spells another type: those are converted on purpose.
fn value(rng: &mut Rng, depth: usize) -> Value {
    match rng.usize(..if depth == 0 { 4 } else { 6 }) {
        0 | 1 => json!(rng.i8(-1..5)),
        2 => json!(rng.choice(["a", "b", "éé", "abcd"])),
        3 => rng.choice([json!(0.5), json!(true), json!("a")]).unwrap(),
        4 => (0..rng.usize(..4)).map(|_| value(rng, depth - 1)).collect(),
        _ => ["a", "b", "c"]
            .into_iter()
            .take(rng.usize(..4))
            .map(|key| (key, value(rng, depth - 1)))
            .collect(),
    }
}

#[test]
fn the_check_agrees_with_a_json_schema_validator() {
    let (mut rng, mut verdicts) = (Rng::with_seed(2), [0, 0]);
    for _ in 0..200 {
        let schema = schema(&mut rng, 2);
        let body =
            json!({"content": {"application/json": {"schema": {"properties": {"v": schema}}}}});
        let release = Release::new(app(json!({"/notes": {"post": {"requestBody": body}}})));
        let validator = jsonschema::draft202012::new(&schema).unwrap();
        for _ in 0..40 {
            let value = value(&mut rng, 2);
            let outcome = request(&release, &json!({"v": value}));
            assert_eq!(
                outcome.is_ok(),
                validator.is_valid(&value),
                "{value} against {schema}: {outcome:?}"
            );
            verdicts[usize::from(outcome.is_ok())] += 1;
        }
    }
    assert!(verdicts.iter().all(|count| *count > 500), "{verdicts:?}");
}

/// What a call is told about `value`, or nothing where it is accepted.
fn refusal_of(schema: &Value, value: &Value) -> Option<String> {
    let body = json!({"content": {"application/json": {"schema": {"properties": {"v": schema}}}}});
    let release = Release::new(app(json!({"/notes": {"post": {"requestBody": body}}})));
    request(&release, &json!({"v": value}))
        .err()
        .map(|refusal| refusal.message)
}

#[test]
fn a_long_text_is_called_a_mismatch_only_when_it_is_one() {
    let long = "a".repeat(300_000);
    let short = "a".repeat(40);
    for (pattern, valid, invalid) in [
        (
            r"(?=.*\d)(?=.*[A-Z]).{8,}",
            format!("{long}1A"),
            format!("{long}1"),
        ),
        (
            r"^(?!.*\.\.)(?=.*\d)[a-z0-9.]+$",
            format!("{long}.1"),
            format!("{long}..1"),
        ),
        (
            r"^((?!--).)*$",
            format!("{long}-"),
            format!("{short}--{long}"),
        ),
        (r"^[a-z.]+(?<!\.)$", long.clone(), format!("{long}!")),
        (r"^(['x])a*\1$", format!("x{long}x"), format!("b{long}b")),
        (
            r"^((a|aa)+(?=b)b|a+c)$",
            format!("{short}c"),
            format!("{short}!"),
        ),
    ] {
        let schema = json!({"type": "string", "pattern": pattern});
        assert_eq!(refusal_of(&schema, &json!(valid)), None, "{pattern}");
        assert!(
            refusal_of(&schema, &json!(invalid))
                .unwrap()
                .contains("must match"),
            "{pattern}"
        );
    }
}

#[test]
fn an_undecided_pattern_does_not_count_as_a_match_of_what_is_banned() {
    let schema = json!({"type": "string", "not": {"pattern": r"^a+(?<!a)$"}});
    assert_eq!(refusal_of(&schema, &json!("a".repeat(10_000))), None);
}

#[test]
fn many_wrong_items_give_the_first_problems_and_hide_no_other_argument() {
    let properties = json!({"tags": {"items": {"enum": ["a", "b"]}}, "size": {"type": "integer"}});
    let body = json!({"content": {"application/json": {"schema": {"properties": properties}}}});
    let mut app = app(json!({"/notes": {"post": {"requestBody": body}}}));
    let wrong = json!(vec!["x"; 50_000]);
    let refusal = request(&Release::new(app.clone()), &json!({"tags": wrong})).unwrap_err();
    assert!(
        refusal
            .message
            .contains(r#"tags[19] must be one of "a", "b", not "x""#)
    );
    assert!(
        refusal.message.contains("There are more problems")
            && !refusal.message.contains("tags[20]")
    );

    // What is wrong with a pinned value is not the agent's to hear, and must not end the check.
    let pinned = footbridge_api::Json::parse(&wrong.to_string())
        .unwrap()
        .to_static();
    app.actions[0]
        .settings
        .inputs
        .entry("body.tags".into())
        .or_default()
        .pinned = Some(pinned);
    let refusal = request(&Release::new(app), &json!({"size": "large"})).unwrap_err();
    assert_eq!(refusal.arguments, ["size"]);
}

#[test]
fn many_items_are_accepted_by_many_choices_or_branches() {
    let numbers: Vec<_> = (0..500).collect();
    let constants: Vec<_> = numbers
        .iter()
        .map(|number| json!({"const": number}))
        .collect();
    let kind = |number| json!({"properties": {"kind": {"const": format!("k{number}")}}});
    let kinds: Vec<_> = (0..200).map(kind).collect();
    for (items, valid, invalid) in [
        (json!({"enum": numbers}), json!(499.0), json!(500)),
        (json!({"oneOf": constants}), json!(499), json!(500)),
        (
            json!({"oneOf": kinds}),
            json!({"kind": "k199"}),
            json!({"kind": "k200"}),
        ),
    ] {
        let schema = json!({"type": "array", "items": items});
        let mut values = vec![valid; 10_000];
        assert_eq!(refusal_of(&schema, &json!(values)), None);
        values.push(invalid);
        assert!(
            refusal_of(&schema, &json!(values))
                .unwrap()
                .contains("v[10000]")
        );
    }
}

#[test]
fn a_misspelling_is_found_behind_thousands_of_unknown_fields() {
    let listed: serde_json::Map<_, _> = (0..200)
        .map(|at| (format!("colour_{at}"), json!({})))
        .collect();
    let mut given: serde_json::Map<_, _> =
        (0..3_000).map(|at| (format!("x{at}"), json!(1))).collect();
    let schema = json!({"properties": listed});
    assert_eq!(refusal_of(&schema, &json!(given)), None);
    given.insert("color_77".into(), json!(1));
    assert!(
        refusal_of(&schema, &json!(given))
            .unwrap()
            .contains("did you mean colour_77?")
    );
}
