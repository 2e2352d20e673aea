//! Footbridge as the OAuth 2.1 server of MCP clients. A token is good for one user, and one app or agent.

use std::time::Duration;

use footbridge_egress::Grants;
use footbridge_store::{Scope, Ticket, User, now};
use serde::{Deserialize, Serialize};
use url::Url;

use super::Workspace;
use crate::access::hashed;
use crate::oauth_client::{challenge, get_json};
use crate::site::is_loopback;
use crate::{Error, new_token};

const CLIENT: &str = "client";
const UNUSED_CLIENT: &str = "unused client";
const CODE: &str = "code";
const GRANT: &str = "grant";
const DAY: Duration = Duration::from_secs(24 * 3_600);
const ACCESS_SECONDS: i64 = 3_600;
/// Anyone may register, so clients that no user has allowed yet are few and short-lived.
const MAX_UNUSED_CLIENTS: usize = 500;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Client {
    #[serde(default)]
    pub client_id: String,
    #[serde(default)]
    pub client_name: String,
    pub redirect_uris: Vec<String>,
}

/// A client's request, once it is sure that the answer may go to `redirect_uri`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Authorization {
    pub client: Client,
    pub redirect_uri: String,
    pub challenge: String,
    /// The app's or agent's address.
    pub resource: String,
}

/// A client that a user has allowed. Its key is the family of its tokens.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Connection {
    pub client_id: String,
    pub client_name: String,
    pub resource: String,
    #[serde(default)]
    agent_id: Option<String>,
    /// Of the one refresh token that is good.
    refresh_hash: String,
}

#[derive(Serialize)]
pub struct Tokens {
    access_token: String,
    token_type: &'static str,
    expires_in: i64,
    refresh_token: String,
}

#[derive(Debug, Serialize)]
pub struct OAuthError {
    pub error: &'static str,
    pub error_description: String,
}

impl OAuthError {
    pub fn new(error: &'static str, description: impl ToString) -> Self {
        Self {
            error,
            error_description: description.to_string(),
        }
    }
}

impl From<footbridge_domain::NoRandomness> for OAuthError {
    fn from(error: footbridge_domain::NoRandomness) -> Self {
        Error::from(error).into()
    }
}

impl From<Error> for OAuthError {
    fn from(error: Error) -> Self {
        tracing::error!("{error}");
        Self::new(
            "server_error",
            "The server could not do it. Try again in a moment.",
        )
    }
}

impl From<footbridge_store::StoreError> for OAuthError {
    fn from(error: footbridge_store::StoreError) -> Self {
        Error::from(error).into()
    }
}

impl Client {
    fn problem(&self) -> Option<&'static str> {
        let is_safe = |uri: &String| {
            Url::parse(uri).is_ok_and(|url| {
                uri.len() <= 500
                    && url.fragment().is_none()
                    && url.username().is_empty()
                    && match url.scheme() {
                        "http" => is_loopback(&url),
                        scheme => !matches!(
                            scheme,
                            "javascript"
                                | "data"
                                | "file"
                                | "blob"
                                | "about"
                                | "vbscript"
                                | "ftp"
                                | "ws"
                                | "wss"
                        ),
                    }
            })
        };
        let are_safe =
            (1..=10).contains(&self.redirect_uris.len()) && self.redirect_uris.iter().all(is_safe);
        (!are_safe).then_some(
            "A client has 1 to 10 redirect URIs: HTTPS, HTTP on loopback, or an app's own scheme.",
        )
    }

    /// A native app listens on whichever loopback port is free.
    fn redirects_to(&self, uri: &str) -> bool {
        let without_port = |uri: &str| {
            let mut url = Url::parse(uri)
                .ok()
                .filter(|url| url.scheme() == "http" && is_loopback(url))?;
            url.set_port(None).ok().map(|()| url)
        };
        self.redirect_uris.iter().any(|own| {
            own == uri || without_port(own).is_some_and(|own| Some(own) == without_port(uri))
        })
    }
}

