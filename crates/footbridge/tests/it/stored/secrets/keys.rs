//! A process whose key is not the database's.

use super::*;
use crate::support::Output;

pub const OURS: &str = "the-key-of-this-store-0123456789";
pub const OTHER: &str = "the-key-of-another-store-0123456789";

pub async fn with_key(store: &Store, keys: &str, line: &str) -> Output {
    let arguments: Vec<_> = line.split(' ').collect();
    let running = store.command(&arguments).env("FOOTBRIDGE_KEY", keys).run();
    tokio::time::timeout(std::time::Duration::from_secs(30), running)
        .await
        .expect("it was not refused")
}

#[tokio::test]
async fn a_different_key_is_refused_before_there_is_any_secret() {
    let store = Store::new().await;
    with_key(&store, OURS, "user add ann").await.done();
    for line in ["serve --listen 0", "stdio notes", "user add bob", "list"] {
        let refused = with_key(&store, OTHER, line).await;
        assert_has(
            refused.refusal(),
            "the key in FOOTBRIDGE_KEY is a different one",
        );
        assert_has(refused.refusal(), "footbridge key reset");
    }
    assert_has(
        with_key(&store, "", "serve --listen 0").await.refusal(),
        "key is missing",
    );
    // What is not sealed can be used with no key at all.
    assert_eq!(
        store.json("user list").await["users"]
            .as_array()
            .unwrap()
            .len(),
        1
    );

    assert_eq!(
        with_key(&store, OTHER, "key reset --yes --json")
            .await
            .json()["removed"],
        0
    );
    with_key(&store, OTHER, "list").await.done();
    with_key(&store, OURS, "list").await.refusal();
}

#[tokio::test]
async fn a_node_in_another_folder_does_not_make_a_key_of_its_own() {
    let store = Store::new().await;
    let _first = store.command(&["serve"]).start().await;
    std::fs::remove_file(store.folder.path("data/key")).unwrap();
    assert_has(
        with_key(&store, "", "serve --listen 0").await.refusal(),
        "is missing",
    );
    assert!(!std::fs::exists(store.folder.path("data/key")).unwrap());
}

#[tokio::test]
async fn the_old_key_seals_until_the_rotation() {
    let store = Store::with(&notes(), &Api::answering(json!([])).await).await;
    with_key(&store, OURS, "list").await.done();
    let both = format!("{OTHER},{OURS}");
    let set = store
        .command(&["credential", "set", "notes"])
        .env("FOOTBRIDGE_KEY", &both);
    set.input(SECRET).run().await.done();
    // A node that has yet to be given the new key still opens everything.
    with_key(&store, OURS, "call notes list_notes").await.done();
    with_key(&store, OTHER, "list").await.refusal();

    with_key(&store, &both, "key rotate").await.done();
    with_key(&store, OTHER, "call notes list_notes")
        .await
        .done();
    assert_has(
        with_key(&store, OURS, "list").await.refusal(),
        "not the one that sealed them",
    );
}
