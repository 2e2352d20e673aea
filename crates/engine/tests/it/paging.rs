//! Generated lists, served in pages in every style: following tokens gives each item once, or the
//! agent is told that it could not.

use fastrand::Rng;
use footbridge_engine::{Release, Request};
use serde_json::{Value, json};

use crate::sample::{self, Served};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Style {
    PageFromOne,
    PageFromZero,
    Offset,
    LastId,
    Cursor {
        input: &'static str,
        field: &'static str,
    },
    CursorInHeader,
    LinkHeader,
    LinkInBody,
    LinkList,
    /// A cursor that no rule can know by its name.
    StrangeCursor,
    /// The position is in the link's path, which is never followed.
    LinkByPath,
}

const STYLES: [Style; 15] = [
    Style::PageFromOne,
    Style::PageFromZero,
    Style::Offset,
    Style::LastId,
    Style::Cursor {
        input: "cursor",
        field: "next_cursor",
    },
    Style::Cursor {
        input: "page[after]",
        field: "after_cursor",
    },
    Style::Cursor {
        input: "start_key",
        field: "nextStartKey",
    },
    Style::Cursor {
        input: "continuationToken",
        field: "continuationToken",
    },
    Style::Cursor {
        input: "marker",
        field: "NextMarker",
    },
    Style::CursorInHeader,
    Style::LinkHeader,
    Style::LinkInBody,
    Style::LinkList,
    Style::StrangeCursor,
    Style::LinkByPath,
];

#[derive(Debug)]
struct List {
    style: Style,
    items: Vec<Value>,
    page_size: usize,
    has_total: bool,
    has_flag: bool,
}

impl List {
    fn generate(rng: &mut Rng, style: Style) -> Self {
        let is_counted = matches!(
            style,
            Style::PageFromOne | Style::PageFromZero | Style::Offset
        );
        let has_ids = style == Style::LastId || rng.bool();
        // Where the API leads the way, pages may be wholly alike. Elsewhere only their ends are.
        let page_size = rng.usize(3..40);
        let padding = "x".repeat(if rng.u8(..4) == 0 { 1_500 } else { 0 });
        let item = |position: usize| {
            let is_at_an_end = [0, page_size - 1].contains(&(position % page_size));
            match position {
                _ if has_ids => json!({"id": position + 1, "text": padding}),
                _ if is_counted && !is_at_an_end => json!({"reading": position, "text": padding}),
                _ if is_counted => json!({"reading": format!("end {}", position % page_size)}),
                _ => json!({"reading": 0, "text": padding}),
            }
        };
        let items = (0..rng.usize(..130)).map(item).collect();
        Self {
            style,
            items,
            page_size,
            has_total: rng.bool(),
            has_flag: rng.bool(),
        }
    }