impl Workspace {
    pub async fn register_client(&self, mut client: Client) -> Result<Client, OAuthError> {
        client.problem().map_or(Ok(()), |problem| {
            Err(OAuthError::new("invalid_redirect_uri", problem))
        })?;
        (client.client_id, client.client_name) = (
            format!("{:.32}", hashed(&new_token()?)),
            format!("{:.80}", client.client_name),
        );
        let unused = self.store.tickets::<Client>(UNUSED_CLIENT, None).await?;
        for oldest in unused
            .iter()
            .take((unused.len() + 1).saturating_sub(MAX_UNUSED_CLIENTS))
        {
            self.store.swap_ticket(UNUSED_CLIENT, oldest, None).await?;
        }
        self.store
            .add_ticket(UNUSED_CLIENT, &Ticket::new(&client.client_id, DAY, &client))
            .await?;
        Ok(client)
    }

    /// An id that is an HTTPS address names the client's metadata document. A client supplies it, so it uses no grant.
    pub async fn client(&self, id: &str, redirect_uri: &str) -> Result<Client, Error> {
        let client = if id.starts_with("https://") {
            Some(get_json::<Client>(id, &Grants::default(), None).await?)
                .filter(|client| client.client_id == id && client.problem().is_none())
        } else {
            self.store
                .ticket(CLIENT, id)
                .await?
                .or(self.store.ticket(UNUSED_CLIENT, id).await?)
                .map(|ticket| ticket.value)
        };
        let client = client.ok_or_else(|| {
            Error::Invalid(
                "this client is not known. Remove the server from it, and add it again".into(),
            )
        })?;
        let client = Client {
            client_name: footbridge_actions::escape_invisible(&format!(
                "{:.80}",
                client.client_name
            )),
            ..client
        };
        Some(client)
            .filter(|client| client.redirects_to(redirect_uri))
            .ok_or_else(|| {
                Error::Invalid("the client did not register this redirect address".into())
            })
    }

    /// The user has allowed it. `path` follows `/mcp/` in the resource. Gives the code.
    pub async fn authorize(
        &self,
        authorization: &Authorization,
        user: &User,
        path: &str,
    ) -> Result<String, Error> {
        self.reached(path, user).await?;
        let Scope { app_id, agent_id } = self.scope(path).await?;
        let (code, client) = (new_token()?, &authorization.client);
        self.store
            .add_ticket(CLIENT, &Ticket::new(&client.client_id, DAY * 3_650, client))
            .await?;
        self.store
            .add_ticket(
                CODE,
                &Ticket {
                    app_id,
                    ..Ticket::new(
                        hashed(&code),
                        Duration::from_secs(120),
                        (authorization, agent_id),
                    )
                    .of_user(&user.id)
                },
            )
            .await?;
        Ok(code)
    }

