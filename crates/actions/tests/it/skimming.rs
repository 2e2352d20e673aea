//! A long list that is read only in part gives the same pages as one that is read whole.

use fastrand::Rng;
use footbridge_actions::{Bookmark, Release};
use serde_json::{Value, json};

use crate::sample::{app_of, result_text};

/// Half an emoji, which only the whole reading can mend, and what that makes of it.
const MARKS: [&str; 2] = [r"\ud83d", r"\ufffd"];

fn item(rng: &mut Rng, kind: usize, at: usize) -> Value {
    let padding = "word ".repeat(rng.usize(30..50));
    match kind {
        0 => json!({"id": at}),
        1 => {
            json!({"id": at, "title": "A title", "body": padding, "user": {"login": "ann", "email": "a@example.com"}})
        }
        2 => json!({"key": "colour", "value": "red", "type": "text", "about": padding}),
        3 => json!({"id": at, "value": "hunter22", "sensitive": true, "about": padding}),
        4 => {
            json!({"id": at, "columns": ["user", "password"], "title": [["ann", "hunter22"]], "user": [{"login": "bob"}]})
        }
        5 => json!({"id": at, "title": format!("by ghp_{}", "a1".repeat(15)), "user": null, "state": "open"}),
        6 => json!({"id": at, "email": padding, "attributes": {"name": "A name", "about": padding}}),
        7 => json!({"name": padding, "about": padding}),
        _ => json!(format!("ghp_{}", "a1".repeat(15))),
    }
}

fn answer(rng: &mut Rng) -> Value {
    let (usual, other, kinds) = (rng.usize(..8), rng.usize(..8), rng.usize(8..10));
    let (count, turn) = (rng.usize(80..500), rng.usize(20..700));
    let mut items: Vec<_> = (0..count)
        .map(|at| {
            let kind = if at > 30 && rng.usize(..40) == 0 {
                rng.usize(..kinds)
            } else if at < turn {
                usual
            } else {
                other
            };
            item(rng, kind, at)
        })
        .collect();
    items[0]["mark"] = json!("MARK");
    match rng.usize(..7) {
        0 => json!({"data": {"items": items}, "total": count}),
        1 => json!({"included": items, "data": items}),
        2 => json!({"id": 1, "parts": items}),
        3 => json!({"api_keys": items}),
        4 => json!({"data": {"items": items}, "data.items": items}),
        _ => json!(items),
    }
}

#[test]
fn every_page_is_the_same() {
    let (mut rng, mut later_pages) = (Rng::with_seed(11), 0);
    for round in 0..120 {
        let mut app = app_of(&[if round % 3 == 0 { "GET /things - | page" } else { "GET /things" }]);
        app.actions[0].settings.hidden.push("email".into());
        let (release, text) = (Release::new(app), answer(&mut rng).to_string());
        let arguments = if rng.usize(..3) == 0 { r#"{"response_fields": ["*"]}"# } else { "{}" };
        let mut next = Some(Bookmark::default());
        while let Some(bookmark) = next {
            let [whole, skimmed] = MARKS.map(|mark| {
                result_text(&release, arguments, &bookmark, "application/json", &text.replace("MARK", mark))
            });
            assert!(whole == skimmed, "round {round}, at {bookmark:?}");
            let token =
                serde_json::from_str::<Value>(&whole).unwrap()["next_page_token"].as_str().map(str::to_owned);
            let is_within = |token: &String| serde_json::from_str::<Value>(token).unwrap()["skip"] != 0;
            next = token.filter(is_within).map(|token| serde_json::from_str(&token).unwrap());
            later_pages += usize::from(next.is_some());
        }
    }
    assert!(later_pages > 30, "{later_pages}");
}
