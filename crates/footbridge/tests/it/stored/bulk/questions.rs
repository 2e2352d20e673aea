//! What a person is shown, and that each page says only what is so.

use std::sync::atomic::{AtomicUsize, Ordering};

use axum::http::StatusCode;
use serde_json::{Value, json};

use super::{LOCKED, Notes, answer, long_body, source};
use crate::support::{
    Api, Client, Folder, Page, Server, Visitor, assert_has, eventually, json_text, link_in,
};

fn finishing(id: usize) -> Value {
    json!({"id": id, "done": true})
}

#[tokio::test]
async fn a_question_names_the_record_and_shows_only_what_changes() {
    let notes = Notes::start(&[]).await;
    let edit = json!({"id": 1, "title": "Note 1", "done": true, "body": long_body("Pay <Bob>.")});
    let asked = notes.client.call("edit_note", &edit).await;
    let (readable, request) = asked.question().split_once("This exact request").unwrap();
    for piece in [
        "Allow this in Test? Edit a note: \"Note 1\"",
        "done: false -> true",
        r#"no play. Pay " [removed "Ann."] [added "<Bob>."]"#,
        "Sent unchanged: title",
    ] {
        assert_has(readable, piece);
    }
    assert!(readable.len() < 400, "{readable}");
    assert_has(request, &long_body("Pay <Bob>."));

    let ann = Visitor::invited(&notes.store, &notes.server, "ann").await;
    let link = link_in(notes.without_forms().call("edit_note", &edit).await.error());
    let page = ann.get(&link).await.text;
    assert_has(&page, "<del>Ann.</del><ins>&lt;Bob&gt;.</ins>");
    assert_has(&page, "<details><summary>The exact request");
}

#[tokio::test]
async fn a_comment_is_not_shown_as_a_change_of_its_notes_body() {
    let notes = Notes::start(&[]).await;
    let comment = json!({"id": 1, "body": "Fine.\nid: 2"});
    let asked = notes.client.call("add_comment", comment).await;
    let expected = "Comment on a note: \"Note 1\"\n\nbody: \"Fine.\\nid: 2\"\nid: 1\n\n";
    assert_has(asked.question(), expected);
}

#[tokio::test]
async fn a_suggested_preview_gives_way_when_its_read_is_off_or_made_to_ask() {
    for edit in ["--level write", "--off"] {
        let notes = Notes::start(&[&format!("action notes get_note {edit}")]).await;
        let asked = notes.client.call("edit_note", finishing(1)).await;
        assert_has(asked.question(), "done: true");
        assert!(notes.api.received().is_empty());
    }
}

#[tokio::test]
async fn a_suggested_preview_opens_an_envelope_and_ignores_fields_that_always_change() {
    let views = AtomicUsize::new(0);
    let api = Api::start(move |_| {
        let views = views.fetch_add(1, Ordering::Relaxed);
        let note = json!({"views": views, "title": "Plan"});
        json_text(json!({"status": "ok", "data": note}).to_string())
    });
    let notes = Notes::in_front_of(api.await, &["set notes --delete ask"]).await;
    let asked = notes.client.call("delete_note", json!({"id": 1})).await;
    assert_has(asked.question(), "Delete a note: \"Plan\"");
    let done = notes.client.call_approving("delete_note", json!({"id": 1}));
    done.await.text();
    assert_eq!(notes.api.changes(), ["DELETE /notes/1"]);
}

#[tokio::test]
async fn a_suggested_preview_reads_nothing_that_an_agent_was_not_given() {
    let notes = Notes::start(&[]).await;
    notes
        .store
        .ok("agent add editor --app notes:edit_note")
        .await;
    let agent = notes.server.app("agents/editor", &notes.client.token);
    let asked = agent.call("notes_edit_note", finishing(1)).await;
    assert_has(asked.question(), "done: true");
    assert!(notes.api.received().is_empty());
}

#[tokio::test]
async fn a_question_says_when_its_record_is_not_found() {
    let api = Api::start(|_| StatusCode::NOT_FOUND).await;
    let notes = Notes::in_front_of(api, &[]).await;
    let asked = notes.client.call("edit_note", finishing(1)).await;
    assert_has(asked.question(), "No such record was found");
}

#[tokio::test]
async fn a_put_says_which_values_it_leaves_out() {
    let mut source = source();
    let note = &mut source["paths"]["/notes/{id}"];
    note["put"] = note.as_object_mut().unwrap().remove("patch").unwrap();
    let api = Api::start(answer).await;
    let server = Server::run(&source, &api, &[]).await;
    let asked = server.call("edit_note", finishing(1)).await;
    assert_has(asked.question(), "leaves out: title, body.");
}

#[tokio::test]
async fn a_denial_holds_against_a_standing_approval_that_came_after_the_question() {
    let notes = Notes::start(&[]).await;
    let client = notes.without_forms();
    let ann = Visitor::invited(&notes.store, &notes.server, "ann").await;
    let first = link_in(client.call("edit_note", finishing(1)).await.error());
    let second = link_in(client.call("edit_note", finishing(3)).await.error());
    ann.answer(&first, "always").await;
    ann.answer(&second, "deny").await;
    let denied = client.call("edit_note", finishing(3)).await;
    assert_has(denied.error(), "did not approve it");
    assert!(notes.api.changes().is_empty());
}

