//! What an operator sees of a server, and how it behaves under strain.

mod locks;
mod readiness;
#[cfg(unix)]
mod stdio;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::sync::Semaphore;

use crate::support::{
    Api, Client, Folder, Page, Store, assert_has, eventually, footbridge, footbridge_under,
    json_text, notes,
};

/// An API that holds each request until the gate gets a permit. Gives how many have arrived, too.
async fn holding_api(store: &Store) -> (Arc<Semaphore>, Arc<AtomicUsize>) {
    let gate = Arc::new(Semaphore::new(0));
    let arrived = Arc::new(AtomicUsize::new(0));
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let state = (gate.clone(), arrived.clone());
    store
        .import(
            "notes",
            &notes(),
            &[
                "--timeout",
                "120",
                "--base-url",
                &format!("http://{}", listener.local_addr().unwrap()),
            ],
        )
        .await
        .done();
    let hold = async move || {
        state.1.fetch_add(1, Ordering::SeqCst);
        drop(state.0.acquire().await);
        json_text("[]")
    };
    tokio::spawn(axum::serve(listener, axum::Router::new().fallback(hold)).into_future());
    (gate, arrived)
}

#[tokio::test]
async fn a_greedy_caller_of_a_slow_api_starves_no_one() {
    let store = Store::new().await;
    let quick = Api::answering(json!([])).await;
    let (gate, arrived) = holding_api(&store).await;
    store
        .import("quick", &notes(), &["--base-url", &quick.url])
        .await
        .done();
    store.ok("publish quick").await;
    let (server, ann) = store.serve().await;
    let bob = server.app("notes", &store.token("bob").await);
    let meanwhile = async {
        eventually(async || arrived.load(Ordering::SeqCst) == 224).await;
        assert_has(ann.call("list_notes", "{}").await.error(), "busy");
        server
            .app("quick", &ann.token)
            .call("list_notes", "{}")
            .await
            .text();
        let open = async {
            eventually(async || arrived.load(Ordering::SeqCst) == 225).await;
            gate.add_permits(1);
        };
        tokio::join!(bob.call("list_notes", "{}"), open).0.text();
    };
    tokio::join!(
        futures_util::future::join_all((0..224).map(|_| ann.call("list_notes", "{}"))),
        meanwhile
    );
}

/// Sends SIGTERM while the API holds `calling`'s request, and lets that go once the server takes no
/// more connections.
#[cfg(unix)]
async fn outcome_across_sigterm(calling: impl AsyncFnOnce(&Client, &AtomicUsize)) -> Value {
    let store = Store::new().await;
    let (gate, arrived) = holding_api(&store).await;
    let (server, ann) = store.serve().await;
    let _listening = listen(&ann).await;
    let address = server.url.replace("http://", "");
    let stopping = async {
        eventually(async || arrived.load(Ordering::SeqCst) == 1).await;
        let open = async {
            eventually(async || tokio::net::TcpStream::connect(&address).await.is_err()).await;
            tokio::time::sleep(Duration::from_secs(1)).await;
            gate.add_permits(1);
        };
        assert!(tokio::join!(server.terminate(), open).0.success());
    };
    tokio::join!(calling(&ann, &arrived), stopping);
    store.json("log notes").await["calls"][0]["outcome"].clone()
}

async fn listen(client: &Client) -> reqwest::Response {
    let request = client.request(
        "subscriptions/listen",
        r#""notifications":{"toolsListChanged":true},"#,
    );
    request.send().await.unwrap().error_for_status().unwrap()
}

