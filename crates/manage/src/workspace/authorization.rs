//! The way to the services of the OAuth server for MCP clients.

use footbridge_identity::{Consents, OAuthClients, OAuthGrants};

use super::Workspace;

impl Workspace {
    pub fn oauth_clients(&self) -> OAuthClients {
        OAuthClients::new(self.store.clone())
    }

    pub fn consents(&self) -> Consents {
        Consents::new(self.store.clone())
    }

    pub fn oauth_grants(&self) -> OAuthGrants {
        OAuthGrants::new(self.store.clone())
    }
}