#[tokio::test]
async fn a_link_says_what_became_of_its_call() {
    let notes = Notes::start(&[]).await;
    let client = notes.without_forms();
    let ann = Visitor::invited(&notes.store, &notes.server, "ann").await;
    let mut links = Vec::new();
    for id in [1, LOCKED, 5] {
        links.push(link_in(
            client.call("edit_note", finishing(id)).await.error(),
        ));
    }
    let list = ann.get("/approvals").await.text;
    assert!(list.contains("Note 1&quot;") && list.contains("Note 13&quot;"));
    assert!(!list.contains("asked about every change"));

    for (link, id) in links.iter().zip([1, LOCKED]) {
        ann.answer(link, "allow").await;
        client.call("edit_note", finishing(id)).await;
    }
    let expire = sqlx::query("UPDATE tickets SET expires_at = 1 WHERE kind = 'approval'");
    expire
        .execute(&mut notes.store.database().await)
        .await
        .unwrap();
    for (link, fate) in links
        .iter()
        .zip(["accepted the call", "with an error", "Expired"])
    {
        assert_has(&ann.get(link).await.text, fate);
    }
    notes.store.ok("user add bob").await;
    let bob = Visitor::invited(&notes.store, &notes.server, "bob").await;
    assert_eq!(bob.get(&links[0]).await.status, 404);
}

#[tokio::test]
async fn a_denial_is_told_and_the_same_request_can_still_be_allowed() {
    let notes = Notes::start(&[]).await;
    let client = notes.without_forms();
    let ann = Visitor::invited(&notes.store, &notes.server, "ann").await;
    let denied = link_in(client.call("edit_note", finishing(1)).await.error());
    ann.answer(&denied, "deny").await;

    let again = client.call("edit_note", finishing(1)).await;
    assert_has(again.error(), "did not approve it");
    let link = link_in(again.error());
    assert_has(&ann.get(&denied).await.text, "Denied");
    assert_has(
        &ann.get(&link).await.text,
        "denied this same request before",
    );
    assert!(notes.api.changes().is_empty());

    ann.answer(&link, "always").await;
    let page = ann.get(&link).await.text;
    assert!(page.contains("Always allowed") && !page.contains("runs once"));
    client.call("edit_note", finishing(1)).await.text();
}

#[tokio::test]
async fn a_form_that_was_closed_offers_a_page_which_is_good_once() {
    let notes = Notes::start(&[]).await;
    let client = &notes.client;
    let ann = Visitor::invited(&notes.store, &notes.server, "ann").await;
    let answered = async |id: usize, answer: Value| {
        let asked = client.call("edit_note", finishing(id)).await;
        client
            .answer("edit_note", finishing(id), asked.ticket(), answer)
            .await
    };
    let unticked = answered(
        1,
        json!({"action": "accept", "content": {"approve": false}}),
    )
    .await;
    assert!(!unticked.error().contains("/approvals/"));

    let link = link_in(answered(1, json!({"action": "decline"})).await.error());
    ann.answer(&link, "allow").await;
    client.call("edit_note", finishing(1)).await.text();
    client.call("edit_note", finishing(1)).await.ticket();

    let link = link_in(answered(3, json!({"action": "cancel"})).await.error());
    client
        .call_approving("edit_note", finishing(3))
        .await
        .text();
    assert_has(&ann.get(&link).await.text, "own form");
    assert_eq!(notes.api.changes(), ["PATCH /notes/1", "PATCH /notes/3"]);
}

#[cfg(unix)]
#[tokio::test]
async fn without_a_console_an_action_can_be_allowed_for_the_life_of_the_process() {
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::new();
    let opened = folder.path("opened");
    let browser = folder.write("browser", format!("#!/bin/sh\necho \"$1\" >{opened}\n"));
    std::fs::set_permissions(&browser, std::fs::Permissions::from_mode(0o755)).unwrap();
    let api = Api::start(answer).await;
    let command = Server::command(&source(), &api).env("BROWSER", &browser);
    let server = command.start().await;
    let client = Client {
        can_ask: false,
        ..Client::new(&server.url, &server.token)
    };

    assert_has(
        client.call("edit_note", finishing(1)).await.error(),
        "page has opened",
    );
    let address = || std::fs::read_to_string(&opened).unwrap_or_default();
    eventually(async || address().ends_with('\n')).await;
    let web = reqwest::Client::builder().no_proxy().build().unwrap();
    let page = Page::of(web.post(address().trim()).body("answer=always")).await;
    assert_has(&page.text, "until Footbridge is started again");
    for id in [1, 3] {
        client.call("edit_note", finishing(id)).await.text();
    }
    assert_has(&Page::of(web.get(address().trim())).await.text, "It ran");
    let comment = client
        .call("add_comment", json!({"id": 1, "body": "a"}))
        .await;
    assert_has(comment.error(), "needs the user's approval");
}