#[cfg(unix)]
#[tokio::test]
async fn sigterm_lets_calls_finish_and_flushes_the_log() {
    let read = outcome_across_sigterm(async |ann, _| {
        assert_eq!(ann.call("list_notes", "{}").await.text(), "[]")
    });
    let change = outcome_across_sigterm(async |ann, _| {
        assert_eq!(
            ann.call_approving("create_note", r#"{"title": "Milk"}"#)
                .await
                .text(),
            "[]"
        );
    });
    let hung_up = outcome_across_sigterm(async |ann, arrived| {
        tokio::select! {
            _ = ann.call("list_notes", "{}") => panic!("the API holds it"),
            () = eventually(async || arrived.load(Ordering::SeqCst) == 1) => {}
        }
    });
    assert_eq!(
        tokio::join!(read, change, hung_up),
        (json!("ok"), json!("ok"), json!("ok"))
    );
}

#[tokio::test]
async fn a_made_up_answer_does_not_pass_the_rate_limit() {
    let api = Api::answering(json!([])).await;
    let store = Store::with(&notes(), &api).await;
    store.ok("publish notes").await;
    let server = store.command(&["serve", "--rate-limit", "2"]).start().await;
    let ann = server.app("notes", &store.token("ann").await);
    ann.call("list_notes", "{}").await.text();
    ann.call_approving("create_note", r#"{"title": "Milk"}"#)
        .await
        .text();
    for _ in 0..2 {
        assert_has(
            ann.approve("list_notes", "{}", "made up").await.error(),
            "rate limit",
        );
    }
    assert_eq!(api.received().len(), 2);
}

#[tokio::test]
async fn revoking_a_token_ends_its_stream_and_stops_a_request_that_is_still_arriving() {
    let api = Api::answering(json!([])).await;
    let store = Store::with(&notes(), &api).await;
    let (server, ann) = store.serve().await;
    let listening = listen(&ann).await;
    let call = ann
        .request("tools/call", r#""name":"list_notes","arguments":{},"#)
        .header("mcp-name", "list_notes")
        .build()
        .unwrap();
    let body = call.body().unwrap().as_bytes().unwrap();
    let headers: String = call
        .headers()
        .iter()
        .map(|(name, value)| format!("{name}: {}\r\n", value.to_str().unwrap()))
        .collect();
    let mut slow = tokio::net::TcpStream::connect(server.url.replace("http://", ""))
        .await
        .unwrap();
    let head = format!(
        "POST /mcp/notes HTTP/1.1\r\nhost: localhost\r\nconnection: close\r\ncontent-length: \
         {}\r\n{headers}\r\n",
        body.len()
    );
    slow.write_all(head.as_bytes()).await.unwrap();
    tokio::time::sleep(Duration::from_secs(1)).await;

    store
        .ok(&format!(
            "token revoke {}",
            store.json("token list").await["tokens"][0]["id"]
                .as_str()
                .unwrap()
        ))
        .await;
    tokio::time::timeout(Duration::from_secs(60), listening.text())
        .await
        .expect("the stream ends")
        .unwrap();
    slow.write_all(body).await.unwrap();
    let mut answer = String::new();
    slow.read_to_string(&mut answer).await.unwrap();
    assert!(
        answer.starts_with("HTTP/1.1 401") && api.received().is_empty(),
        "{answer}"
    );
}

#[cfg(unix)]
#[tokio::test]
async fn a_connection_past_the_limit_is_refused_and_the_server_goes_on() {
    let store = Store::new().await;
    let server = store
        .on(footbridge_under("ulimit -n 100"))
        .args(&["serve"])
        .start()
        .await;
    let mut open = Vec::new();
    for _ in 0..=18 {
        open.push(
            tokio::net::TcpStream::connect(server.url.replace("http://", ""))
                .await
                .unwrap(),
        );
    }
    let mut answer = String::new();
    open.pop()
        .unwrap()
        .read_to_string(&mut answer)
        .await
        .unwrap();
    assert_has(&answer, "503");
    drop(open);
    eventually(async || {
        server
            .http
            .get(format!("{}/healthz", server.url))
            .send()
            .await
            .is_ok_and(|page| page.status() == 200)
    })
    .await;
}

#[tokio::test]
async fn a_backup_of_no_store_is_refused() {
    let folder = Folder::new();
    let output = footbridge(&[
        "backup",
        &folder.path("copy.db"),
        "--data",
        &folder.path("typo"),
    ])
    .run()
    .await;
    assert_has(output.refusal(), "there is no store");
    assert!(!std::path::Path::new(&folder.path("typo")).exists());
}

#[cfg(unix)]
#[tokio::test]
async fn traces_that_cannot_be_sent_are_reported() {
    let collector = Api::start(|_| axum::http::StatusCode::FORBIDDEN).await;
    let store = Store::with(&notes(), &Api::answering(json!([])).await).await;
    store.ok("publish notes").await;
    let server = store
        .command(&["serve"])
        .env("OTEL_EXPORTER_OTLP_ENDPOINT", &collector.url)
        .env("OTEL_BSP_SCHEDULE_DELAY", "50")
        .start()
        .await;
    server
        .app("notes", &store.token("ann").await)
        .call("list_notes", "{}")
        .await
        .text();
    eventually(async || server.log().contains("ExportError")).await;
}

#[cfg(unix)]
#[tokio::test]
async fn metrics_traces_and_json_logs_show_a_call_and_none_of_its_values() {
    let api = Api::answering(json!([])).await;
    let collector = Api::start(|_| "").await;
    let store = Store::with(&notes(), &api).await;
    store.ok("publish notes").await;
    let command = store.command(&["serve", "--metrics-listen", "0", "--log-format", "json"]);
    let server = command
        .env("OTEL_EXPORTER_OTLP_ENDPOINT", &collector.url)
        .start()
        .await;
    let ann = server.app("notes", &store.token("ann").await);
    let call = ann
        .request(
            "tools/call",
            r#""name":"get_note","arguments":{"id":987654321},"#,
        )
        .header("mcp-name", "get_note");
    Page::of(call.header(
        "traceparent",
        format!("00-{}-1111111111111111-01", "41".repeat(16)),
    ))
    .await;
    ann.call("request_capability", json!({"request": "Fly"}))
        .await
        .text();

    let get = async |url: &str| Page::of(server.http.get(url)).await;
    assert_has(
        &get(server.printed["metrics"].as_str().unwrap()).await.text,
        r#"footbridge_calls_total{app="notes",outcome="ok"} 1"#,
    );
    for (path, status) in [("/metrics", 404), ("/healthz", 200), ("/readyz", 200)] {
        assert_eq!(get(&format!("{}{path}", server.url)).await.status, status);
    }
    let line: Value = serde_json::from_str(server.log().lines().last().unwrap()).unwrap();
    assert_has(line["message"].as_str().unwrap(), "Fly");
    server.terminate().await;
    let spans: String = collector
        .received()
        .into_iter()
        .map(|one| one.body)
        .collect();
    assert!(spans.contains("get_note") && !spans.contains("987654321"));
    assert_eq!(
        spans.matches(&"A".repeat(16)).count(),
        2,
        "the request and the call are in the client's trace"
    );
}

#[tokio::test]
async fn only_an_explicit_proxy_is_used_and_the_host_list_still_holds() {
    let api = Api::answering(json!("direct")).await;
    let proxy = Api::answering(json!("by proxy")).await;
    let mut source = notes();
    source["paths"]["/notes/{id}"]["servers"] = json!([{"url": proxy.url}]);
    let store = Store::with(&source, &api).await;
    let call = async |variable, action, arguments| {
        store
            .command(&["call", "notes", action, "--args", arguments])
            .env(variable, &proxy.url)
            .run()
            .await
    };
    assert_has(
        call("HTTP_PROXY", "list_notes", "{}").await.done(),
        "direct",
    );
    assert_has(
        call("FOOTBRIDGE_PROXY", "list_notes", "{}").await.done(),
        "by proxy",
    );
    assert_has(
        call("FOOTBRIDGE_PROXY", "get_note", r#"{"id": 1}"#)
            .await
            .refusal(),
        "is refused",
    );
    assert_eq!(
        (proxy.received().len(), proxy.last().header("host")),
        (1, api.url.strip_prefix("http://"))
    );
}

#[tokio::test]
async fn the_direct_route_answers_as_the_sdk_does() {
    let store = Store::with(
        &notes(),
        &Api::answering(json!({"price": 1.5, "password": "x"})).await,
    )
    .await;
    let (_server, ann) = store.serve().await;
    for (tool, arguments) in [
        ("list_notes", "{}"),
        ("get_note", "[1]"),
        ("get_note", "null"),
        ("absent", "{}"),
        ("create_note", r#"{"title": "Milk"}"#),
    ] {
        let answer = async |more: &str| {
            let page = Page::of(
                ann.request(
                    "tools/call",
                    &format!(r#""name":"{tool}","arguments":{arguments},{more}"#),
                )
                .header("mcp-name", tool),
            )
            .await;
            (
                page.status,
                lazy_regex::regex_replace!(r#""requestState":"[^"]+""#, &page.text, "")
                    .into_owned(),
            )
        };
        assert_eq!(answer("").await, answer(r#""unknown":1,"#).await, "{tool}");
    }
}
