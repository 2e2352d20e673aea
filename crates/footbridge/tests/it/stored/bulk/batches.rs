//! Batches: checked first, asked about once, and never run twice.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::{LOCKED, Notes, answer};
use crate::support::{Api, Reply, Visitor, assert_has, link_in};

const CLOSE_TWO: &str = "for (const id of [1, 3]) {
    plan('add_comment', {id, body: 'Closed.'});
    plan('edit_note', {id, done: true});
}";
const CLOSING: [&str; 4] = [
    "POST /notes/1/comments",
    "PATCH /notes/1",
    "POST /notes/3/comments",
    "PATCH /notes/3",
];

fn edits_of(ids: &[usize]) -> Value {
    let edit = |id| json!({"name": "edit_note", "arguments": {"id": id, "done": true}});
    json!({"calls": Vec::from_iter(ids.iter().map(edit))})
}

fn outcomes(text: &str) -> Vec<String> {
    let answer: Value = serde_json::from_str(text).unwrap();
    let results = answer["results"].as_array().unwrap().iter();
    results
        .map(|one| one["outcome"].as_str().unwrap().into())
        .collect()
}

fn has_run(reply: &Reply) -> bool {
    reply.0["result"]["content"].is_array() && reply.0["result"]["isError"] != true
}

#[tokio::test]
async fn a_plan_asks_once_and_runs_once_in_its_order() {
    let notes = Notes::start(&[]).await;
    let plan = notes.plan(CLOSE_TWO).await;
    let asked = notes.client.call("run_batch", &plan).await;
    for piece in [
        "Allow these 4 changes in Test?",
        "Comment on a note (add_comment):\nFor all 2: body: \"Closed.\"\n1. \"Note 1\"; id: 1",
        "4. \"Note 3\"; done: false -> true; id: 3",
        "4. PATCH ",
    ] {
        assert_has(asked.question(), piece);
    }
    assert!(notes.api.changes().is_empty());

    let ran = notes
        .client
        .approve("run_batch", &plan, asked.ticket())
        .await;
    assert_eq!(outcomes(ran.text()), ["ok"; 4]);
    assert_eq!(ran.json()["results"][3]["answer"]["title"], "Note 3");
    let again = notes.client.call("run_batch", &plan).await;
    assert_has(again.error(), "no such plan");
    assert_eq!(notes.api.changes(), CLOSING);
}

#[tokio::test]
async fn a_value_that_a_batch_sets_back_is_shown() {
    let notes = Notes::start(&[]).await;
    let plan = notes
        .plan("for (const done of [true, false]) plan('edit_note', {id: 1, done})")
        .await;
    let asked = notes.client.call("run_batch", &plan).await;
    assert_has(asked.question(), "2. \"Note 1\"; done: false\n");
}

#[tokio::test]
async fn one_bad_or_blocked_call_refuses_the_batch_before_anyone_is_asked() {
    let notes = Notes::start(&[]).await;
    for (call, cause) in [
        (
            json!({"name": "add_comment", "arguments": {"id": "x"}}),
            "Call 2: add_comment was not run",
        ),
        (
            json!({"name": "delete_note", "arguments": {"id": 1}}),
            "it is blocked",
        ),
        (json!({"name": "edit_notes"}), "Did you mean edit_note?"),
    ] {
        let mut batch = edits_of(&[1]);
        batch["calls"].as_array_mut().unwrap().push(call);
        assert_has(notes.client.call("run_batch", batch).await.error(), cause);
    }
    let too_many = notes.client.call("run_batch", edits_of(&[1; 101])).await;
    assert_has(too_many.error(), "one batch can make 100");
    assert!(notes.api.received().is_empty());
}

#[tokio::test]
async fn a_batch_stops_at_its_first_failure_and_says_which_calls_ran() {
    let notes = Notes::start(&["set notes --write allow"]).await;
    let reply = notes
        .client
        .call("run_batch", edits_of(&[1, LOCKED, 3]))
        .await;
    assert_eq!(outcomes(reply.error()), ["ok", "api_error", "not_run"]);
    assert_has(reply.note(), "stopped at call 2 of 3");
    assert_eq!(notes.api.changes(), ["PATCH /notes/1", "PATCH /notes/13"]);
}

#[tokio::test]
async fn an_approval_is_for_the_whole_list_in_its_order_and_the_strictest_level_asks() {
    let notes = Notes::start(&["set notes --write allow --delete ask"]).await;
    let with_deletion = |ids: &[usize]| {
        let mut batch = edits_of(ids);
        let deletion = json!({"name": "delete_note", "arguments": {"id": 9}});
        batch["calls"].as_array_mut().unwrap().push(deletion);
        batch
    };
    let asked = notes.client.call("run_batch", with_deletion(&[1, 3])).await;
    assert_has(asked.question(), "It deletes something");
    for other in [&[3, 1][..], &[1], &[1, 3, 5]] {
        let reply = notes
            .client
            .approve("run_batch", with_deletion(other), asked.ticket());
        assert_has(reply.await.error(), "not given for this request");
    }
    let alone = notes
        .client
        .approve("delete_note", json!({"id": 9}), asked.ticket());
    assert_has(alone.await.error(), "not given for this request");
    assert!(notes.api.changes().is_empty());
}

