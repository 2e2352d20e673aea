//! The one call path: validate, policy, bind, approval, credential, send, shape.

mod built_in;
mod exchange;

use std::num::NonZeroU32;
use std::time::Duration;

use footbridge_actions::{Bookmark, Compiled, Decision, Level, PAGE_TOKEN, Request, ToolResult};
use footbridge_api::Json;
use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

use crate::access::MAX_CALLS_AT_ONCE;
use crate::approval::{self, Approvals};
use crate::seal::Sealer;
use crate::{Access, Error, LiveApp};
use built_in::Target;

pub const MAX_ARGUMENT_BYTES: usize = 1 << 20;
pub const DEFAULT_CALLS_A_MINUTE: u32 = 600;

/// What all apps in one process share.
pub struct Gateway {
    page_tokens: Sealer,
    approvals: Approvals,
    limiter: Option<DefaultKeyedRateLimiter<String>>,
}

pub struct Call<'c> {
    pub tool: &'c str,
    /// JSON, exactly as the client wrote it.
    pub arguments: &'c str,
    pub consent: Consent<'c>,
}

/// Where a call stands with the person behind it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Consent<'c> {
    CannotAsk,
    CanAsk,
    Answered { ticket: &'c str, is_approved: bool },
}

pub enum Outcome {
    Done(ToolResult),
    /// Ask the person, then make the same call again with their answer.
    Ask(Question),
    UnknownTool(String),
}

pub struct Question {
    pub message: String,
    pub ticket: String,
}

impl Question {
    pub const LIFETIME: Duration = approval::LIFETIME;
}

/// Ends a call early.
type Stop = Outcome;

fn refuse(message: impl Into<String>) -> Stop {
    Outcome::Done(ToolResult::error(message))
}

impl Gateway {
    /// No limit where `calls_a_minute` is 0.
    pub fn new(calls_a_minute: u32) -> Result<Self, Error> {
        let limiter =
            NonZeroU32::new(calls_a_minute).map(|calls| RateLimiter::keyed(Quota::per_minute(calls)));
        Ok(Self { page_tokens: Sealer::random()?, approvals: Approvals::new()?, limiter })
    }

    pub async fn call(&self, access: &Access, call: Call<'_>) -> Outcome {
        // The call keeps this release to its end, whatever is published meanwhile.
        let Some(live) = access.app.live() else {
            return Outcome::UnknownTool("This app is not published.".into());
        };
        self.try_call(access, &live, call).await.map_or_else(|stop| stop, Outcome::Done)
    }

    async fn try_call(&self, access: &Access, live: &LiveApp, call: Call<'_>) -> Result<ToolResult, Stop> {
        // An answer belongs to a call that was counted when it asked.
        if !matches!(call.consent, Consent::Answered { .. }) {
            self.count_call(access)?;
        }
        if call.arguments.len() > MAX_ARGUMENT_BYTES {
            return Err(refuse("The call was not run: its arguments are too large. The limit is 1 MB."));
        }
        let given = Json::parse(call.arguments)
            .map_err(|error| refuse(format!("The arguments cannot be read: {error}.")))?;
        let (action, given) = match built_in::resolve(&live.release, call.tool, given)? {
            Target::Action(action, given) => (action, given),
            Target::Answer(result) => return Ok(result),
        };
        let arguments = action.check(given).map_err(|refusal| refuse(refusal.message))?;
        let fingerprint = std::sync::LazyLock::new(|| arguments.fingerprint());
        let in_context = || {
            [access.caller.id.as_bytes(), access.app.name.as_bytes(), action.name().as_bytes(), &*fingerprint]
        };
        let bookmark = match &arguments.page_token {
            Some(token) => {
                self.page_tokens.open(token, &in_context()).ok_or_else(|| refuse(bad_page_token(action)))?
            }
            None => Bookmark::default(),
        };
        let request = action.bind(&arguments, &bookmark).map_err(|refusal| refuse(refusal.message))?;
        let destination = exchange::destination(live, action)?;
        let _permit = access.app.permits.try_acquire().map_err(|_| {
            refuse(format!("The call was not run: this app is busy with {MAX_CALLS_AT_ONCE} calls at once. Try again in a moment."))
        })?;
        if live.release.app().settings.policy.decide(action.level()) != Decision::Allow {
            self.obtain_approval(access, live, action, &request, call.consent)?;
        }
        let seal = |bookmark: &Bookmark| self.page_tokens.seal(bookmark, &in_context()).unwrap_or_default();
        let sending = exchange::Sending { live, action, destination, arguments: &arguments, seal: &seal };
        Ok(sending.run(request, bookmark).await)
    }

    fn count_call(&self, access: &Access) -> Result<(), Stop> {
        let Some(limiter) = &self.limiter else { return Ok(()) };
        limiter.check_key(&access.caller.id).map_err(|until| {
            let seconds = until.wait_time_from(limiter.clock().now()).as_secs() + 1;
            refuse(format!("The call was not run: there were too many calls, and the rate limit is reached. Wait {seconds} s, then slow down."))
        })
    }

    fn obtain_approval(
        &self,
        access: &Access,
        live: &LiveApp,
        action: &Compiled,
        request: &Request,
        consent: Consent<'_>,
    ) -> Result<(), Stop> {
        let name = action.name();
        match consent {
            Consent::CannotAsk => Err(refuse(cannot_ask(action))),
            Consent::CanAsk => {
                let ticket = self
                    .approvals
                    .issue(access, request)
                    .ok_or_else(|| refuse("No approval can be asked for just now."))?;
                Err(Outcome::Ask(Question { message: question(live, action, request), ticket }))
            }
            Consent::Answered { ticket, is_approved } => match self.approvals.redeem(ticket, access, request)
            {
                Err(why) => {
                    Err(refuse(format!("{name} was not run: {why}. Call it again to ask the user anew.")))
                }
                Ok(()) if is_approved => Ok(()),
                Ok(()) => Err(refuse(format!(
                    "{name} was not run: the user did not approve it. Do not try again unless they ask you to."
                ))),
            },
        }
    }
}

fn question(live: &LiveApp, action: &Compiled, request: &Request) -> String {
    let stakes = match action.level() {
        Level::Delete => "It deletes something.",
        Level::Confirm => "It may move money, cancel something or change an account's protection.",
        Level::Read | Level::Write => "It changes something.",
    };
    let app = &live.release.app().settings.name;
    format!(
        "Allow {} in {app}? {stakes} This exact request will be sent:\n\n{}",
        action.name(),
        request.describe()
    )
}

fn cannot_ask(action: &Compiled) -> String {
    let remedy = match action.level() {
        Level::Write => "or the app's owner can let ordinary changes run unasked with --write allow",
        _ => "since the app's owner cannot let an action of this level run unasked",
    };
    format!(
        "{} was not run: it needs the user's approval, and this client cannot ask for it. Tell the user to use a \
         client that supports MCP elicitation, {remedy}.",
        action.name()
    )
}

fn bad_page_token(action: &Compiled) -> String {
    format!(
        "{} was not run: this {PAGE_TOKEN} does not belong to this call. Give the same arguments as in the call that \
         returned it, or leave it out to start from the first page.",
        action.name()
    )
}
