//! What a token endpoint answers.
//!
//! The `oauth2` crate's own types for this follow RFC 6749 to the letter. These are written by
//! hand because real servers:
//!
//! - leave out `token_type`, and give `expires_in` as text or with a fraction;
//! - grant a token with a status such as 201, and refuse one with 200;
//! - have codes of their own for a grant that has ended.

use std::time::Duration;

use footbridge_error::{Cause, Remedy};
use http::StatusCode;
use oauth2::basic::BasicTokenType;
use oauth2::{AccessToken, HttpResponse, RefreshToken, Scope, TokenResponse};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::adapter::FetchError;

/// Pieces of the error codes with which servers say that a grant has ended.
const ENDED_GRANT_CODES: [&str; 6] = [
    "invalid_grant",       // The standard's own code.
    "unauthorized_client", // The client may not use this grant.
    "refresh_token",       // As in `bad_refresh_token` and `invalid_refresh_token`.
    "invalid_token",       // The standard's code for an API, which some token endpoints borrow.
    "revoked",             // As in `token_revoked`.
    "expired",             // As in `token_expired`.
];

/// An `error` that is longer than this, or holds a digit, is no code, and may echo a secret.
const MAX_CODE_BYTES: usize = 30;

/// The tokens that a server gave.
pub struct Granted {
    pub access_token: String,
    pub refresh_token: Option<String>,
    /// How long the access token lasts, if the server says.
    pub lifetime: Option<Duration>,
    /// From an OpenID Connect provider. It has not been checked.
    pub id_token: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum NotGranted {
    #[error("the OAuth server gave no token: {0}")]
    NoAnswer(#[from] FetchError),
    /// Only the code is kept, since a description can echo a secret.
    #[error(
        "the OAuth server gave no token: it answered {status}, with {}",
        .code.as_deref().unwrap_or("no reason")
    )]
    Refused {
        status: StatusCode,
        code: Option<String>,
    },
    #[error("the OAuth server gave no token: the request for one could not be written")]
    NoRequest,
}

impl Cause for NotGranted {
    fn remedy(&self) -> Option<Remedy> {
        match self {
            Self::NoAnswer(error) => error.remedy(),
            _ => None,
        }
    }
}

impl NotGranted {
    /// Whether the code or refresh token is no good, and never will be.
    pub fn has_grant_ended(&self) -> bool {
        let Self::Refused {
            code: Some(code), ..
        } = self
        else {
            return false;
        };
        let code = code.to_lowercase();
        ENDED_GRANT_CODES.iter().any(|piece| code.contains(piece))
    }

    /// Whether the server did not accept the client's id and secret as they were sent.
    pub(super) fn is_client_refused(&self) -> bool {
        let Self::Refused { status, code } = self else {
            return false;
        };
        let blames_client =
            *status == StatusCode::UNAUTHORIZED || code.as_deref() == Some("invalid_client");
        blames_client && !self.has_grant_ended()
    }
}

/// Tells a grant from a refusal by the body as well as the status, and gives a grant the status
/// that the `oauth2` crate expects.
pub(super) fn expect_grant(mut response: HttpResponse) -> Result<HttpResponse, NotGranted> {
    let status = response.status();
    let has_token = serde_json::from_slice::<TokenAnswer>(response.body()).is_ok();
    if !status.is_success() || !has_token {
        let code = error_code(response.body());
        return Err(NotGranted::Refused { status, code });
    }
    *response.status_mut() = StatusCode::OK;
    Ok(response)
}

fn error_code(body: &[u8]) -> Option<String> {
    let answer: Value = serde_json::from_slice(body).ok()?;
    let code = answer.get("error")?.as_str()?;
    if code.len() > MAX_CODE_BYTES || code.contains(char::is_numeric) {
        return None;
    }
    Some(code.to_owned())
}

/// A grant as servers write it. `AccessToken` keeps a token out of `Debug` output.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct TokenAnswer {
    access_token: AccessToken,
    refresh_token: Option<RefreshToken>,
    #[serde(default)]
    expires_in: Value,
    id_token: Option<AccessToken>,
}

impl TokenResponse for TokenAnswer {
    type TokenType = BasicTokenType;

    fn access_token(&self) -> &AccessToken {
        &self.access_token
    }

    /// Every token is sent as a bearer token, whatever the server calls it.
    fn token_type(&self) -> &BasicTokenType {
        &BasicTokenType::Bearer
    }

    fn expires_in(&self) -> Option<Duration> {
        let seconds = match &self.expires_in {
            Value::String(text) => text.parse().ok()?,
            other => other.as_f64()?,
        };
        Duration::try_from_secs_f64(seconds.max(0.0)).ok()
    }

    fn refresh_token(&self) -> Option<&RefreshToken> {
        self.refresh_token.as_ref()
    }

    /// Servers write these in many ways, so a credential keeps the scopes that were asked for.
    fn scopes(&self) -> Option<&Vec<Scope>> {
        None
    }
}

impl From<TokenAnswer> for Granted {
    fn from(answer: TokenAnswer) -> Self {
        Self {
            lifetime: answer.expires_in(),
            access_token: answer.access_token.into_secret(),
            refresh_token: answer.refresh_token.map(RefreshToken::into_secret),
            id_token: answer.id_token.map(AccessToken::into_secret),
        }
    }
}
