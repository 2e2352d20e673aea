//! A user's decision to let a client act as them in one app or agent.

use std::time::Duration;

use footbridge_domain::{Target, User, hashed, new_token};
use footbridge_error::Result;
use footbridge_store::{Store, Ticket};
use url::Url;

use super::clients::{Client, OAuthClients};
use super::code::{Authorization, AuthorizationCode};
use super::error::ConsentError;
use crate::permissions::{Permissions, UsableApp};

/// A client trades its code at once.
const CODE_LIFETIME: Duration = Duration::from_secs(120);
/// The length of a SHA-256 hash in base64 without padding.
const CHALLENGE_LENGTH: usize = 43;

/// What a client sends a person to the authorization endpoint with.
#[derive(Debug, Clone, Default)]
pub struct AuthorizationRequest {
    pub response_type: String,
    pub client_id: String,
    pub redirect_uri: String,
    pub code_challenge: String,
    pub code_challenge_method: String,
    pub state: Option<String>,
    /// The app's or agent's address, or nothing from an older client.
    pub resource: String,
}

/// What a user is asked to allow.
pub struct Consent {
    pub client: Client,
    /// The app's or agent's address. An older client does not say which it wants.
    pub resource: Option<String>,
    /// The apps that the client would reach or, without a resource, those to choose from.
    pub apps: Vec<UsableApp>,
}

/// Asks users about clients. `issuer` is always the server's address as the client knows it.
pub struct Consents {
    store: Store,
    clients: OAuthClients,
    permissions: Permissions,
}

impl Consents {
    pub fn new(store: Store) -> Self {
        Self {
            clients: OAuthClients::new(store.clone()),
            permissions: Permissions::new(store.clone()),
            store,
        }
    }

    pub async fn review(
        &self,
        user: &User,
        request: &AuthorizationRequest,
        issuer: &str,
    ) -> Result<Consent> {
        let authorization = self.check(request).await?;
        let resource = Some(authorization.resource).filter(|resource| !resource.is_empty());
        let apps = match &resource {
            Some(resource) => {
                let target = target_of(resource, issuer)?;
                self.permissions.reached(user, &target).await?
            }
            None => self.permissions.usable_apps(user).await?,
        };
        Ok(Consent {
            client: authorization.client,
            resource,
            apps,
        })
    }

    /// Gives the address that takes the user back to the client, with a code.
    pub async fn allow(
        &self,
        user: &User,
        request: &AuthorizationRequest,
        issuer: &str,
    ) -> Result<Url> {
        let authorization = self.check(request).await?;
        let target = target_of(&authorization.resource, issuer)?;
        self.permissions.reached(user, &target).await?;
        let scope = self.permissions.scope(&target).await?;
        self.clients.keep(&authorization.client).await?;

        let code = new_token()?;
        let allowed = AuthorizationCode {
            authorization,
            agent_id: scope.agent_id,
        };
        let mut ticket = Ticket::new(hashed(&code), CODE_LIFETIME, allowed).of_user(&user.id);
        ticket.app_id = scope.app_id;
        self.store.expiring().add(&ticket).await?;
        way_back(request, issuer, "code", &code)
    }

    /// Gives the address that takes the user back to the client, with a refusal.
    pub async fn deny(&self, request: &AuthorizationRequest, issuer: &str) -> Result<Url> {
        self.check(request).await?;
        way_back(request, issuer, "error", "access_denied")
    }

    /// Nothing goes to the redirect address until the client is known to have registered it.
    async fn check(&self, request: &AuthorizationRequest) -> Result<Authorization> {
        let redirect_uri = request.redirect_uri.clone();
        let client = self.clients.find(&request.client_id, &redirect_uri).await?;
        let is_supported = request.response_type == "code"
            && request.code_challenge_method == "S256"
            && request.code_challenge.len() == CHALLENGE_LENGTH;
        if !is_supported {
            return Err(ConsentError::UnsupportedFlow.into());
        }
        Ok(Authorization {
            client,
            redirect_uri,
            challenge: request.code_challenge.clone(),
            resource: request.resource.trim_end_matches('/').to_owned(),
        })
    }
}

fn target_of(resource: &str, issuer: &str) -> Result<Target, ConsentError> {
    let prefix = format!("{issuer}/mcp/");
    match resource.strip_prefix(&prefix) {
        Some(path) => Ok(Target::from(path)),
        None => Err(ConsentError::ForeignResource { prefix }),
    }
}

/// The redirect address, with the answer as the parameter `name`.
fn way_back(request: &AuthorizationRequest, issuer: &str, name: &str, value: &str) -> Result<Url> {
    let mut url =
        Url::parse(&request.redirect_uri).map_err(|_| ConsentError::UnregisteredRedirect)?;
    url.query_pairs_mut()
        .append_pair(name, value)
        .append_pair("iss", issuer);
    if let Some(state) = &request.state {
        url.query_pairs_mut().append_pair("state", state);
    }
    Ok(url)
}
