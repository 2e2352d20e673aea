//! Signs a request, sends it, and shapes what comes back.

use std::borrow::Cow;
use std::time::{Duration, Instant};

use footbridge_actions::{
    Answer, Bookmark, CheckedArguments, Compiled, Credential, Exchange, Level, Request, Shaped, ToolResult,
};
use footbridge_egress::{Destination, Limits, Outgoing, SendError};
use footbridge_store::{CallDetails, Ending};
use http::header::{CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};

use crate::LiveApp;

const MAX_ANSWER_BYTES: usize = 1 << 20;

pub(super) struct Sending<'s> {
    pub live: &'s LiveApp,
    pub action: &'s Compiled,
    pub destination: &'s Destination,
    pub arguments: &'s CheckedArguments<'s>,
    pub credential: Option<&'s Credential>,
    pub seal: &'s (dyn Fn(&Bookmark) -> String + Sync),
    pub is_whole: bool,
}

impl Sending<'_> {
    pub async fn run(
        &self,
        request: &Request,
        bookmark: &Bookmark,
        details: &mut CallDetails,
    ) -> (ToolResult, Ending) {
        let Self { live, action, arguments, credential, seal, .. } = *self;
        let timeout = Duration::from_secs(live.release.app().settings.timeout_seconds.into());
        let (started, mut request, mut bookmark) =
            (Instant::now(), Cow::Borrowed(request), Cow::Borrowed(bookmark));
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
            let limits = Limits { time: timeout.saturating_sub(started.elapsed()), bytes: MAX_ANSWER_BYTES };
            let reply = match self.destination.send(outgoing, limits).await {
                Ok(reply) => reply,
                Err(SendError::TimedOut(_)) => {
                    return (self.failure(&SendError::TimedOut(timeout)), Ending::Failed);
                }
                Err(error) => return (self.failure(&error), Ending::Failed),
            };
            (details.status, details.bytes) = (Some(reply.status.as_u16()), reply.body.len());
            let answer = Answer { status: reply.status.as_u16(), headers: &reply.headers, body: &reply.body };
            let exchange = Exchange {
                arguments,
                bookmark: &bookmark,
                request: &request,
                credential,
                needed: live.release.needed(),
                seal,
                is_whole: self.is_whole,
            };
            bookmark = match action.shape(&answer, &exchange) {
                Shaped::Done(result) if result.is_error => return (result, Ending::ApiError),
                Shaped::Done(result) => return (result, Ending::Ok),
                Shaped::Again(bookmark) => Cow::Owned(bookmark),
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
        let content_type = written.as_ref().map(|(media_type, _)| (CONTENT_TYPE.as_str(), media_type.into()));
        for (name, value) in request.header_lines().chain(content_type) {
            let name = HeaderName::from_bytes(name.as_bytes()).map_err(|_| "a header's name is not valid")?;
            headers.append(
                name,
                HeaderValue::from_bytes(value.as_bytes()).map_err(|_| "a header's value is not valid")?,
            );
        }
        let url = Some(request.url())
            .filter(|url| url.len() < 60_000)
            .ok_or("its arguments make the URL too long")?;
        Ok(Outgoing {
            method: request.method.parse().map_err(|_| "its method is not valid")?,
            url: url.parse().map_err(|_| "its address is not valid")?,
            headers,
            body: written.map(|(_, text)| text.into()),
            is_repeatable: self.action.level() == Level::Read,
        })
    }

    fn failure(&self, error: &SendError) -> ToolResult {
        let advice = match error {
            SendError::Refused(_) => "Only the app's owner can change that.",
            _ if self.action.level() != Level::Read && error.may_have_arrived() => {
                "The change may have taken effect; check before you repeat it."
            }
            SendError::TooLarge { .. } => "Ask for less: use a filter or a smaller page size.",
            SendError::Unreachable(_) => {
                "Nothing was sent. Try again later, or tell the user that the API cannot be reached."
            }
            _ => "Try again later, or ask for less.",
        };
        let message = format!("The call to the API failed: {error}. {advice}");
        ToolResult::error(
            self.credential.map_or(message.as_str().into(), |credential| credential.scrub(&message)),
        )
    }
}
