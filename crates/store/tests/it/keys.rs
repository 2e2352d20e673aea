//! A key that is not the store's is refused, with the way on.

use footbridge_error::{Cause, Remedy};
use footbridge_store::Store;
use sqlx::Executor;

use crate::support::Folder;

const OURS: &str = "our-key-0123456789-0123456789-0123456789";
const OTHER: &str = "other-key-0123456789-0123456789-0123456789";

async fn add_sealed_row(folder: &Folder, store: &Store) {
    let add_user = "INSERT INTO users (id, name, role) VALUES ('1', 'ann', 'member')";
    folder.connect().await.execute(add_user).await.unwrap();
    store.add_conversation("1", &"notes".into()).await.unwrap();
}

async fn remedy_for(folder: &Folder, keys: &str) -> Option<Remedy> {
    let refused = Store::open(folder.with_keys(keys)).await.err();
    refused.unwrap().remedy()
}

#[tokio::test]
async fn the_remedy_for_another_key_depends_on_whether_anything_is_sealed() {
    let folder = Folder::new();
    let store = Store::open(folder.with_keys(OURS)).await.unwrap();
    assert_eq!(remedy_for(&folder, OTHER).await, Some(Remedy::ShareKey));
    add_sealed_row(&folder, &store).await;
    assert_eq!(remedy_for(&folder, OTHER).await, Some(Remedy::RestoreKey));
}

#[tokio::test]
async fn given_keys_rotate_only_with_both_at_hand() {
    let folder = Folder::new();
    let store = Store::open(folder.with_keys(OURS)).await.unwrap();
    add_sealed_row(&folder, &store).await;
    let refused = store.rotate_key().await.unwrap_err();
    assert_eq!(refused.remedy(), Some(Remedy::GiveBothKeys));

    let both = folder.with_keys(&format!("{OTHER},{OURS}"));
    let store = Store::open(both).await.unwrap();
    assert_eq!(store.rotate_key().await.unwrap().conversations, 1);
    Store::open(folder.with_keys(OTHER)).await.unwrap();
    assert_eq!(remedy_for(&folder, OURS).await, Some(Remedy::RestoreKey));
}
