//! The service itself. The files beside it add its methods.

use footbridge_store::Store;

use crate::apps::Apps;
use crate::evals::Evals;

/// Makes, replaces and exports whole drafts. That touches an app's evals, watch and credentials
/// too, so this service lies above theirs, as theirs lie above [`Apps`].
#[derive(Clone)]
pub struct Imports {
    pub(super) store: Store,
    pub(super) apps: Apps,
    pub(super) evals: Evals,
}

impl Imports {
    pub fn new(store: Store) -> Self {
        Self {
            apps: Apps::new(store.clone()),
            evals: Evals::new(store.clone()),
            store,
        }
    }
}