    fn input(&self) -> &'static str {
        match self.style {
            Style::PageFromOne | Style::PageFromZero => "page",
            Style::Offset => "offset",
            Style::LastId => "starting_after",
            Style::Cursor { input, .. } => input,
            Style::CursorInHeader | Style::StrangeCursor => "cursor",
            Style::LinkHeader | Style::LinkInBody | Style::LinkList | Style::LinkByPath => "from",
        }
    }

    fn release(&self) -> Release {
        let input = |name| json!({"name": name, "in": "query", "schema": {"type": "string"}});
        let parameters = [input(self.input()), input("limit")];
        Release::new(sample::app(
            json!({"/notes": {"get": {"parameters": parameters}}}),
        ))
    }

    fn serve(&self, request: &Request) -> Served {
        let sent = request.query.iter().find(|pair| pair.key == self.input());
        let number = sent.map(|pair| pair.text.split_once('=').unwrap().1.trim_start_matches('c'));
        let number: Option<usize> = number.map(|digits| digits.parse().unwrap());
        let start = match self.style {
            Style::PageFromOne => (number.unwrap_or(1).max(1) - 1) * self.page_size,
            Style::PageFromZero => number.unwrap_or(0) * self.page_size,
            _ => number.unwrap_or(0),
        };
        let items: Vec<_> = self.items.iter().skip(start).take(self.page_size).collect();
        let end = start + self.page_size;
        let mut body = json!({"notes": items});
        let mut headers = Vec::new();
        if self.has_total {
            body["total_count"] = json!(self.items.len());
        }
        if self.has_flag {
            body["has_more"] = json!(end < self.items.len());
        }
        let link = format!("https://api.example.com/notes?from=c{end}");
        match self.style {
            _ if end >= self.items.len() => {}
            Style::Cursor { field, .. } => body["meta"] = json!({field: format!("c{end}")}),
            Style::CursorInHeader => headers.push(("x-acme-next-cursor", format!("c{end}"))),
            Style::LinkHeader => headers.push(("link", format!("<{link}>; rel=\"next\""))),
            Style::LinkInBody => body["paging"] = json!({"next": {"href": link}}),
            Style::LinkList => body["links"] = json!([{"rel": "next", "href": link}]),
            Style::StrangeCursor => body["breadcrumb"] = json!(format!("c{end}")),
            Style::LinkByPath => body["nextRecordsUrl"] = json!(format!("/notes/from-{end}")),
            Style::PageFromOne | Style::PageFromZero | Style::Offset | Style::LastId => {}
        }
        Served {
            headers,
            ..Served::json(body)
        }
    }

    /// Every item that the tokens lead to, and the note of the last result.
    fn follow(&self) -> (Vec<Value>, String) {
        let release = self.release();
        let mut items = Vec::new();
        let mut token = None;
        for _ in 0..200 {
            let arguments = json!({"response_fields": ["*"], "page_token": token});
            let result = sample::call(&release, &arguments, |request| self.serve(request));
            let page: Value = serde_json::from_str(sample::text_of(&result)).unwrap();
            let shown = page.get("items").unwrap_or(&page["notes"]);
            items.extend(shown.as_array().unwrap().iter().cloned());
            token = page.get("next_page_token").cloned();
            if token.is_none() {
                return (items, result.note.unwrap_or_default());
            }
        }
        panic!("the pages never end: {self:.300?}");
    }
}

#[test]
fn following_tokens_gives_every_item_once_or_says_that_it_could_not() {
    for seed in 0..450 {
        let style = STYLES[seed % STYLES.len()];
        let list = List::generate(&mut Rng::with_seed(seed as u64), style);
        let (items, note) = list.follow();
        let is_out_of_reach = matches!(style, Style::StrangeCursor | Style::LinkByPath)
            && list.items.len() > list.page_size;
        let expected = if is_out_of_reach {
            &list.items[..list.page_size]
        } else {
            &list.items
        };
        assert!(
            items == expected,
            "seed {seed}, {style:?}: {} of {}. {note}",
            items.len(),
            expected.len()
        );
        // Of a list with one page, the answer may not show that there is no other.
        if list.items.len() > list.page_size {
            assert_eq!(
                note.contains("more"),
                is_out_of_reach,
                "seed {seed}, {style:?}: {note}"
            );
        }
    }
}

fn release(inputs: &[&str], response: Value) -> Release {
    let input = |name| json!({"name": name, "in": "query", "schema": {"type": "string"}});
    let operation = json!({
        "parameters": inputs.iter().map(input).collect::<Value>(),
        "responses": {"200": response},
    });
    Release::new(sample::app(json!({"/notes": {"get": operation}})))
}

fn documenting(properties: Value) -> Value {
    json!({
        "content": {"application/json": {"schema": {"type": "object", "properties": properties}}},
    })
}

#[test]
fn an_input_leaves_the_schema_only_where_a_token_is_known_to_replace_it() {
    let list = json!({"type": "array", "items": {"type": "object"}});
    for (input, response, is_listed) in [
        ("startkey", documenting(json!({"rows": list})), true),
        ("startkey", json!({}), true),
        (
            "startkey",
            documenting(json!({"rows": list, "next_startkey": {"type": "string"}})),
            false,
        ),
        (
            "resume_at",
            documenting(json!({"rows": list, "next_resume_at": {"type": "string"}})),
            false,
        ),
        ("cursor", documenting(json!({"rows": list})), true),
        ("cursor", json!({}), false),
        ("page", json!({"content": {"application/xml": {}}}), true),
        ("page", json!({}), false),
    ] {
        let release = release(&[input], response.clone());
        let tool = release.compiled(0).unwrap().tool();
        assert_eq!(
            tool.input_schema["properties"].get(input).is_some(),
            is_listed,
            "{input}: {response}"
        );
        assert_eq!(
            sample::request(&release, &json!({input: "7"}))
                .unwrap()
                .query[0]
                .key,
            input
        );
    }
}

