//! The MCP clients that the server knows. Every client is public: a secret that anyone can register
//! for proves nothing, and PKCE does the work.

use std::fmt::Display;
use std::time::Duration;

use footbridge_domain::{hex, random};
use footbridge_egress::{Destination, Grants, Limits, Outgoing};
use footbridge_engine::escape_invisible;
use footbridge_error::Result;
use footbridge_store::{Expires, Store, Ticket, TicketKind};
use serde::{Deserialize, Serialize};
use url::Url;

use super::error::{ConsentError, OAuthError};
use super::redirects;

/// Anyone may register, so clients that no user has allowed yet are few and short-lived.
const MAX_UNUSED_CLIENTS: usize = 500;
const UNUSED_LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);
/// A client never registers again by itself, so one that a user has allowed is kept for ten years.
const ALLOWED_LIFETIME: Duration = Duration::from_secs(3_650 * 24 * 60 * 60);
const ID_BYTES: usize = 16;
/// A client chooses its own name, which must not crowd the warning off the consent page.
const MAX_NAME_CHARS: usize = 80;
/// A person waits while a client's metadata document is read, and a real one is small.
const DOCUMENT_LIMITS: Limits = Limits {
    time: Duration::from_secs(15),
    bytes: 256 * 1024,
};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Client {
    #[serde(default)]
    pub client_id: String,
    #[serde(default)]
    pub client_name: String,
    pub redirect_uris: Vec<String>,
}

impl Expires for Client {
    const KIND: TicketKind = TicketKind::Client;
}

#[derive(Serialize, Deserialize)]
struct UnusedClient(Client);

impl Expires for UnusedClient {
    const KIND: TicketKind = TicketKind::UnusedClient;
}

impl Client {
    /// The address of the client's metadata document, where its id is one.
    pub fn document_url(&self) -> Option<&str> {
        Some(self.client_id.as_str()).filter(|id| is_document_url(id))
    }
}

/// Registers clients, and finds them again.
pub struct OAuthClients {
    store: Store,
}

impl OAuthClients {
    pub fn new(store: Store) -> Self {
        Self { store }
    }

    /// Gives the client with its new id.
    pub async fn register(&self, asked: Client) -> Result<Client, OAuthError> {
        if !redirects::are_safe(&asked.redirect_uris) {
            return Err(OAuthError::UnsafeRedirects);
        }
        let client = Client {
            client_id: hex(&random::<ID_BYTES>()?),
            client_name: format!("{:.MAX_NAME_CHARS$}", asked.client_name),
            redirect_uris: asked.redirect_uris,
        };
        let unused = self.store.expiring::<UnusedClient>();
        let oldest_first = unused.list(None).await?;
        let too_many = (oldest_first.len() + 1).saturating_sub(MAX_UNUSED_CLIENTS);
        for oldest in oldest_first.iter().take(too_many) {
            unused.remove_if_unchanged(oldest).await?;
        }
        let value = UnusedClient(client.clone());
        let ticket = Ticket::new(&client.client_id, UNUSED_LIFETIME, value);
        unused.add(&ticket).await?;
        Ok(client)
    }

    /// The client with this id, if it has registered `redirect_uri`. Its name is fit to show.
    pub(super) async fn find(&self, id: &str, redirect_uri: &str) -> Result<Client> {
        let mut client = if is_document_url(id) {
            described_at(id).await?
        } else {
            self.registered(id).await?
        };
        let mut registered = client.redirect_uris.iter();
        if !registered.any(|own| redirects::is_match(own, redirect_uri)) {
            return Err(ConsentError::UnregisteredRedirect.into());
        }
        client.client_name = escape_invisible(&format!("{:.MAX_NAME_CHARS$}", client.client_name));
        Ok(client)
    }

    /// Keeps a client that a user has allowed.
    pub(super) async fn keep(&self, client: &Client) -> Result<()> {
        let ticket = Ticket::new(&client.client_id, ALLOWED_LIFETIME, client.clone());
        self.store.expiring().add(&ticket).await?;
        Ok(())
    }

    async fn registered(&self, id: &str) -> Result<Client> {
        if let Some(allowed) = self.store.expiring::<Client>().get(id).await? {
            return Ok(allowed.value);
        }
        let unused = self.store.expiring::<UnusedClient>().get(id).await?;
        let UnusedClient(client) = unused.ok_or(ConsentError::UnknownClient)?.value;
        Ok(client)
    }
}

fn is_document_url(id: &str) -> bool {
    id.starts_with("https://")
}

/// Reads a client's metadata document. The client supplies the address, so it gets no grant to
/// reach a private one.
async fn described_at(address: &str) -> Result<Client, ConsentError> {
    let url = Url::parse(address).map_err(|cause| unreadable(address, cause))?;
    let destination =
        Destination::new(&url, &Grants::default()).map_err(|cause| unreadable(address, cause))?;
    let sending = destination.send(Outgoing::get(url), DOCUMENT_LIMITS);
    let reply = sending
        .await
        .map_err(|cause| ConsentError::UnreachableClient {
            url: address.to_owned(),
            cause,
        })?;
    if !reply.status.is_success() {
        let cause = format!("the server answered {}", reply.status);
        return Err(unreadable(address, cause));
    }
    let client: Client =
        serde_json::from_slice(&reply.body).map_err(|cause| unreadable(address, cause))?;
    if client.client_id != address || !redirects::are_safe(&client.redirect_uris) {
        return Err(ConsentError::UnknownClient);
    }
    Ok(client)
}

fn unreadable(url: &str, cause: impl Display) -> ConsentError {
    ConsentError::UnreadableClient {
        url: url.to_owned(),
        cause: cause.to_string(),
    }
}
