//! One request, within one deadline and one size limit.

use std::error::Error;
use std::time::{Duration, SystemTime};

use bytes::Bytes;
use http::{HeaderMap, Method, StatusCode};
use tokio::time::Instant;
use url::Url;

use crate::guard::NotPublic;
use crate::{Destination, Network, Refused};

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
        Self { method: Method::GET, url, headers: HeaderMap::new(), body: None, is_repeatable: true }
    }

    pub fn post(url: Url, media_type: &'static str, body: String) -> Self {
        let headers = [(http::header::CONTENT_TYPE, media_type), (http::header::ACCEPT, "application/json")];
        let headers =
            headers.into_iter().map(|(name, value)| (name, http::HeaderValue::from_static(value))).collect();
        Self { method: Method::POST, url, headers, body: Some(body.into()), is_repeatable: false }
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
}

impl SendError {
    /// Whether the server may have acted on the request.
    pub fn may_have_arrived(&self) -> bool {
        !matches!(self, Self::Refused(_) | Self::Unreachable(_))
    }
}

impl Destination {
    pub async fn send(&self, outgoing: Outgoing, limits: Limits) -> Result<Reply, SendError> {
        if outgoing.url.origin() != self.origin {
            return Err(SendError::Unreachable(
                "the request is for another origin than the one allowed".into(),
            ));
        }
        let deadline = Instant::now() + limits.time;
        let mut pauses = PAUSES.into_iter().filter(|_| outgoing.is_repeatable);
        loop {
            let attempt = tokio::time::timeout_at(deadline, self.attempt(&outgoing, limits.bytes));
            let outcome = attempt.await.unwrap_or(Err(SendError::TimedOut(limits.time)));
            let pause = match &outcome {
                Ok(reply) if matches!(reply.status.as_u16(), 429 | 502..=504) => {
                    pauses.next().map(|usual| asked_pause(&reply.headers).unwrap_or(usual))
                }
                Err(SendError::Unreachable(_) | SendError::Broken(_)) => pauses.next(),
                _ => None,
            };
            // An attempt with no time left would turn a clear answer into a timeout.
            let time_left =
                deadline.saturating_duration_since(Instant::now()).saturating_sub(Duration::from_millis(250));
            match pause.filter(|pause| *pause < time_left) {
                Some(pause) => tokio::time::sleep(pause).await,
                None => return outcome,
            }
        }
    }

    async fn attempt(&self, outgoing: &Outgoing, limit: usize) -> Result<Reply, SendError> {
        let client = self.client().map_err(|cause| SendError::Unreachable(cause.clone()))?;
        let mut request = reqwest::Request::new(outgoing.method.clone(), outgoing.url.clone());
        *request.headers_mut() = outgoing.headers.clone();
        *request.body_mut() = outgoing.body.clone().map(Into::into);
        if outgoing.body.is_none() && matches!(outgoing.method, Method::POST | Method::PUT | Method::PATCH) {
            // Without it, some front ends answer 411.
            request.headers_mut().insert(http::header::CONTENT_LENGTH, 0.into());
        }
        let mut response = client.execute(request).await.map_err(|error| self.failure(error))?;
        let (status, headers) = (response.status(), std::mem::take(response.headers_mut()));
        let declared =
            response.content_length().map_or(0, |length| usize::try_from(length).unwrap_or(usize::MAX));
        if declared > limit {
            return Err(SendError::TooLarge { status, limit });
        }
        let mut body = Vec::with_capacity(declared);
        while let Some(chunk) = response.chunk().await.map_err(|error| self.failure(error))? {
            if body.len() + chunk.len() > limit {
                return Err(SendError::TooLarge { status, limit });
            }
            body.extend_from_slice(&chunk);
        }
        Ok(Reply { status, headers, body: body.into() })
    }

    fn failure(&self, error: reqwest::Error) -> SendError {
        let error = error.without_url();
        match causes(&error).any(|cause| cause.is::<NotPublic>()) {
            true => self.not_public().into(),
            false if error.is_connect() => SendError::Unreachable(connection_failure(&error)),
            false => SendError::Broken(root_cause(&error)),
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
    causes(error).last().map(ToString::to_string).unwrap_or_default()
}

/// What `Retry-After` asks for.
pub fn asked_pause(headers: &HeaderMap) -> Option<Duration> {
    let asked = headers.get(http::header::RETRY_AFTER)?.to_str().ok()?.trim();
    let until =
        || Some(httpdate::parse_http_date(asked).ok()?.duration_since(SystemTime::now()).unwrap_or_default());
    asked.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).or_else(until)
}
