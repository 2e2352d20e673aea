//! The service itself. The files beside it add its methods.

use footbridge_store::Store;

use crate::apps::Apps;
use crate::models::Models;

/// Keeps and runs each app's evals, and has models draft and reword its actions. Only drafts change
/// here, and no API is called.
#[derive(Clone)]
pub struct Evals {
    pub(super) store: Store,
    pub(super) apps: Apps,
    pub(super) models: Models,
}

impl Evals {
    pub fn new(store: Store) -> Self {
        Self {
            apps: Apps::new(store.clone()),
            models: Models::new(store.clone()),
            store,
        }
    }
}
