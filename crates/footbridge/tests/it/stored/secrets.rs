//! Stored credentials and their key.

mod keys;
#[cfg(unix)]
mod sealed_rows;

use serde_json::json;

use crate::support::{Api, Store, assert_has, eventually, notes};

const SECRET: &str = "s3cret-0123456789";

async fn start() -> (Api, Store) {
    let api = Api::answering(json!([])).await;
    let store = Store::with(&notes(), &api).await;
    store
        .set_credential(&["notes"], &format!("{SECRET}\r\n"))
        .await;
    (api, store)
}

fn assert_signed(api: &Api, secret: &str) {
    assert_eq!(
        api.last().header("authorization"),
        Some(&*format!("Bearer {secret}"))
    );
}

#[tokio::test]
async fn a_credential_stays_with_the_origin_that_it_was_given_for() {
    let (api, store) = start().await;
    let moved = Api::answering(json!([])).await;
    let (_server, client) = store.serve().await;
    store
        .ok(&format!("set notes --base-url {}", moved.url))
        .await;
    assert_has(
        store.run("call notes list_notes").await.refusal(),
        "must be entered again",
    );
    assert!(moved.received().is_empty());

    store.set_credential(&["notes"], "second-secret").await;
    client.call("list_notes", "{}").await.text();
    assert_signed(&api, SECRET);
    store.ok("call notes list_notes").await;
    assert_signed(&moved, "second-secret");
}

#[tokio::test]
async fn a_personal_credential_never_falls_back_to_another() {
    let (api, store) = start().await;
    store.ok("set notes --credentials personal").await;
    let (server, ann) = store.serve().await;
    store
        .set_credential(&["notes", "--user", "ann"], "anns-secret")
        .await;
    assert_has(
        server
            .app("notes", &store.token("bob").await)
            .call("list_notes", "{}")
            .await
            .error(),
        "no credential",
    );
    assert!(api.received().is_empty());
    ann.call("list_notes", "{}").await.text();
    assert_signed(&api, "anns-secret");
}

#[tokio::test]
async fn removing_an_app_removes_its_credential() {
    let (api, store) = start().await;
    assert_has(store.run("remove notes").await.refusal(), "--yes");
    store.ok("remove notes --yes").await;
    let secrets: Vec<String> = sqlx::query_scalar("SELECT name FROM secrets")
        .fetch_all(&mut store.database().await)
        .await
        .unwrap();
    assert_eq!(secrets, [""; 0]);
    store
        .import("notes", &notes(), &["--base-url", &api.url])
        .await
        .done();
    store.ok("call notes list_notes").await;
    assert_eq!(api.last().header("authorization"), None);
}

#[tokio::test]
async fn a_wrong_or_lost_key_is_named_and_destroys_nothing() {
    let (api, store) = start().await;
    let path = store.folder.path("data/key");
    let key = std::fs::read(&path).unwrap();
    let wrong = store
        .command(&["call", "notes", "list_notes"])
        .env("FOOTBRIDGE_KEY", &"x".repeat(32));
    assert_has(
        wrong.run().await.refusal(),
        "FOOTBRIDGE_KEY is not the one that sealed them",
    );
    std::fs::remove_file(&path).unwrap();
    for line in ["serve --listen 0", "key rotate"] {
        assert_has(store.run(line).await.refusal(), "is missing");
    }
    std::fs::write(&path, key).unwrap();
    store.ok("call notes list_notes").await;
    assert_signed(&api, SECRET);

    std::fs::remove_file(&path).unwrap();
    assert_eq!(store.json("key reset --yes").await["removed"], 1);
    store.set_credential(&["notes"], "anew").await;
}

#[tokio::test]
async fn the_key_is_rotated_under_a_running_server() {
    let (api, store) = start().await;
    let (_server, client) = store.serve().await;
    let key = || std::fs::read_to_string(store.folder.path("data/key")).unwrap();
    let with = async |keys: &str, arguments: &[&str]| {
        store
            .command(arguments)
            .env("FOOTBRIDGE_KEY", keys)
            .run()
            .await
    };
    let old = key();
    store.ok("key rotate").await;
    client.call("list_notes", "{}").await.text();
    assert_signed(&api, SECRET);
    with(&old, &["call", "notes", "list_notes"]).await.refusal();

    let given = "g".repeat(32);
    with(&format!("{given},{}", key()), &["key", "rotate"])
        .await
        .done();
    with(&given, &["call", "notes", "list_notes"]).await.done();
}

#[tokio::test]
async fn no_file_of_the_store_is_public_or_holds_a_secret() {
    use std::os::unix::fs::PermissionsExt;
    let api = Api::answering(json!([])).await;
    let store = Store::sqlite();
    store
        .import("notes", &notes(), &["--base-url", &api.url])
        .await
        .done();
    store.set_credential(&["notes"], SECRET).await;
    let (_server, client) = store.serve().await;
    client
        .call("list_notes", json!({"password": "hunter22"}))
        .await
        .error();
    client
        .call_approving("create_note", json!({"title": SECRET}))
        .await
        .text();
    eventually(async || store.json("log notes").await["calls"][1].is_object()).await;
    for file in std::fs::read_dir(store.folder.path("data"))
        .unwrap()
        .map(Result::unwrap)
    {
        let text = String::from_utf8_lossy(&std::fs::read(file.path()).unwrap()).into_owned();
        assert!(
            [SECRET, &client.token, "hunter22"]
                .iter()
                .all(|secret| !text.contains(secret)),
            "{file:?}"
        );
        assert_eq!(
            file.metadata().unwrap().permissions().mode() & 0o077,
            0,
            "{file:?}"
        );
    }
}
