//! The runtime's services, as front ends get them.

use std::sync::Arc;

use footbridge_domain::{Actor, User};
use footbridge_error::Result;
use footbridge_runtime::{Approvals, Registry, WaitingApproval};

use super::Workspace;

impl Workspace {
    pub fn approvals(&self) -> Approvals {
        Approvals::new(self.store.clone())
    }

    /// Starts to follow the store, for a process that takes calls.
    pub async fn start_registry(&self) -> Result<Arc<Registry>> {
        Registry::start(self.store.clone()).await
    }

    pub async fn waiting(&self, user: &User) -> Result<Vec<WaitingApproval>> {
        self.approvals().waiting(&Actor::User(user.clone())).await
    }

    pub async fn end_habit(&self, user: &User, key: &str) -> Result<()> {
        self.approvals()
            .end_standing(&Actor::User(user.clone()), user, key)
            .await
    }
}