    /// `field` gives a field of the token request, or nothing.
    pub async fn grant_tokens<'f>(
        &self,
        field: impl Fn(&str) -> &'f str,
    ) -> Result<Tokens, OAuthError> {
        let invalid =
            || OAuthError::new("invalid_grant", "The code or refresh token is not valid.");
        let is_for = |resource: &str| {
            ["", resource]
                .contains(&field("resource").trim_end_matches('/'))
                .then_some(())
                .ok_or_else(|| {
                    OAuthError::new("invalid_target", "The grant is for another resource.")
                })
        };
        let secret = new_token()?;
        let grant = match field("grant_type") {
            "authorization_code" => {
                // The family is named after the code, so that a second use of it ends what the first one got.
                let family = hashed(field("code"));
                let Some(code) = self
                    .store
                    .take_ticket::<(Authorization, Option<String>)>(CODE, &family)
                    .await?
                else {
                    self.disconnect(&family).await?;
                    return Err(invalid());
                };
                let (
                    Authorization {
                        client,
                        redirect_uri,
                        challenge: expected,
                        resource,
                    },
                    agent_id,
                ) = code.value;
                if client.client_id != field("client_id")
                    || !["", &redirect_uri].contains(&field("redirect_uri"))
                    || challenge(field("code_verifier")) != expected
                {
                    return Err(invalid());
                }
                is_for(&resource)?;
                let connection = Connection {
                    client_id: client.client_id,
                    client_name: client.client_name,
                    agent_id,
                    resource,
                    refresh_hash: hashed(&secret),
                };
                let grant = Ticket {
                    user_id: code.user_id,
                    app_id: code.app_id,
                    ..Ticket::new(family, DAY * 90, connection)
                };
                self.store.add_ticket(GRANT, &grant).await?;
                grant
            }
            "refresh_token" => {
                let (family, given) = field("refresh_token").split_once('.').ok_or_else(invalid)?;
                let old = self
                    .store
                    .ticket::<Connection>(GRANT, family)
                    .await?
                    .filter(|old| old.value.client_id == field("client_id"))
                    .ok_or_else(invalid)?;
                is_for(&old.value.resource)?;
                let new = Ticket {
                    expires_at: Ticket::new("", DAY * 90, ()).expires_at,
                    value: Connection {
                        refresh_hash: hashed(&secret),
                        ..old.value.clone()
                    },
                    ..old.clone()
                };
                // An earlier refresh token in use means that two parties have it.
                if old.value.refresh_hash != hashed(given)
                    || !self.store.swap_ticket(GRANT, &old, Some(&new)).await?
                {
                    self.disconnect(family).await?;
                    return Err(invalid());
                }
                new
            }
            _ => {
                return Err(OAuthError::new(
                    "unsupported_grant_type",
                    "The grants are authorization_code and refresh_token.",
                ));
            }
        };
        let scope = Scope {
            app_id: grant.app_id,
            agent_id: grant.value.agent_id,
        };
        if let Some(id) = &scope.agent_id
            && self
                .store
                .agents()
                .await?
                .iter()
                .all(|agent| agent.id != *id)
        {
            self.disconnect(&grant.key).await?;
            return Err(invalid());
        }
        let (access_token, expires_at) = (new_token()?, now() + ACCESS_SECONDS * 1_000_000);
        self.store
            .add_token(
                &hashed(&access_token),
                grant.user_id.as_deref().unwrap_or_default(),
                &scope,
                Some(expires_at),
                Some(&grant.key),
            )
            .await?;
        // A revocation that ran meanwhile did not see this token.
        if self
            .store
            .ticket::<Connection>(GRANT, &grant.key)
            .await?
            .is_none()
        {
            self.store.revoke_token(&grant.key).await?;
            return Err(invalid());
        }
        Ok(Tokens {
            access_token,
            token_type: "Bearer",
            expires_in: ACCESS_SECONDS,
            refresh_token: format!("{}.{secret}", grant.key),
        })
    }

    /// A refresh token takes its whole family with it. One that is not known is no error.
    pub async fn revoke_for_client(&self, token: &str) -> Result<(), Error> {
        match (
            token.split_once('.'),
            self.store.token(&hashed(token)).await?,
        ) {
            (Some((family, _)), _) => self.disconnect(family).await,
            (None, Some(access)) => Ok(self.store.revoke_token(&access.id).await.map(drop)?),
            (None, None) => Ok(()),
        }
    }

    pub async fn connections(&self, user: &User) -> Result<Vec<Ticket<Connection>>, Error> {
        Ok(self.store.tickets(GRANT, Some(&user.id)).await?)
    }

    pub async fn disconnect(&self, family: &str) -> Result<(), Error> {
        if self
            .store
            .take_ticket::<Connection>(GRANT, &family.replace('\0', ""))
            .await?
            .is_some()
        {
            self.store.revoke_token(family).await?;
        }
        Ok(())
    }
}