#[tokio::test]
async fn a_plan_is_its_callers_alone() {
    let notes = Notes::start(&["set notes --write allow"]).await;
    let plan = notes.plan(CLOSE_TWO).await;
    let bob = notes.server.app("notes", &notes.store.token("bob").await);
    assert_has(bob.call("run_batch", &plan).await.error(), "no such plan");
    assert!(notes.api.changes().is_empty());
    notes.client.call("run_batch", &plan).await.text();
    assert_eq!(notes.api.changes(), CLOSING);
}

#[tokio::test]
async fn fifty_repeats_on_two_nodes_run_an_approved_batch_once() {
    let notes = Notes::start(&[]).await;
    let other_node = notes.store.command(&["serve"]).start().await;
    let other = other_node.app("notes", &notes.client.token);
    let planned = notes.plan("plan('edit_note', {id: 1, done: true})").await;
    for batch in [planned, edits_of(&[3])] {
        let asked = other.call("run_batch", &batch).await;
        let clients = [&notes.client, &other].into_iter().cycle().take(50);
        let repeats = clients.map(|client| client.approve("run_batch", &batch, asked.ticket()));
        assert_eq!(
            join_all(repeats).await.into_iter().filter(has_run).count(),
            1
        );
    }
    assert_eq!(notes.api.changes(), ["PATCH /notes/1", "PATCH /notes/3"]);
}

#[tokio::test]
async fn a_batch_is_approved_on_one_page_and_a_standing_approval_covers_only_its_own_action() {
    let notes = Notes::start(&[]).await;
    let client = notes.without_forms();
    let ann = Visitor::invited(&notes.store, &notes.server, "ann").await;
    let one_edit = json!({"id": 5, "done": true});
    let link = link_in(client.call("edit_note", &one_edit).await.error());
    ann.answer(&link, "always").await;
    client.call("run_batch", edits_of(&[7, 9])).await.text();

    let plan = notes.plan(CLOSE_TWO).await;
    let link = link_in(client.call("run_batch", &plan).await.error());
    let page = ann.get(&link).await.text;
    assert_has(&page, "4 changes");
    assert!(page.contains("Note 3") && !page.contains("Always allow"));
    ann.answer(&link, "allow").await;
    let repeats = join_all((0..50).map(|_| client.call("run_batch", &plan))).await;
    assert_eq!(repeats.into_iter().filter(has_run).count(), 1);
    assert_eq!(notes.api.changes()[2..], CLOSING);
    assert_has(&ann.get(&link).await.text, "accepted all 4 calls");
}

#[cfg(unix)]
#[tokio::test]
async fn a_kill_in_the_middle_leaves_a_true_log_and_nothing_to_run_again() {
    let server_id = Arc::new(AtomicU32::new(0));
    let to_kill = server_id.clone();
    let api = Api::start(move |request| {
        if request.method == "PATCH" {
            let kill = format!("kill -KILL {}", to_kill.load(Ordering::SeqCst));
            let mut shell = std::process::Command::new("sh");
            shell.args(["-c", &kill]).status().unwrap();
        }
        answer(request)
    });
    let notes = Notes::in_front_of(api.await, &["set notes --write allow"]).await;
    server_id.store(notes.server.id(), Ordering::SeqCst);
    let plan = notes.plan(CLOSE_TWO).await;
    let parameters = format!(r#""name":"run_batch","arguments":{plan},"#);
    let call = notes.client.request("tools/call", &parameters);
    assert!(call.header("mcp-name", "run_batch").send().await.is_err());

    let restarted = notes.store.command(&["serve"]).start().await;
    let client = restarted.app("notes", &notes.client.token);
    assert_has(
        client.call("run_batch", &plan).await.error(),
        "no such plan",
    );
    assert_eq!(notes.api.changes(), CLOSING[..2]);
    let log = notes.store.json("log notes").await;
    let outcome_of = |action: &str| {
        let mut calls = log["calls"].as_array().unwrap().iter();
        calls.find(|call| call["action"] == action).unwrap()["outcome"].clone()
    };
    assert_eq!(
        [outcome_of("add_comment"), outcome_of("edit_note")],
        ["ok", "unknown"]
    );
}

#[tokio::test]
async fn the_terminal_runs_a_plan_that_an_earlier_command_made() {
    let notes = Notes::start(&[]).await;
    let call = |tool: &str, arguments: Value| {
        let arguments = arguments.to_string();
        notes
            .store
            .command(&["call", "notes", tool, "--args", &arguments])
    };
    let planned = call("run_script", json!({"code": CLOSE_TWO})).run().await;
    let plan = json!({"plan": planned.json()["plan"]["id"]});
    let unasked = call("run_batch", plan.clone()).run().await;
    assert_has(unasked.refusal(), "Allow these 4 changes");
    call("run_batch", plan).args(&["--yes"]).run().await.done();
    assert_eq!(notes.api.changes(), CLOSING);
}
