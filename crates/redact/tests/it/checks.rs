//! Redacts an answer for an owner who hides `salary`, and compares the result.

use footbridge_api::Json;
use footbridge_redact::{FieldSet, MARK, Redactor};
use serde_json::{Value, json};

fn with_redactor(work: impl FnOnce(&mut Redactor<'_>) -> String) -> String {
    let hidden = FieldSet::new(&["salary".to_owned()]);
    work(&mut Redactor::new(&hidden, &FieldSet::default(), None))
}

fn as_document(text: &str) -> String {
    with_redactor(|redactor| redactor.redact_document(text, "text/plain", false))
}

/// The answer without its secrets, read as JSON if it is that.
pub fn redacted(answer: &str) -> String {
    let Ok(mut value) = Json::parse(answer) else {
        return as_document(answer);
    };
    with_redactor(|redactor| {
        redactor.redact_json(&mut value, answer);
        value.to_text()
    })
}

/// What is left of a text that an answer has in a string.
pub fn as_field(text: &str) -> String {
    let result = redacted(&json!({"file": text}).to_string());
    let result: Value = serde_json::from_str(&result).unwrap();
    result["file"].as_str().unwrap_or_default().to_owned()
}

/// Each text has its secrets between `«` and `»`. Exactly those parts must go, in a whole answer
/// and inside a JSON string. `«"` and `"»` stand for a value whose mark has quotes around it.
pub fn assert_redacted(texts: &[&str]) {
    let mut wrong = Vec::new();
    for text in texts {
        let written = text
            .replace("«\"", "")
            .replace("\"»", "")
            .replace(['«', '»'], "");
        let mut expected = String::new();
        for (position, part) in text.split(['«', '»']).enumerate() {
            match part {
                _ if position % 2 == 0 => expected += part,
                _ if part.starts_with('"') => expected += &format!("\"{MARK}\""),
                _ => expected += MARK,
            }
        }
        let results = [as_field(&written), as_document(&written)];
        if let Some(result) = results.iter().find(|result| **result != expected) {
            wrong.push(format!("wanted {expected:?}\n   got {result:?}"));
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n\n"));
}

/// Each case is an answer, and what must be left of it.
pub fn assert_json(cases: &[(Value, Value)]) {
    for (answer, expected) in cases {
        let result = redacted(&answer.to_string());
        assert_eq!(serde_json::from_str::<Value>(&result).unwrap(), *expected);
    }
}

pub fn assert_json_stays(answers: &[Value]) {
    for answer in answers {
        assert_eq!(redacted(&answer.to_string()), answer.to_string());
    }
}
