//! Scripts that try to take too much. After each, the server is well.

use futures_util::future::join_all;
use serde_json::json;

use super::Notes;
use crate::support::{Api, assert_has, eventually, json_text};

async fn assert_well(notes: &Notes) {
    assert_eq!(notes.script("return 1 + 1").await.json()["result"], 2);
    #[cfg(target_os = "linux")]
    assert_eq!(workers(notes), [""; 0]);
}

/// The ids of the server's child processes.
#[cfg(target_os = "linux")]
fn workers(notes: &Notes) -> Vec<String> {
    let mut workers = Vec::new();
    for thread in std::fs::read_dir(format!("/proc/{}/task", notes.server.id())).unwrap() {
        let children = std::fs::read_to_string(thread.unwrap().path().join("children"));
        workers.extend(
            children
                .unwrap_or_default()
                .split_whitespace()
                .map(str::to_owned),
        );
    }
    workers
}

#[tokio::test]
async fn an_endless_loop_and_a_loop_inside_the_engine_are_ended() {
    let notes = Notes::start(&[]).await;
    let loops = ["while (true) {}", "for (;;) new Array(4e9).indexOf(1)"];
    let meanwhile = async {
        #[cfg(target_os = "linux")]
        {
            eventually(async || workers(&notes).iter().filter(|id| is_confined(id)).count() == 2)
                .await;
        }
        notes.client.call("get_note", json!({"id": 1})).await
    };
    let (ended, read) = tokio::join!(join_all(loops.map(|code| notes.script(code))), meanwhile);
    for reply in ended {
        assert_has(reply.error(), "stopped after 30 seconds");
    }
    assert_eq!(read.json()["title"], "Note 1");
    assert_well(&notes).await;
}

/// It has no environment, a filter on its system calls, and nothing open that the server opened.
#[cfg(target_os = "linux")]
fn is_confined(worker: &str) -> bool {
    let read = |file: &str| std::fs::read_to_string(format!("/proc/{worker}/{file}")).unwrap();
    let open_file = |process: &str, number: usize| {
        std::fs::read_link(format!("/proc/{process}/fd/{number}")).ok()
    };
    let is_the_servers = |number| {
        let file = open_file(worker, number);
        file.is_some() && file != open_file("self", number)
    };
    read("environ").is_empty()
        && read("status").contains("Seccomp:\t2")
        && !(3..1024).any(is_the_servers)
}

#[tokio::test]
async fn a_script_has_no_way_out_but_its_functions() {
    let notes = Notes::start(&[]).await;
    let code = "return ['fetch', 'require', 'process', 'std', 'os', 'send', 'receive']
        .filter((name) => eval('typeof ' + name) !== 'undefined')";
    assert_eq!(notes.script(code).await.json()["result"], json!([]));
    notes.script("await import('os')").await.error();
}

#[tokio::test]
async fn each_limit_ends_a_script_with_its_name() {
    let notes = Notes::start(&[]).await;
    let flood = "for (;;) call('get_note', {id: 1}).catch(() => {})";
    assert_has(notes.script(flood).await.error(), "over 200 calls");
    assert_eq!(notes.api.received().len(), 200);

    let too_long = format!("// {}", "x".repeat(64 << 10));
    for (code, limit) in [
        (
            "const all = []; for (;;) all.push(new ArrayBuffer(1e6))",
            "128 MB",
        ),
        ("return 'x'.repeat(5e6)", "too large"),
        (
            "for (;;) try { plan('add_comment', {id: 1, body: 'a'}) } catch {}",
            "over 100 changes",
        ),
        (
            "for (;;) try { plan('nothing') } catch {}",
            "over 1000 requests",
        ),
        (&too_long, "over 64 KB"),
    ] {
        assert_has(notes.script(code).await.error(), limit);
        assert_well(&notes).await;
    }
}

#[tokio::test]
async fn a_script_reads_at_most_25_mb() {
    let large = json!({"numbers": "1".repeat(900_000)}).to_string();
    let notes = Notes::in_front_of(Api::start(move |_| json_text(&large)).await, &[]).await;
    let reply = notes
        .script("for (;;) await call('get_note', {id: 1})")
        .await;
    assert_has(reply.error(), "read over 25 MB");
}

#[tokio::test]
async fn a_large_result_is_cut_and_keeps_its_plan() {
    let notes = Notes::start(&[]).await;
    let code = "plan('edit_note', {id: 1, done: true}); return Array(20000).fill('a row')";
    let reply = notes.script(code).await;
    assert!(reply.text().len() + reply.note().len() <= 40_000);
    assert_has(reply.note(), "cut short");
    assert_eq!(reply.json()["plan"]["changes"], 1);
}

#[tokio::test]
async fn a_scripts_calls_count_toward_the_rate_limit() {
    let notes = Notes::start(&[]).await;
    let serve = notes.store.command(&["serve", "--rate-limit", "5"]);
    let server = serve.start().await;
    let client = server.app("notes", &notes.client.token);
    let code = json!({"code": "for (let id = 1; ; id++) await call('get_note', {id})"});
    assert_has(client.call("run_script", code).await.error(), "rate limit");
    assert_eq!(notes.api.received().len(), 4);
}
