//! Our HTTP client in the shape that the `oauth2` and `openidconnect` crates ask for, so that the
//! guard and the limits hold for their requests too.

use std::pin::Pin;
use std::time::Duration;

use footbridge_error::{Cause, Remedy};
use http::{Method, StatusCode};
use oauth2::{AsyncHttpClient, HttpRequest, HttpResponse};
use serde::de::DeserializeOwned;

use super::address::{NotAWebAddress, parse_web_address};
use crate::{Destination, Grants, Limits, Outgoing, Reply, SendError};

/// A person or a call waits for each of these requests, and tokens and metadata are a few KB.
const LIMITS: Limits = Limits {
    time: Duration::from_secs(15),
    bytes: 256 * 1024,
};

pub(super) type Sending<'a, E> = Pin<Box<dyn Future<Output = Result<HttpResponse, E>> + Send + 'a>>;

#[derive(Debug, thiserror::Error)]
pub enum FetchError {
    #[error(transparent)]
    Address(#[from] NotAWebAddress),
    #[error(transparent)]
    Send(#[from] SendError),
    #[error("the server answered {0}")]
    Status(StatusCode),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
}

impl Cause for FetchError {
    fn remedy(&self) -> Option<Remedy> {
        match self {
            Self::Send(error) => error.remedy(),
            _ => None,
        }
    }
}

/// Sends to any origin that the guard lets through with these grants.
#[derive(Clone, Copy)]
pub struct GuardedHttp<'a> {
    grants: &'a Grants,
}

impl<'a> GuardedHttp<'a> {
    pub fn new(grants: &'a Grants) -> Self {
        Self { grants }
    }

    /// Fetches a public document, such as a server's or a client's metadata.
    pub async fn get_json<T: DeserializeOwned>(self, url: &str) -> Result<T, FetchError> {
        let reply = self.send(Outgoing::get(parse_web_address(url)?)).await?;
        if !reply.status.is_success() {
            return Err(FetchError::Status(reply.status));
        }
        Ok(serde_json::from_slice(&reply.body)?)
    }

    /// Sends a request that one of the libraries wrote.
    pub async fn exchange(self, request: HttpRequest) -> Result<HttpResponse, FetchError> {
        let (head, body) = request.into_parts();
        let is_read = head.method == Method::GET;
        let outgoing = Outgoing {
            method: head.method,
            url: parse_web_address(&head.uri.to_string())?,
            headers: head.headers,
            body: if is_read { None } else { Some(body.into()) },
            is_repeatable: is_read,
        };
        let reply = self.send(outgoing).await?;

        let mut response = HttpResponse::new(reply.body.into());
        *response.status_mut() = reply.status;
        *response.headers_mut() = reply.headers;
        // Servers label their JSON as text or as a page, which the libraries refuse. They read an
        // answer without a label as JSON.
        response.headers_mut().remove(http::header::CONTENT_TYPE);
        Ok(response)
    }

    async fn send(self, outgoing: Outgoing) -> Result<Reply, SendError> {
        let destination = Destination::new(&outgoing.url, self.grants)?;
        destination.send(outgoing, LIMITS).await
    }
}

impl<'c> AsyncHttpClient<'c> for GuardedHttp<'_> {
    type Error = FetchError;
    type Future = Sending<'c, FetchError>;

    fn call(&'c self, request: HttpRequest) -> Self::Future {
        Box::pin(self.exchange(request))
    }
}
