//! The way to the services for signing in to the console.

use footbridge_domain::{Actor, User};
use footbridge_identity::{Invitations, Sessions};

use super::Workspace;
use crate::Error;

impl Workspace {
    pub fn sessions(&self) -> Sessions {
        Sessions::new(self.store.clone())
    }

    pub fn invitations(&self) -> Invitations {
        Invitations::new(self.store.clone())
    }
}

/// For callers that have no `Actor`, and have checked the right themselves.
impl Workspace {
    pub async fn session_user(&self, secret: &str) -> Result<Option<User>, Error> {
        Ok(self.sessions().user(secret).await?)
    }

    pub async fn first_admin_link(&self) -> Result<Option<String>, Error> {
        let invitations = self.invitations();
        Ok(invitations.first_admin_link(&Actor::Operator).await?)
    }

    pub async fn entrance(&self, user: &User) -> Result<String, Error> {
        Ok(self.sessions().create_link(&Actor::Operator, user).await?)
    }
}
