//! Signs a request, sends it, and shapes what comes back.

use std::borrow::Cow;
use std::time::{Duration, Instant};

use footbridge_actions::{
    Answer, Bookmark, CheckedArguments, CompiledAction, Credential, Cut, Exchange, Level,
    MAY_HAVE_HAPPENED, Request, Shaped, ToolResult,
};
use footbridge_egress::{Destination, Limits, Outgoing, Reply, SendError, asked_pause};
use footbridge_store::{CallDetails, Ending};
use http::header::{CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};

use super::heavy;
use crate::LiveApp;

const MAX_ANSWER_BYTES: usize = 1 << 20;

pub(super) struct Sending<'s> {
    pub live: &'s LiveApp,
    pub action: &'s CompiledAction,
    pub destination: &'s Destination,
    pub arguments: &'s CheckedArguments<'s>,
    pub credential: Option<&'s Credential>,
    pub seal: &'s (dyn Fn(&Bookmark) -> String + Sync),
    pub is_whole: bool,
    /// How much of the call's time has gone already.
    pub time_spent: Duration,
}

impl Sending<'_> {
    pub async fn run(
        &self,
        request: &Request,
        bookmark: &Bookmark,
        details: &mut CallDetails,
    ) -> (ToolResult, Ending) {
        let Self {
            live,
            action,
            arguments,
            credential,
            seal,
            ..
        } = *self;
        let timeout = Duration::from_secs(live.release.app().settings.timeout_seconds.into());
        let (started, mut request, mut bookmark) = (
            Instant::now(),
            Cow::Borrowed(request),
            Cow::Borrowed(bookmark),
        );
        let time_left = || timeout.saturating_sub(self.time_spent + started.elapsed());
        loop {
            let outgoing = match self.outgoing(Request::clone(&request)) {
                Ok(outgoing) => outgoing,
                Err(why) => {
                    return (
                        ToolResult::error(format!("{} was not run: {why}.", action.name())),
                        Ending::Refused,
                    );
                }
            };
            let limits = Limits {
                time: time_left(),
                bytes: MAX_ANSWER_BYTES,
            };
            let reply = match self.destination.send_keeping_part(outgoing, limits).await {
                Ok(reply) => reply,
                Err(error) => return (self.failure(&error, timeout), Ending::Failed),
            };
            details.status = Some(reply.status.as_u16());
            details.bytes = reply.body.len();
            let shape = || {
                let exchange = Exchange {
                    arguments,
                    bookmark: &bookmark,
                    request: &request,
                    credential,
                    needed: live.release.needed(),
                    seal,
                    is_whole: self.is_whole,
                };
                action.shape(&answer_in(&reply), &exchange)
            };
            let shaped = if reply.body.len() > heavy::LARGE_ANSWER {
                // An answer that has arrived is never thrown away, so it goes on without a turn too.
                let _turn = Box::pin(heavy::turn(time_left())).await;
                heavy::run(shape)
            } else {
                shape()
            };
            bookmark = match shaped {
                Shaped::Done(result) if result.is_error => return (result, Ending::ApiError),
                Shaped::Done(result) => return (result, Ending::Ok),
                Shaped::Again(bookmark) => Cow::Owned(bookmark),
                Shaped::Incomplete => {
                    let why = reply.cut.unwrap_or(SendError::TimedOut(timeout));
                    return (self.failure(&why, timeout), Ending::Failed);
                }
            };
            request = match action.bind(arguments, &bookmark) {
                Ok(request) => Cow::Owned(request),
                Err(refusal) => return (ToolResult::error(refusal.message), Ending::Failed),
            };
        }
    }

    fn outgoing(&self, mut request: Request) -> Result<Outgoing, &'static str> {
        if let Some(credential) = self.credential {
            self.action.sign(&mut request, credential);
        }
        let written = request.payload.written();
        let mut headers = HeaderMap::new();
        let content_type = written
            .as_ref()
            .map(|(media_type, _)| (CONTENT_TYPE.as_str(), media_type.into()));
        for (name, value) in request.header_lines().chain(content_type) {
            let name = HeaderName::from_bytes(name.as_bytes())
                .map_err(|_| "a header's name is not valid")?;
            headers.append(
                name,
                HeaderValue::from_bytes(value.as_bytes())
                    .map_err(|_| "a header's value is not valid")?,
            );
        }
        let url = Some(request.url())
            .filter(|url| url.len() < 60_000)
            .ok_or("its arguments make the URL too long")?;
        Ok(Outgoing {
            method: request
                .method
                .parse()
                .map_err(|_| "its method is not valid")?,
            url: url.parse().map_err(|_| "its address is not valid")?,
            headers,
            body: written.map(|(_, text)| text.into()),
            is_repeatable: self.action.level() == Level::Read,
        })
    }

    fn failure(&self, error: &SendError, timeout: Duration) -> ToolResult {
        // The request had only what was left of the call's time.
        let whole_timeout = SendError::TimedOut(timeout);
        let error = if matches!(error, SendError::TimedOut(_)) {
            &whole_timeout
        } else {
            error
        };
        let advice = match error {
            SendError::Refused(_) => "Only the app's owner can change that.",
            _ if self.action.level() != Level::Read && error.may_have_arrived() => {
                MAY_HAVE_HAPPENED
            }
            SendError::TooLarge { .. } => {
                "Ask for less, if a filter or a page size allows it. If not, tell the user."
            }
            SendError::Unreachable(_) => {
                "Nothing was sent. Try again later, or tell the user that the API cannot be reached."
            }
            _ => "Try again later, or ask for less.",
        };
        let message = format!("The call to the API failed: {error}. {advice}");
        ToolResult::error(
            self.credential
                .map_or(message.as_str().into(), |credential| {
                    credential.scrub(&message)
                }),
        )
    }
}

fn answer_in(reply: &Reply) -> Answer<'_> {
    let cut = reply.cut.as_ref().map(|why| match why {
        SendError::TooLarge { .. } => Cut::TooLarge,
        _ => Cut::OutOfTime,
    });
    let wait = asked_pause(reply.status, &reply.headers);
    Answer {
        status: reply.status.as_u16(),
        headers: &reply.headers,
        body: &reply.body,
        wait,
        cut,
    }
}
