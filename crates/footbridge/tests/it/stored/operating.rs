//! What an operator sees of a server, and how it behaves under strain.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};
use tokio::sync::Semaphore;

use crate::support::{Api, Page, Store, assert_has, eventually, json_text, notes};

/// An API that holds each request until the gate gets a permit. Gives how many have arrived, too.
async fn holding_api(store: &Store) -> (Arc<Semaphore>, Arc<AtomicUsize>) {
    let (gate, arrived) = (Arc::new(Semaphore::new(0)), Arc::new(AtomicUsize::new(0)));
    let (listener, state) =
        (tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap(), (gate.clone(), arrived.clone()));
    store
        .import(
            "notes",
            &notes(),
            &["--timeout", "120", "--base-url", &format!("http://{}", listener.local_addr().unwrap())],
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
    let (store, quick) = (Store::new().await, Api::answering(json!([])).await);
    let (gate, arrived) = holding_api(&store).await;
    store.import("quick", &notes(), &["--base-url", &quick.url]).await.done();
    store.ok("publish quick").await;
    let (server, ann) = store.serve().await;
    let bob = server.app("notes", &store.token("bob").await);
    let meanwhile = async {
        eventually(async || arrived.load(Ordering::SeqCst) == 224).await;
        assert_has(ann.call("list_notes", "{}").await.error(), "busy");
        server.app("quick", &ann.token).call("list_notes", "{}").await.text();
        let open = async {
            eventually(async || arrived.load(Ordering::SeqCst) == 225).await;
            gate.add_permits(1);
        };
        tokio::join!(bob.call("list_notes", "{}"), open).0.text();
    };
    tokio::join!(futures_util::future::join_all((0..224).map(|_| ann.call("list_notes", "{}"))), meanwhile);
}

#[cfg(unix)]
#[tokio::test]
async fn sigterm_lets_a_call_finish_and_flushes_the_log() {
    let store = Store::new().await;
    let (gate, arrived) = holding_api(&store).await;
    let (server, ann) = store.serve().await;
    let address = server.url.replace("http://", "");
    let stopping = async {
        eventually(async || arrived.load(Ordering::SeqCst) == 1).await;
        let open = async {
            eventually(async || tokio::net::TcpStream::connect(&address).await.is_err()).await;
            gate.add_permits(1);
        };
        assert!(tokio::join!(server.terminate(), open).0.success());
    };
    tokio::join!(ann.call("list_notes", "{}"), stopping).0.text();
    assert_eq!(store.json("log notes").await["calls"][0]["outcome"], "ok");
}

#[cfg(unix)]
#[tokio::test]
async fn metrics_traces_and_json_logs_show_a_call_and_none_of_its_values() {
    let (api, collector) = (Api::answering(json!([])).await, Api::start(|_| "").await);
    let store = Store::with(&notes(), &api).await;
    store.ok("publish notes").await;
    let command = store.command(&["serve", "--metrics-listen", "0", "--log-format", "json"]);
    let server = command.env("OTEL_EXPORTER_OTLP_ENDPOINT", &collector.url).start().await;
    let ann = server.app("notes", &store.token("ann").await);
    let call = ann
        .request("tools/call", r#""name":"get_note","arguments":{"id":987654321},"#)
        .header("mcp-name", "get_note");
    Page::of(call.header("traceparent", format!("00-{}-1111111111111111-01", "41".repeat(16)))).await;
    ann.call("request_capability", json!({"request": "Fly"})).await.text();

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
    let spans: String = collector.received().into_iter().map(|one| one.body).collect();
    assert!(spans.contains("get_note") && !spans.contains("987654321"));
    assert_eq!(
        spans.matches(&"A".repeat(16)).count(),
        2,
        "the request and the call are in the client's trace"
    );
}

#[tokio::test]
async fn only_an_explicit_proxy_is_used_and_the_host_list_still_holds() {
    let (api, proxy) = (Api::answering(json!("direct")).await, Api::answering(json!("by proxy")).await);
    let mut source = notes();
    source["paths"]["/notes/{id}"]["servers"] = json!([{"url": proxy.url}]);
    let store = Store::with(&source, &api).await;
    let call = async |variable, action, arguments| {
        store.command(&["call", "notes", action, "--args", arguments]).env(variable, &proxy.url).run().await
    };
    assert_has(call("HTTP_PROXY", "list_notes", "{}").await.done(), "direct");
    assert_has(call("FOOTBRIDGE_PROXY", "list_notes", "{}").await.done(), "by proxy");
    assert_has(call("FOOTBRIDGE_PROXY", "get_note", r#"{"id": 1}"#).await.refusal(), "is refused");
    assert_eq!((proxy.received().len(), proxy.last().header("host")), (1, api.url.strip_prefix("http://")));
}

#[tokio::test]
async fn the_direct_route_answers_as_the_sdk_does() {
    let store = Store::with(&notes(), &Api::answering(json!({"price": 1.5, "password": "x"})).await).await;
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
                ann.request("tools/call", &format!(r#""name":"{tool}","arguments":{arguments},{more}"#))
                    .header("mcp-name", tool),
            )
            .await;
            (
                page.status,
                lazy_regex::regex_replace!(r#""requestState":"[^"]+""#, &page.text, "").into_owned(),
            )
        };
        assert_eq!(answer("").await, answer(r#""unknown":1,"#).await, "{tool}");
    }
}
