//! A file in base64 loses its secrets, and cannot be written back without them.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use footbridge_api::Json;
use footbridge_redact::{MARK, has_mark};
use serde_json::json;

use crate::checks::{as_field, assert_json_stays, redacted};

fn file(password: &str) -> String {
    let comment = "# Settings of the shop, which the server reads once when it starts???\n";
    format!("{comment}DB_PASSWORD={password}\n{comment}PORT=80\n")
}

fn wrapped(text: &str, width: usize) -> String {
    let lines = text.as_bytes().chunks(width);
    lines
        .map(|line| format!("{}\n", String::from_utf8_lossy(line)))
        .collect()
}

fn is_refused(content: &str) -> bool {
    has_mark(&Json::parse(&json!({"files": [{"content": content}]}).to_string()).unwrap())
}

#[test]
fn a_file_is_decoded_redacted_and_encoded_again() {
    let expected = STANDARD.encode(file(MARK));
    // Each length gives another padding. With none, the answer has no sign of any syntax.
    for password in ["hush", "hush1", "hush12"] {
        let content = STANDARD.encode(file(password));
        assert_eq!(as_field(&content), expected);
        assert_eq!(redacted(&content), expected);
        assert_eq!(as_field(&wrapped(&content, 76)), format!("{expected}\n"));
    }
    assert_eq!(
        as_field(&URL_SAFE_NO_PAD.encode(file("hush"))),
        URL_SAFE_NO_PAD.encode(file(MARK))
    );
}

#[test]
fn base64_is_found_inside_any_syntax() {
    let wrappers: [fn(&str) -> String; 5] = [
        |content| format!("data:text/plain;base64,{content}"),
        |content| format!("<file><content>{content}</content></file>"),
        |content| format!("name: a\nuser_data: {content}\nport: 1\n"),
        |content| format!("got {}", json!({"content": content})),
        |content| STANDARD.encode(json!({"content": content}).to_string()),
    ];
    for wrap in wrappers {
        let result = as_field(&wrap(&STANDARD.encode(file("hush"))));
        assert_eq!(result, wrap(&STANDARD.encode(file(MARK))));
        assert!(is_refused(&result), "{result}");
    }
}

#[test]
fn bytes_that_are_not_utf8_are_kept() {
    let latin =
        |password: &str| STANDARD.encode([b"# caf\xe9\n", file(password).as_bytes()].concat());
    assert_eq!(as_field(&latin("hush")), latin(MARK));
}

#[test]
fn base64_with_no_secret_stays_as_it_was_written() {
    assert_json_stays(&[json!({
        "content": wrapped(&STANDARD.encode(file("${DB_PASSWORD}")), 60),
        "image": STANDARD.encode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR password=abc1"),
        "node_id": STANDARD.encode("011:AccessToken:12345"),
        "next_cursor": STANDARD.encode(r#"{"token":"abc123","page":2}"#),
    })]);
}

#[test]
fn the_mark_is_recognised_in_base64_at_any_offset_and_width() {
    for shift in 0..3 {
        let content = STANDARD.encode(" ".repeat(shift) + &file(MARK));
        assert!(is_refused(&content) && is_refused(&wrapped(&content, 10)));
    }
    assert!(!is_refused(&STANDARD.encode(file("hush"))));
}
