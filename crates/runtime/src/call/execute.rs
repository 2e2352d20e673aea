//! Signs a request and sends it. This is the only place where a credential joins a request.

use std::sync::Arc;
use std::time::{Duration, Instant};

use footbridge_domain::Ending;
use footbridge_egress::{Limits, Outgoing, Reply, SendError, asked_pause};
use footbridge_engine::{
    Answer, Credential, Cut, Exchange, MAY_HAVE_HAPPENED, Request, ScriptAnswer, Shaped, Wanted,
    WholeResponse,
};
use footbridge_error::Error;
use http::header::{CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};
use http::{Method, StatusCode};

use super::context::CallContext;
use super::outcome::{Stop, refuse};
use super::plan::Plan;
use super::prepare::Link;
use super::record::CallRecordBuilder;

const MAX_ANSWER_BYTES: usize = 1 << 20;
/// The URL library refuses one of 65,535 bytes, and servers far shorter ones.
const MAX_URL_BYTES: usize = 60_000;

/// What the API answered. Its bytes are private, and both ways to read it remove the secrets.
pub(super) struct Response<'c> {
    context: CallContext<'c>,
    reply: Reply,
    /// The one that signed the request, which the answer may echo.
    credential: Option<Arc<Credential>>,
    /// Says if the person should connect again.
    pub advice: Option<String>,
}

/// When the time for a call is up.
#[derive(Clone, Copy)]
pub(super) struct Deadline(Instant);

impl Deadline {
    pub fn after(time: Duration) -> Self {
        Self(Instant::now() + time)
    }

    pub fn time_left(self) -> Duration {
        self.0.saturating_duration_since(Instant::now())
    }
}

pub(super) async fn execute<'c>(
    context: CallContext<'c>,
    link: &mut Link<'_>,
    request: &Request,
    deadline: Deadline,
    record: &mut CallRecordBuilder<'_>,
) -> Result<Response<'c>, Stop> {
    let mut reply = send(context, link, request, deadline, record).await?;
    // A request that was refused for its token was not carried out, so it may go once more.
    if reply.status == StatusCode::UNAUTHORIZED {
        record.outcome = Ending::ApiError;
        let time_left = deadline.time_left();
        if Box::pin(link.renew_credential()).await? {
            record.credential = link.credential().cloned();
            reply = Box::pin(send(
                context,
                link,
                request,
                Deadline::after(time_left),
                record,
            ))
            .await?;
        }
    }
    let mut advice = link.advice_on_credential(reply.status.as_u16()).await;
    if [StatusCode::UNAUTHORIZED, StatusCode::FORBIDDEN].contains(&reply.status) {
        let release = &context.live.release;
        advice = release.scope_warning(context.action.action()).or(advice);
    }
    Ok(Response {
        context,
        reply,
        credential: link.credential().cloned(),
        advice,
    })
}

async fn send(
    context: CallContext<'_>,
    link: &Link<'_>,
    request: &Request,
    deadline: Deadline,
    record: &mut CallRecordBuilder<'_>,
) -> Result<Reply, Stop> {
    let credential = link.credential().map(Arc::as_ref);
    let mut request = request.clone();
    if let Some(credential) = credential {
        context.action.sign(&mut request, credential);
    }
    let outgoing = outgoing(&request, !context.is_change())
        .map_err(|why| context.not_run(format!("{why}.")))?;
    let limits = Limits {
        time: deadline.time_left(),
        bytes: MAX_ANSWER_BYTES,
    };
    match link.destination.send_keeping_part(outgoing, limits).await {
        Ok(reply) => {
            record.details.status = Some(reply.status.as_u16());
            record.details.bytes = reply.body.len();
            Ok(reply)
        }
        Err(error) => {
            record.outcome = Ending::Failed;
            Err(failure(context, error, credential))
        }
    }
}

#[derive(Debug, thiserror::Error)]
enum Unsendable {
    #[error("a header's name is not valid")]
    HeaderName,
    #[error("a header's value is not valid")]
    HeaderValue,
    #[error("its arguments make the URL too long")]
    UrlTooLong,
    #[error("its method is not valid")]
    Method,
    #[error("its address is not valid")]
    Url,
}

