//! What a script can do, and what it gets.

use serde_json::{Value, json};

use super::{NOTES, Notes, source};
use crate::support::{Api, Server, assert_has, json_text};

#[tokio::test]
async fn a_script_counts_all_pages_and_each_page_is_a_call_in_the_log() {
    let notes = Notes::start(&[]).await;
    let code = "const all = await callAll('list_notes');
        return [all.length, all.filter((note) => note.done).length, all[69].body.length];";
    let answer = notes.script(code).await.json();
    assert_eq!(answer["result"], json!([NOTES, 35, 888]));
    let requests = notes.api.received().len();
    assert_eq!(answer["calls"], requests);
    assert_eq!(answer.get("plan"), None);

    assert!(notes.server.terminate().await.success());
    let log = notes.store.json("log notes").await;
    let calls = log["calls"].as_array().unwrap().iter();
    let pages = calls.filter(|call| call["action"] == "list_notes" && call["who"] == "ann");
    assert_eq!(pages.count(), requests);
}

#[tokio::test]
async fn one_page_of_a_list_is_not_taken_for_all_of_it() {
    let notes = Notes::start(&[]).await;
    let reply = notes
        .script("return (await call('list_notes')).length")
        .await;
    assert_has(reply.note(), "one page of list_notes");

    let endless = Api::start(|_| json_text(r#"{"items": [{"id": 1}], "has_more": true}"#)).await;
    let notes = Notes::in_front_of(endless, &["action notes list_notes --no-paging"]).await;
    let reply = notes.script("return await callAll('list_notes')").await;
    assert_has(reply.error(), "callAll cannot give all of list_notes");
}

#[tokio::test]
async fn all_of_a_list_is_not_claimed_where_the_answer_leaves_doubt() {
    for (answer, doubt) in [
        (r#"{"items": [{"id": 1}], "total": 9}"#, "counts 9 items"),
        (r#"{"own": [{"id": 1}], "shared": [{"id": 2}]}"#, "one list"),
        (r#"{"id": 1, "tags": [{"id": 2}]}"#, "one list"),
        (r#"[{"id": 1}]"#, "as many items as its limit allows"),
    ] {
        let api = Api::start(move |_| json_text(answer)).await;
        let notes = Notes::in_front_of(api, &["action notes list_notes --no-paging"]).await;
        let reply = notes.script("return await callAll('list_notes')").await;
        assert_has(&reply.0.to_string(), doubt);
    }
}

#[tokio::test]
async fn a_script_sees_no_secret_or_hidden_field_and_its_result_warns_of_other_peoples_text() {
    let edits = [
        "set notes --hide email",
        "action notes get_note --untrusted body",
    ];
    let notes = Notes::start(&edits).await;
    let code =
        "const [one, all] = await Promise.all([call('get_note', {id: 1}), callAll('list_notes')]);
        return [Object.keys(one), Object.keys(all[0])];";
    let reply = notes.script(code).await;
    let fields = json!(["id", "title", "body", "done", "sync_id"]);
    assert_eq!(reply.json()["result"], json!([fields, fields]));
    assert_has(reply.note(), "Other people wrote the text in body");
}

#[tokio::test]
async fn an_id_of_64_bits_goes_through_a_script_unchanged() {
    let notes = Notes::start(&[]).await;
    let code = "const {sync_id} = await call('get_note', {id: 1});
        await call('get_note', {id: sync_id});
        return [sync_id, BigInt(sync_id) + 2n];";
    let result = &notes.script(code).await.json()["result"];
    assert_eq!(*result, json!(["9007199254740993", "9007199254740995"]));
    assert_eq!(notes.api.last().path, "/notes/9007199254740993");
}

#[tokio::test]
async fn a_script_changes_nothing_even_where_changes_are_allowed() {
    let notes = Notes::start(&["set notes --write allow"]).await;
    for (code, cause) in [
        ("await call('edit_note', {id: 1})", "a script only reads"),
        ("await callAll('edit_note', {id: 1})", "a script only reads"),
        (
            "await call('run_batch', {calls: []})",
            "no action run_batch",
        ),
        ("plan('delete_note', {id: 1})", "it is blocked"),
        ("plan('get_note', {id: 1})", "cannot be planned"),
    ] {
        assert_has(notes.script(code).await.error(), cause);
    }
    let planned = notes.script("plan('edit_note', {id: 1, done: true})").await;
    assert_eq!(planned.json()["plan"]["changes"], 1);
    assert!(notes.api.received().is_empty());
}

#[tokio::test]
async fn an_error_gives_its_line_and_can_be_caught() {
    let notes = Notes::start(&[]).await;
    for (code, message) in [
        ("const a = 1;\nreturn a +;", "line 2: SyntaxError"),
        ("\n\nnull.length", "line 3: TypeError"),
        (
            "\nawait call('get_note', {})",
            "line 2: get_note was not run",
        ),
        (
            "\nplan('add_comment', {id: 'x'})",
            "line 2: add_comment was not run",
        ),
        ("await call('get_notes')", "Did you mean get_note?"),
        (
            "return call('get_note', {id: 1}).title.length",
            "line 1: TypeError",
        ),
        ("return [call('get_note', {id: 1})]", "Put await before it"),
        ("await new Promise(() => {})", "nothing will settle"),
        ("function deep() { deep() }\ndeep()", "stack"),
        (
            "[1, 2].forEach(async (id) => call('get_note', {id}))",
            "line 1: it returned before this call had ended",
        ),
        (
            "['x'].forEach(async (id) => plan('edit_note', {id}))",
            "line 1: edit_note was not run",
        ),
        ("plan('edit_note', {id: 2 ** 53 + 2})", "id is too large"),
        ("plan('edit_note', {id: 1, title: 0 / 0})", "title is NaN"),
        ("throw 'no'", "it threw \"no\""),
    ] {
        assert_has(notes.script(code).await.error(), message);
    }
    let code = "try { await call('get_note', {id: 'x'}) } catch (error) { console.log('bad', 1) }
        return new Map([['a', new Set([1])]]);";
    let reply = notes.script(code).await;
    assert_eq!(reply.json()["result"], json!({"a": [1]}));
    assert_has(reply.note(), "It printed: bad 1");
}

#[tokio::test]
async fn a_script_joins_the_apps_of_an_agent_that_have_scripts_on() {
    let notes = Notes::start(&[]).await;
    for (app, scripts) in [("more", "on"), ("plain", "off")] {
        let flags = ["--base-url", &notes.api.url, "--scripts", scripts];
        notes.store.import(app, &source(), &flags).await.done();
        notes.store.ok(&format!("publish {app}")).await;
    }
    notes.store.ok("agent add all --app notes more plain").await;
    let agent = notes.server.app("agents/all", &notes.client.token);
    let code = "const one = await call('notes_get_note', {id: 1});
        return (await call('more_get_note', {id: one.id + 1})).title";
    let joined = agent.call("run_script", json!({"code": code})).await;
    assert_eq!(joined.json(), json!({"result": "Note 2", "calls": 2}));

    let code = json!({"code": "await call('plain_get_note', {id: 1})"});
    assert_has(
        agent.call("run_script", &code).await.error(),
        "switched off",
    );
    let plain = notes.server.app("plain", &notes.client.token);
    assert!(!plain.tool_names().await.contains(&"run_script".into()));
    assert_eq!(
        plain.call("run_script", code).await.0["error"]["code"],
        -32602
    );
}

#[tokio::test]
async fn an_action_called_run_script_keeps_its_name() {
    let mut source = source();
    source["paths"]["/run"] = json!({"get": {"operationId": "runScript"}});
    let api = Api::answering(json!({"ran": true})).await;
    let server = Server::run(&source, &api, &["--write", "allow"]).await;
    let names = server.tool_names().await;
    assert_eq!(names.iter().filter(|name| *name == "run_script").count(), 1);
    assert_eq!(server.call("run_script", "{}").await.json()["ran"], true);
}

#[tokio::test]
async fn a_search_by_name_outlines_the_answer_without_its_hidden_fields() {
    let notes = Notes::start(&["set notes --tools search --hide body"]).await;
    let names = json!({"names": ["list_notes", "edit_note"]});
    let found = notes.client.call("search_actions", names).await.json();
    assert_eq!(found["actions"][0]["answer"], "[{title, done: boolean}]");
    assert_eq!(found["actions"][1]["answer"], Value::Null);
}
