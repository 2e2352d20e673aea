//! What a user has allowed, kept under the hash of its code until the client comes for tokens.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use footbridge_store::{Expires, TicketKind};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::clients::Client;

/// A client's request, once it is sure that the answer may go to `redirect_uri`.
#[derive(Serialize, Deserialize)]
pub(super) struct Authorization {
    pub client: Client,
    pub redirect_uri: String,
    /// PKCE's hash of the secret that the client must show with the code.
    pub challenge: String,
    /// The app's or agent's address.
    pub resource: String,
}

impl Authorization {
    /// PKCE's S256.
    pub fn is_proved_by(&self, verifier: &str) -> bool {
        URL_SAFE_NO_PAD.encode(Sha256::digest(verifier)) == self.challenge
    }
}

/// Database format 5 holds this as a pair, so the order of the fields must stay.
#[derive(Serialize, Deserialize)]
pub(super) struct AuthorizationCode {
    pub authorization: Authorization,
    /// A ticket has a column for an app, but none for an agent.
    pub agent_id: Option<String>,
}

impl Expires for AuthorizationCode {
    const KIND: TicketKind = TicketKind::AuthorizationCode;
}