fn outgoing(request: &Request, is_read: bool) -> Result<Outgoing, Unsendable> {
    let body = request.payload.written();
    let content_type = body
        .as_ref()
        .map(|body| (CONTENT_TYPE.as_str(), body.media_type.as_str().into()));
    let mut headers = HeaderMap::new();
    for (name, value) in request.header_lines().chain(content_type) {
        let name = HeaderName::from_bytes(name.as_bytes()).map_err(|_| Unsendable::HeaderName)?;
        let value =
            HeaderValue::from_bytes(value.as_bytes()).map_err(|_| Unsendable::HeaderValue)?;
        headers.append(name, value);
    }
    let url = request.url();
    if url.len() >= MAX_URL_BYTES {
        return Err(Unsendable::UrlTooLong);
    }
    let method: Method = request.method.parse().map_err(|_| Unsendable::Method)?;
    // That a POST only reads is a judgement, and HTTP does not promise that it can be sent twice.
    let is_repeatable = is_read && method != Method::POST;
    Ok(Outgoing {
        method,
        url: url.parse().map_err(|_| Unsendable::Url)?,
        headers,
        body: body.map(|body| body.bytes.into()),
        is_repeatable,
    })
}

/// For a call that got no usable answer.
fn failure(context: CallContext<'_>, error: SendError, credential: Option<&Credential>) -> Stop {
    let advice = match error {
        SendError::Refused(_) => "Only the app's owner can change that.",
        _ if context.is_change() && error.may_have_arrived() => MAY_HAVE_HAPPENED,
        SendError::TooLarge { .. } => {
            "Ask for less, if a filter or a page size allows it. If not, tell the user."
        }
        _ if error.may_have_arrived() => "Try again later, or ask for less.",
        _ => "Nothing was sent. Try again later, or tell the user that the API cannot be reached.",
    };
    // The request had only what was left of the call's time, and the message names all of it.
    let error = match error {
        SendError::TimedOut(_) => SendError::TimedOut(context.live.timeout()),
        other => other,
    };
    let message = format!(
        "The call to the API failed: {}. {advice}",
        Error::from(error).for_operator()
    );
    match credential {
        Some(credential) => refuse(credential.scrub(&message)),
        None => refuse(message),
    }
}

impl Response<'_> {
    pub fn size(&self) -> usize {
        self.reply.body.len()
    }

    /// All of the response, for Footbridge's own use: nothing but secrets and hidden fields is
    /// gone.
    pub fn whole(&self) -> WholeResponse {
        self.context
            .action
            .whole(&self.answer(), self.credential.as_deref())
    }

    /// The response as an agent is to see it. Of a long list, only the part that is shown is read
    /// and searched, which is why this does not start from `whole`.
    pub fn shaped(&self, plan: &Plan<'_>) -> Shaped {
        let action = self.context.action;
        self.in_exchange(plan, |exchange| action.shape(&self.answer(), exchange))
    }

    /// The response as a script is to see it.
    pub fn for_script(&self, plan: &Plan<'_>, wanted: Wanted) -> Result<ScriptAnswer, Shaped> {
        let action = self.context.action;
        self.in_exchange(plan, |exchange| {
            action.for_script(&self.answer(), exchange, wanted)
        })
    }

    fn in_exchange<T>(&self, plan: &Plan<'_>, read: impl FnOnce(&Exchange<'_>) -> T) -> T {
        let context = self.context;
        let listing = context.listing(&plan.arguments);
        read(&Exchange {
            arguments: &plan.arguments,
            bookmark: &plan.bookmark,
            request: &plan.request,
            credential: self.credential.as_deref(),
            needed: context.live.release.needed(),
            seal: &|bookmark| context.page_tokens.seal(&listing, bookmark),
        })
    }

    /// For a response that was cut off, and is of no use in part.
    pub fn into_failure(self) -> Stop {
        let why = self
            .reply
            .cut
            .unwrap_or(SendError::TimedOut(Duration::ZERO));
        failure(self.context, why, self.credential.as_deref())
    }

    fn answer(&self) -> Answer<'_> {
        let Reply {
            status,
            headers,
            body,
            cut,
        } = &self.reply;
        let cut = cut.as_ref().map(|why| match why {
            SendError::TooLarge { .. } => Cut::TooLarge,
            _ => Cut::OutOfTime,
        });
        Answer {
            status: status.as_u16(),
            headers,
            body,
            wait: asked_pause(*status, headers),
            cut,
        }
    }
}