#[test]
fn tokens_go_on_from_the_page_that_the_agent_named() {
    let release = release(&["page"], json!({}));
    let echo = |request: &Request| Served::json(json!([{"id": request.query[0].text}]));
    let first = sample::call(&release, &json!({"page": "3"}), echo);
    let token =
        serde_json::from_str::<Value>(sample::text_of(&first)).unwrap()["next_page_token"].clone();
    let second = sample::call(&release, &json!({"page": "3", "page_token": token}), echo);
    assert!(sample::text_of(&second).contains("page=4"));
}

#[test]
fn a_text_that_is_one_page_says_how_to_get_the_next() {
    let release = release(&["page"], json!({}));
    let text = || Served::text("text/csv", "id\n1\n");
    let result = sample::call(&release, &json!({}), |_| text());
    assert!(result.note.unwrap().contains("give the argument page"));
    let headers = vec![("link", "</notes?page=2>; rel=next".to_owned())];
    let result = sample::call(&release, &json!({}), |_| Served {
        headers: headers.clone(),
        ..text()
    });
    assert!(result.note.unwrap().contains("page_token set to"));
}

#[test]
fn a_record_with_lists_keeps_its_shape() {
    let release = release(&["cursor"], json!({}));
    let record = json!({"name": "Road trip", "tags": ["a"], "tracks": [{"id": 1}]});
    let result = sample::call(&release, &json!({}), |_| Served::json(&record));
    assert_eq!(sample::text_of(&result), record.to_string());

    let mut paged = record.clone();
    paged["next_cursor"] = json!("c2");
    let result = sample::call(&release, &json!({}), |_| Served::json(&paged));
    let given: Value = serde_json::from_str(sample::text_of(&result)).unwrap();
    assert!(given["tracks"] == record["tracks"] && given["next_page_token"].is_string());

    let nameless = json!({"colour": "red", "sizes": [1, 2]});
    let result = sample::call(&release, &json!({}), |_| Served::json(&nameless));
    assert!(
        result
            .note
            .unwrap()
            .contains("The API calls these items sizes")
    );
}

