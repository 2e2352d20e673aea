//! Our check of arguments, against an independent validator.

use fastrand::Rng;
use footbridge_actions::Release;
use serde_json::{Value, json};

use crate::sample::{app, request};

fn schema(rng: &mut Rng, depth: usize) -> Value {
    match rng.usize(..if depth == 0 { 4 } else { 8 }) {
        0 => json!({"type": "integer", "minimum": rng.i8(-2..3), "multipleOf": rng.u8(1..3)}),
        1 => json!({"type": "number", "exclusiveMaximum": rng.i8(..4).max(0)}),
        2 => json!({"type": "string", "maxLength": rng.u8(1..4), "pattern": "^[aé]"}),
        3 => json!({"enum": ["a", "b"]}),
        4 => {
            json!({"type": "array", "items": schema(rng, depth - 1), "maxItems": 2, "uniqueItems": rng.bool()})
        }
        5 => json!({"anyOf": [schema(rng, depth - 1), schema(rng, depth - 1)]}),
        6 => json!({"type": "object", "additionalProperties": schema(rng, depth - 1), "minProperties": 1}),
        _ => {
            json!({"type": "object", "properties": {"a": schema(rng, depth - 1), "b": schema(rng, depth - 1)},
            "required": ["a"], "additionalProperties": false})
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
        _ => {
            ["a", "b", "c"].into_iter().take(rng.usize(..4)).map(|key| (key, value(rng, depth - 1))).collect()
        }
    }
}

#[test]
fn the_check_agrees_with_a_json_schema_validator() {
    let (mut rng, mut verdicts) = (Rng::with_seed(2), [0, 0]);
    for _ in 0..200 {
        let schema = schema(&mut rng, 2);
        let body = json!({"content": {"application/json": {"schema": {"properties": {"v": schema}}}}});
        let release = Release::new(app(json!({"/notes": {"post": {"requestBody": body}}})));
        let validator = jsonschema::draft202012::new(&schema).unwrap();
        for _ in 0..40 {
            let value = value(&mut rng, 2);
            let outcome = request(&release, &json!({"v": value}));
            assert_eq!(outcome.is_ok(), validator.is_valid(&value), "{value} against {schema}: {outcome:?}");
            verdicts[usize::from(outcome.is_ok())] += 1;
        }
    }
    assert!(verdicts.iter().all(|count| *count > 500), "{verdicts:?}");
}
