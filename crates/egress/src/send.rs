//! One request, within one deadline and one size limit.

use std::time::Duration;

use http::{Method, StatusCode, header};
use tokio::time::{Instant, timeout_at};

use crate::error::{SendError, causes, root_cause};
use crate::guard::Destination;
use crate::message::{Limits, Outgoing, Reply};
use crate::network::Network;
use crate::pause::asked_pause;
use crate::resolver::NotPublic;

/// The pauses before the second and the third attempt, where the API asks for none.
const PAUSES: [Duration; 2] = [Duration::from_millis(200), Duration::from_millis(800)];
/// An attempt with less time than this would turn a clear answer into a timeout.
const LEAST_ATTEMPT_TIME: Duration = Duration::from_millis(250);
/// The statuses with which a server, or a proxy before it, says that it may answer in a moment.
const PASSING_FAILURES: [StatusCode; 4] = [
    StatusCode::TOO_MANY_REQUESTS,
    StatusCode::BAD_GATEWAY,
    StatusCode::SERVICE_UNAVAILABLE,
    StatusCode::GATEWAY_TIMEOUT,
];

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
        let mut usual_pauses = PAUSES.into_iter();
        loop {
            let outcome = self.attempt(&outgoing, limits, deadline).await;
            if !outgoing.is_repeatable {
                return outcome;
            }
            let Some(usual_pause) = usual_pauses.next() else {
                return outcome;
            };
            let time_left = deadline.saturating_duration_since(Instant::now());
            let time_to_wait = time_left.saturating_sub(LEAST_ATTEMPT_TIME);
            match pause_before_retry(&outcome, usual_pause) {
                Some(pause) if pause < time_to_wait => tokio::time::sleep(pause).await,
                _ => return outcome,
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
            .map_err(|cause| SendError::Unreachable(cause.to_string()))?;
        let Ok(response) = timeout_at(deadline, client.execute(to_request(outgoing))).await else {
            return Err(SendError::TimedOut(limits.time));
        };
        let mut response = response.map_err(|error| self.failure(error))?;
        let status = response.status();
        let headers = std::mem::take(response.headers_mut());
        let declared_bytes = response.content_length().unwrap_or(0);
        let expected_bytes = usize::try_from(declared_bytes).unwrap_or(0);
        let mut body = Vec::with_capacity(expected_bytes.min(limits.bytes));
        let reading = self.read_body(response, limits.bytes, &mut body);
        let cut = match timeout_at(deadline, reading).await {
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
        // The URL can carry a credential.
        let error = error.without_url();
        // A failure of the connection has one of the HTTP library's errors among its causes.
        let is_of_connection = causes(&error).any(|cause| cause.is::<hyper::Error>());
        if causes(&error).any(|cause| cause.is::<NotPublic>()) {
            self.not_public().into()
        } else if error.is_connect() {
            connection_failure(&error)
        } else if error.is_decode() && !is_of_connection {
            SendError::NotUnpacked(root_cause(&error))
        } else {
            SendError::Broken(root_cause(&error))
        }
    }
}

fn to_request(outgoing: &Outgoing) -> reqwest::Request {
    let mut request = reqwest::Request::new(outgoing.method.clone(), outgoing.url.clone());
    *request.headers_mut() = outgoing.headers.clone();
    if let Some(body) = &outgoing.body {
        *request.body_mut() = Some(body.clone().into());
    } else if matches!(outgoing.method, Method::POST | Method::PUT | Method::PATCH) {
        // Without a length, some front ends answer 411.
        request
            .headers_mut()
            .insert(header::CONTENT_LENGTH, 0.into());
    }
    request
}

/// Gives `None` where another attempt would end the same way.
fn pause_before_retry(outcome: &Result<Reply, SendError>, usual: Duration) -> Option<Duration> {
    match outcome {
        Ok(reply) if PASSING_FAILURES.contains(&reply.status) => {
            Some(asked_pause(reply.status, &reply.headers).unwrap_or(usual))
        }
        Err(SendError::Unreachable(_) | SendError::UnknownAuthority(_) | SendError::Broken(_)) => {
            Some(usual)
        }
        _ => None,
    }
}

fn connection_failure(error: &reqwest::Error) -> SendError {
    let cause = root_cause(error);
    if cause.contains("UnknownIssuer") {
        SendError::UnknownAuthority(cause)
    } else if Network::get().has_proxy() {
        SendError::Unreachable(format!("through the outbound proxy: {cause}"))
    } else {
        SendError::Unreachable(cause)
    }
}
