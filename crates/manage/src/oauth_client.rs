//! Footbridge as the client of someone else's OAuth 2 server: an API's, or a sign-in provider's.

use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use footbridge_egress::{Destination, Grants, Limits, Outgoing};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use sha2::{Digest, Sha256};
use url::{Url, form_urlencoded};

use crate::Error;

const LIMITS: Limits = Limits {
    time: Duration::from_secs(15),
    bytes: 1 << 18,
};

/// Pieces of the error codes with which servers say that a grant has ended.
const REVOKED: &str =
    "invalid_grant unauthorized_client refresh_token invalid_token revoked expired";

pub(crate) struct OAuthClient<'c> {
    pub id: &'c str,
    pub secret: Option<&'c str>,
    pub token_url: &'c str,
    pub grants: &'c Grants,
}

#[derive(Deserialize)]
pub(crate) struct Granted {
    pub access_token: String,
    pub id_token: Option<String>,
}

pub(crate) enum NotGranted {
    /// The code or refresh token is no good, and never will be.
    Revoked(String),
    Failed(String),
}

impl From<NotGranted> for Error {
    fn from((NotGranted::Revoked(why) | NotGranted::Failed(why)): NotGranted) -> Self {
        Self::Invalid(format!("the OAuth server gave no token: {why}"))
    }
}

/// PKCE's S256.
pub(crate) fn challenge(verifier: &str) -> String {
    URL_SAFE_NO_PAD.encode(Sha256::digest(verifier))
}

pub(crate) fn parse_url(text: &str) -> Result<Url, Error> {
    Url::parse(text)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"))
        .ok_or_else(|| Error::Invalid(format!("{text:.200} is not a web address")))
}

/// Where to send a person, for the authorization code flow with PKCE.
pub(crate) fn consent_url(
    endpoint: &str,
    verifier: &str,
    pairs: &[(&str, &str)],
) -> Result<Url, Error> {
    let (mut url, challenge) = (parse_url(endpoint)?, challenge(verifier));
    let fixed = [
        ("response_type", "code"),
        ("code_challenge", &challenge),
        ("code_challenge_method", "S256"),
    ];
    url.query_pairs_mut().extend_pairs(
        fixed
            .iter()
            .chain(pairs)
            .filter(|(_, value)| !value.is_empty()),
    );
    Ok(url)
}

pub(crate) async fn get_json<T: DeserializeOwned>(
    url: &str,
    grants: &Grants,
    bearer: Option<&str>,
) -> Result<T, Error> {
    let failed = |cause: String| Error::Unreadable {
        source_name: format!("{url:.200}"),
        cause,
    };
    let mut request = Outgoing::get(parse_url(url)?);
    request.headers.extend(bearer.and_then(|token| {
        Some((
            http::header::AUTHORIZATION,
            format!("Bearer {token}")
                .parse::<http::HeaderValue>()
                .ok()?,
        ))
    }));
    let destination =
        Destination::new(&request.url, grants).map_err(|refused| failed(refused.to_string()))?;
    match destination
        .send(request, LIMITS)
        .await
        .map_err(|error| failed(error.to_string()))?
    {
        reply if reply.status.is_success() => {
            serde_json::from_slice(&reply.body).map_err(|error| failed(error.to_string()))
        }
        reply => Err(failed(format!("the server answered {}", reply.status))),
    }
}

impl OAuthClient<'_> {
    /// Servers take the client's secret in the form or as basic sign-in, and say which only by refusing.
    pub async fn token(&self, form: &[(&str, &str)]) -> Result<Granted, NotGranted> {
        let failed = |why: &dyn std::fmt::Display| NotGranted::Failed(why.to_string());
        let url = parse_url(self.token_url).map_err(|error| failed(&error))?;
        let destination =
            Destination::new(&url, self.grants).map_err(|refused| failed(&refused))?;
        let mut as_basic = false;
        loop {
            let own = [
                ("client_id", self.id),
                ("client_secret", self.secret.unwrap_or_default()),
            ]
            .into_iter()
            .filter(|_| !as_basic);
            let body = form_urlencoded::Serializer::new(String::new())
                .extend_pairs(
                    form.iter()
                        .copied()
                        .chain(own)
                        .filter(|(_, value)| !value.is_empty()),
                )
                .finish();
            let mut request =
                Outgoing::post(url.clone(), "application/x-www-form-urlencoded", body);
            let encoded = [self.id, self.secret.unwrap_or_default()]
                .map(|part| form_urlencoded::byte_serialize(part.as_bytes()).collect::<String>());
            let basic = format!("Basic {}", STANDARD.encode(encoded.join(":")))
                .parse::<http::HeaderValue>()
                .ok()
                .filter(|_| as_basic);
            request
                .headers
                .extend(basic.map(|basic| (http::header::AUTHORIZATION, basic)));
            let reply = destination
                .send(request, LIMITS)
                .await
                .map_err(|error| failed(&error))?;
            if let Some(granted) = serde_json::from_slice(&reply.body)
                .ok()
                .filter(|_| reply.status.is_success())
            {
                return Ok(granted);
            }
            // Only the code is repeated, since a description can echo a secret.
            let answer: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
            let code = answer
                .get("error")
                .and_then(Value::as_str)
                .filter(|code| code.len() <= 30 && !code.contains(char::is_numeric))
                .unwrap_or("no reason");
            let why = format!("it answered {}, with {code}", reply.status);
            match code {
                _ if REVOKED
                    .split(' ')
                    .any(|word| code.to_lowercase().contains(word)) =>
                {
                    return Err(NotGranted::Revoked(why));
                }
                _ if !as_basic
                    && self.secret.is_some()
                    && (code == "invalid_client" || reply.status == 401) =>
                {
                    as_basic = true
                }
                _ => return Err(NotGranted::Failed(why)),
            }
        }
    }
}
