//! One request, within one deadline and one size limit.

use std::error::Error;
use std::time::Duration;

use bytes::Bytes;
use http::{HeaderMap, Method, StatusCode};
use tokio::time::Instant;
use url::Url;

use crate::guard::NotPublic;
use crate::{Destination, Network, Refused, asked_pause};

/// The pauses before the second and the third attempt, where the API asks for none.
const PAUSES: [Duration; 2] = [Duration::from_millis(200), Duration::from_millis(800)];

pub struct Outgoing {
    pub method: Method,
    pub url: Url,
    pub headers: HeaderMap,
    pub body: Option<Bytes>,
    /// Only a request that changes nothing may be sent again.
    pub is_repeatable: bool,
}

impl Outgoing {
    pub fn get(url: Url) -> Self {
        Self {
            method: Method::GET,
            url,
            headers: HeaderMap::new(),
            body: None,
            is_repeatable: true,
        }
    }

    pub fn post(url: Url, media_type: &'static str, body: String) -> Self {
        let headers = [
            (http::header::CONTENT_TYPE, media_type),
            (http::header::ACCEPT, "application/json"),
        ];
        let headers = headers
            .into_iter()
            .map(|(name, value)| (name, http::HeaderValue::from_static(value)))
            .collect();
        Self {
            method: Method::POST,
            url,
            headers,
            body: Some(body.into()),
            is_repeatable: false,
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    /// For everything: connecting, retries, and reading the answer.
    pub time: Duration,
    /// After decompression.
    pub bytes: usize,
}

pub struct Reply {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Bytes,
    /// Why `body` is only the start of the answer: it is too large, or the time ran out.
    pub cut: Option<SendError>,
}

/// No message holds the URL, which can carry a credential.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum SendError {
    #[error(transparent)]
    Refused(#[from] Refused),
    #[error("no connection could be made ({0})")]
    Unreachable(String),
    #[error("it timed out: there was no complete answer within {} s", .0.as_secs())]
    TimedOut(Duration),
    #[error("its answer (status {}) is too large: the limit is {} MB", .status.as_u16(), .limit >> 20)]
    TooLarge { status: StatusCode, limit: usize },
    #[error("the connection broke before the answer was complete ({0})")]
    Broken(String),
    #[error("its compressed answer could not be unpacked ({0})")]
    NotUnpacked(String),
}

impl footbridge_error::Cause for SendError {}

impl SendError {
    /// Whether the server may have acted on the request.
    pub fn may_have_arrived(&self) -> bool {
        !matches!(self, Self::Refused(_) | Self::Unreachable(_))
    }
}

impl Destination {
    /// Gives a whole answer, or fails.
    pub async fn send(&self, outgoing: Outgoing, limits: Limits) -> Result<Reply, SendError> {
        let mut reply = self.send_keeping_part(outgoing, limits).await?;
        match reply.cut.take() {
            Some(why) => Err(why),
            None => Ok(reply),
        }
    }

    /// Of an answer that passes a limit, gives what arrived before.
    pub async fn send_keeping_part(
        &self,
        outgoing: Outgoing,
        limits: Limits,
    ) -> Result<Reply, SendError> {
        if outgoing.url.origin() != self.origin {
            return Err(SendError::Unreachable(
                "the request is for another origin than the one allowed".into(),
            ));
        }
        let deadline = Instant::now() + limits.time;
        let mut pauses = PAUSES.into_iter().filter(|_| outgoing.is_repeatable);
        loop {
            let outcome = self.attempt(&outgoing, limits, deadline).await;
            let pause = match &outcome {
                Ok(reply) if matches!(reply.status.as_u16(), 429 | 502..=504) => pauses
                    .next()
                    .map(|usual| asked_pause(reply.status, &reply.headers).unwrap_or(usual)),
                Err(SendError::Unreachable(_) | SendError::Broken(_)) => pauses.next(),
                _ => None,
            };
            // An attempt with no time left would turn a clear answer into a timeout.
            let time_left = deadline
                .saturating_duration_since(Instant::now())
                .saturating_sub(Duration::from_millis(250));
            match pause.filter(|pause| *pause < time_left) {
                Some(pause) => tokio::time::sleep(pause).await,
                None => return outcome,
            }
        }
    }

    async fn attempt(
        &self,
        outgoing: &Outgoing,
        limits: Limits,
        deadline: Instant,
    ) -> Result<Reply, SendError> {
        let client = self
            .client()
            .map_err(|cause| SendError::Unreachable(cause.clone()))?;
        let mut request = reqwest::Request::new(outgoing.method.clone(), outgoing.url.clone());
        *request.headers_mut() = outgoing.headers.clone();
        *request.body_mut() = outgoing.body.clone().map(Into::into);
        if outgoing.body.is_none()
            && matches!(outgoing.method, Method::POST | Method::PUT | Method::PATCH)
        {
            // Without it, some front ends answer 411.
            request
                .headers_mut()
                .insert(http::header::CONTENT_LENGTH, 0.into());
        }
        let Ok(response) = tokio::time::timeout_at(deadline, client.execute(request)).await else {
            return Err(SendError::TimedOut(limits.time));
        };
        let mut response = response.map_err(|error| self.failure(error))?;
        let status = response.status();
        let headers = std::mem::take(response.headers_mut());
        let declared = response
            .content_length()
            .and_then(|length| usize::try_from(length).ok());
        let mut body = Vec::with_capacity(declared.unwrap_or(0).min(limits.bytes));
        let reading = self.read_body(response, limits.bytes, &mut body);
        let cut = match tokio::time::timeout_at(deadline, reading).await {
            Ok(Ok(())) => None,
            Ok(Err(too_large @ SendError::TooLarge { .. })) => Some(too_large),
            Ok(Err(error)) => return Err(error),
            Err(_) => Some(SendError::TimedOut(limits.time)),
        };
        Ok(Reply {
            status,
            headers,
            body: body.into(),
            cut,
        })
    }

    /// Adds to `body` as the answer arrives, so that it keeps the start of one that is given up.
    async fn read_body(
        &self,
        mut response: reqwest::Response,
        limit: usize,
        body: &mut Vec<u8>,
    ) -> Result<(), SendError> {
        while let Some(chunk) = response
            .chunk()
            .await
            .map_err(|error| self.failure(error))?
        {
            let room = limit - body.len();
            body.extend_from_slice(chunk.get(..room).unwrap_or(&chunk));
            if chunk.len() > room {
                return Err(SendError::TooLarge {
                    status: response.status(),
                    limit,
                });
            }
        }
        Ok(())
    }

    fn failure(&self, error: reqwest::Error) -> SendError {
        let error = error.without_url();
        // A failure of the connection has one of the HTTP library's errors among its causes.
        let is_of_connection = causes(&error).any(|cause| cause.is::<hyper::Error>());
        if causes(&error).any(|cause| cause.is::<NotPublic>()) {
            self.not_public().into()
        } else if error.is_connect() {
            SendError::Unreachable(connection_failure(&error))
        } else if error.is_decode() && !is_of_connection {
            SendError::NotUnpacked(root_cause(&error))
        } else {
            SendError::Broken(root_cause(&error))
        }
    }
}

fn connection_failure(error: &reqwest::Error) -> String {
    match root_cause(error) {
        cause if cause.contains("UnknownIssuer") => {
            format!("{cause}; the operator can trust its authority with --ca-file")
        }
        cause if Network::get().has_proxy() => format!("through the outbound proxy: {cause}"),
        cause => cause,
    }
}

fn causes<'e>(error: &'e (dyn Error + 'static)) -> impl Iterator<Item = &'e (dyn Error + 'static)> {
    std::iter::successors(Some(error), |error| (*error).source())
}

pub fn root_cause(error: &(dyn Error + 'static)) -> String {
    causes(error)
        .last()
        .map(ToString::to_string)
        .unwrap_or_default()
}
