//! A long list that is read only in part gives the same pages as one that is read whole.

use fastrand::Rng;
use footbridge_engine::{Bookmark, Release};
use serde_json::{Value, json};

use crate::sample::{app_of, result_text};

/// Half an emoji, which only the whole reading can mend, and what that makes of it.
const MARKS: [&str; 2] = [r"\ud83d", r"\ufffd"];

fn item(rng: &mut Rng, kind: usize, at: usize) -> Value {
    let padding = "word ".repeat(rng.usize(30..50));
    match kind {
        0 => json!({"id": at}),
        1 => {
            json!({
                "id": at,
                "title": "A title",
                "body": padding,
                "user": {"login": "ann", "email": "a@example.com"},
            })
        }
        2 => json!({"key": "colour", "value": "red", "type": "text", "about": padding}),
        3 => json!({"id": at, "value": "hunter22", "sensitive": true, "about": padding}),
        4 => {
            json!({
                "id": at,
                "columns": ["user", "password"],
                "title": [["ann", "hunter22"]],
                "user": [{"login": "bob"}],
                "body": padding,
            })
        }
        5 => {
            json!({
                "id": at,
                "title": format!("by ghp_{}", "a1".repeat(15)),
                "user": null,
                "state": "open",
            })
        }
        6 => {
            json!({"id": at, "email": padding, "attributes": {"name": "A name", "about": padding}})
        }
        7 => json!({"id": at, "name": padding, "about": padding}),
        _ => json!(format!("ghp_{}", "a1".repeat(15))),
    }
}

/// Items of one kind that turn into another after the head, with a stray one here and there.
fn list(rng: &mut Rng, usual: usize, other: usize, strays: usize) -> Vec<Value> {
    let (count, turn) = if usual == 0 {
        (5_000, 4_500)
    } else {
        (rng.usize(250..400), rng.usize(30..90))
    };
    let mut items: Vec<_> = (0..count)
        .map(|at| {
            let kind = if at > 30 && at % 40 < strays {
                rng.usize(..9)
            } else if at < turn {
                usual
            } else {
                other
            };
            item(rng, kind, at)
        })
        .collect();
    items[0]["mark"] = json!("MARK");
    items
}

/// Gives how many pages there were.
fn compare_pages(endpoint: &str, arguments: &str, answer: &Value) -> usize {
    let mut app = app_of(&[endpoint]);
    app.actions[0].settings.hidden.push("email".into());
    let (release, texts) = (
        Release::new(app),
        MARKS.map(|mark| answer.to_string().replace("MARK", mark)),
    );
    let (mut next, mut pages) = (Some(Bookmark::default()), 0);
    while let Some(bookmark) = next {
        let [whole, skimmed] = texts
            .each_ref()
            .map(|text| result_text(&release, arguments, &bookmark, "application/json", text));
        assert!(whole == skimmed, "at {bookmark:?} in {:.300}", texts[0]);
        let token = serde_json::from_str::<Value>(&whole).unwrap()["next_page_token"]
            .as_str()
            .map(str::to_owned);
        let is_within = |token: &String| serde_json::from_str::<Value>(token).unwrap()["skip"] != 0;
        (next, pages) = (
            token
                .filter(is_within)
                .map(|token| serde_json::from_str(&token).unwrap()),
            pages + 1,
        );
    }
    pages
}

#[test]
fn whatever_follows_the_head() {
    let mut rng = Rng::with_seed(11);
    let kinds = (1..8).flat_map(|usual| (0..8).map(move |other| (usual, other)));
    let pages: usize = kinds
        .map(|(usual, other)| {
            compare_pages("GET /things", "{}", &json!(list(&mut rng, usual, other, 0)))
        })
        .sum();
    assert!(pages > 7 * 8);
}

#[test]
fn whatever_stands_around_the_list() {
    let mut rng = Rng::with_seed(12);
    for (usual, strays) in [(0, 0), (1, 0), (1, 2)] {
        let items = list(&mut rng, usual, usual, strays);
        for answer in [
            json!({"data": {"items": items}, "total": items.len()}),
            json!({"included": items, "data": items}),
            json!({"id": 1, "parts": items}),
            json!({"api_keys": items}),
            json!({"data": {"items": items}, "data.items": items}),
        ] {
            compare_pages("GET /things - | page", "{}", &answer);
            compare_pages("GET /things", r#"{"response_fields": ["*"]}"#, &answer);
        }
    }
}