#[test]
fn an_api_that_ignores_its_paging_input_gives_each_record_once() {
    let release = release(&["offset"], json!({}));
    let same = |_: &Request| Served::json(json!([{"id": 1}, {"id": 2}]));
    let first = sample::call(&release, &json!({}), same);
    let token =
        serde_json::from_str::<Value>(sample::text_of(&first)).unwrap()["next_page_token"].clone();
    let second = sample::call(&release, &json!({"page_token": token}), same);
    assert_eq!(sample::text_of(&second), r#"{"items":[]}"#);
    assert!(second.note.unwrap().contains("repeats its last page"));
}

/// The query of the request for the second page, if a token leads to one.
fn second_query(release: &Release, arguments: Value, first_page: &Value) -> Option<String> {
    let first = sample::call(release, &arguments, |_| Served::json(first_page));
    let mut arguments = arguments;
    arguments["page_token"] = serde_json::from_str::<Value>(sample::text_of(&first))
        .unwrap()
        .get("next_page_token")?
        .clone();
    let sent = std::cell::RefCell::default();
    sample::call(release, &arguments, |request| {
        sent.replace(request.url());
        Served::json(json!([]))
    });
    Some(sent.take().split_once('?').unwrap().1.to_owned())
}

#[test]
fn the_answers_own_word_on_the_next_page_is_taken() {
    for (input, facts, expected) in [
        (
            "cursor",
            json!({"next_cursor": "a", "has_more_before": false}),
            Some("cursor=a"),
        ),
        (
            "cursor",
            json!({"next_cursor": "a", "facets": {"tags": {"has_more": false}}}),
            Some("cursor=a"),
        ),
        (
            "cursor",
            json!({"next_cursor": "gid://shop/2"}),
            Some("cursor=gid%3A%2F%2Fshop%2F2"),
        ),
        ("cursor", json!({"next_cursor": "a", "has_more": 0}), None),
        (
            "cursor",
            json!({"after_cursor": "a", "end_of_stream": true}),
            None,
        ),
        (
            "offset",
            json!({"hasMore": true, "offset": 9204}),
            Some("offset=9204"),
        ),
        (
            "offset",
            json!({"hasMore": true, "offset": 0}),
            Some("offset=2"),
        ),
        ("page", json!({"next_page": 2}), Some("page=2")),
        (
            "q",
            json!({"id": "b1", "link": [{"relation": "next", "url": "/notes?at=a"}]}),
            Some("at=a"),
        ),
    ] {
        let mut page = facts.clone();
        page["notes"] = json!([{"id": 1}, {"id": 2}]);
        let query = second_query(&release(&[input], json!({})), json!({}), &page);
        assert_eq!(query.as_deref(), expected, "{facts}");
    }
}

#[test]
fn a_link_that_leaves_out_a_required_input_does_not_drop_it() {
    let parameters =
        json!([{"name": "team", "in": "query", "required": true, "schema": {"type": "string"}}]);
    let release = Release::new(sample::app(
        json!({"/notes": {"get": {"parameters": parameters}}}),
    ));
    let page = json!({"notes": [{"id": 1}], "nextLink": "/notes?at=a"});
    assert_eq!(
        second_query(&release, json!({"team": "x"}), &page).unwrap(),
        "at=a&team=x"
    );
}

/// The ids that tokens lead to in a list of 12 that takes a cursor, gives none, and counts by
/// `input` from `first`.
fn ids_without_cursors(input: &str, first: usize, mut arguments: Value) -> Vec<u64> {
    const PAGE_SIZE: usize = 5;
    let list = json!({"type": "array", "items": {"type": "object"}});
    let answer = documenting(json!({"notes": list, "next_cursor": {"type": "string"}}));
    let release = release(&["cursor", "limit", input], answer);
    let step = if input == "page" { PAGE_SIZE } else { 1 };
    let serve = |request: &Request| {
        assert!(request.query.len() <= 1, "{}", request.url());
        let sent = request.query.iter().find(|pair| pair.key == input);
        let number = sent.map_or(first, |pair| pair.text[input.len() + 1..].parse().unwrap());
        let ids = (0..12).skip((number - first) * step).take(PAGE_SIZE);
        let notes: Value = ids.map(|id| json!({"id": id})).collect();
        Served::json(json!({"notes": notes, "total_entries": 12, "next_cursor": null}))
    };
    let mut ids = Vec::new();
    for _ in 0..5 {
        let result = sample::call(&release, &arguments, serve);
        assert!(!result.note.clone().unwrap_or_default().contains("yourself"));
        let page: Value = serde_json::from_str(sample::text_of(&result)).unwrap();
        let items = page["items"].as_array().unwrap();
        ids.extend(items.iter().map(|item| item["id"].as_u64().unwrap()));
        let Some(token) = page.get("next_page_token") else {
            return ids;
        };
        arguments["page_token"] = token.clone();
    }
    panic!("the pages never end: {ids:?}");
}

#[test]
fn a_list_that_gives_no_cursor_goes_on_by_its_offset_or_page() {
    for (input, first) in [("offset", 0), ("page", 0), ("page", 1)] {
        let ids = ids_without_cursors(input, first, json!({}));
        assert_eq!(ids, Vec::from_iter(0..12), "{input} from {first}");
    }
    let ids = ids_without_cursors("offset", 0, json!({"offset": "4"}));
    assert_eq!(ids, Vec::from_iter(4..12));
}

#[test]
fn a_cursor_that_is_given_goes_before_an_offset() {
    let release = release(&["cursor", "offset"], json!({}));
    let mut page = json!({"notes": [{"id": 1}], "total": 9, "next_cursor": "a"});
    assert_eq!(
        second_query(&release, json!({}), &page).unwrap(),
        "cursor=a"
    );
    page["next_cursor"] = Value::Null;
    assert_eq!(second_query(&release, json!({"cursor": "z"}), &page), None);
}
