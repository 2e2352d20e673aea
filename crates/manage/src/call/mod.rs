//! The one call path: validate, policy, bind, credential, approval, send, shape, record.

mod agent;
mod built_in;
mod consent;
mod exchange;
mod heavy;
mod trace;

use std::sync::Arc;
use std::time::{Duration, Instant};

use footbridge_actions::{
    Bookmark, CheckedArguments, CompiledAction, Content, Level, PAGE_TOKEN, REQUEST_CAPABILITY,
    Refusal, Request, ToolResult,
};
use footbridge_api::Json;
use footbridge_store::Ending;
use tokio_util::task::TaskTracker;
use tracing::field::Empty;

use crate::approval::{self, Approvals};
use crate::permits::MAX_CALLS_AT_ONCE;
use crate::rate::Rate;
use crate::seal::{Context, Sealer};
use crate::{Access, ApprovalRequest, Denied, Error, LiveApp, LocalApprovals, Registry};
use built_in::Target;
use consent::Pending;
use trace::Trace;

pub const MAX_ARGUMENT_BYTES: usize = 1 << 20;
/// For a write to the database once the API has answered, which only holds up that answer.
pub(crate) const WAIT_AFTER_SENDING: Duration = Duration::from_millis(500);

/// What all apps in one process share.
pub struct Gateway {
    page_tokens: Sealer,
    approvals: Approvals,
    calls: Rate,
    /// An answer belongs to a call that was counted when it asked, so answers are counted apart.
    answers: Rate,
    running: TaskTracker,
    registry: Option<Arc<Registry>>,
    desk: Option<Arc<LocalApprovals>>,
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
    /// The person is at the console or the terminal, so no other page is needed.
    Present,
    Answered {
        ticket: &'c str,
        is_approved: bool,
    },
}

pub enum Outcome {
    Done(ToolResult),
    /// Ask the person, then make the same call again with their answer.
    Ask(Box<Question>),
    UnknownTool(String),
}

pub struct Question {
    pub waiting: ApprovalRequest,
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
    /// For an app that is in no store. No limit where `calls_a_minute` is 0.
    pub fn new(calls_a_minute: u32) -> Result<Self, Error> {
        let running = TaskTracker::new();
        running.close();
        Ok(Self {
            page_tokens: Sealer::random()?,
            approvals: Approvals::new()?,
            calls: Rate::new(calls_a_minute),
            answers: Rate::new(calls_a_minute),
            running,
            registry: None,
            desk: None,
        })
    }

    pub async fn stored(registry: Arc<Registry>, calls_a_minute: u32) -> Result<Self, Error> {
        let page_tokens = Sealer::keyed(
            registry
                .workspace
                .store
                .shared_random("page_token_key")
                .await?
                .as_bytes(),
        );
        let approvals = Approvals::stored(&registry.workspace.store).await?;
        Ok(Self {
            page_tokens,
            approvals,
            registry: Some(registry),
            ..Self::new(calls_a_minute)?
        })
    }

    /// For calls that need a page, where there is no console.
    pub fn with_desk(self, desk: Option<Arc<LocalApprovals>>) -> Self {
        Self { desk, ..self }
    }

    pub fn is_idle(&self) -> bool {
        self.running.is_empty()
    }

    /// Waits until no call is on its way, also none whose caller has hung up.
    pub async fn idle(&self) {
        self.running.wait().await;
    }

    pub async fn call(&self, access: &Access, call: Call<'_>) -> Outcome {
        // The call keeps this release to its end, whatever is published meanwhile.
        let Some(live) = access.app.live() else {
            return Outcome::UnknownTool("This app is not published.".into());
        };
        self.call_in(access, &live, call).await
    }

    async fn call_in(&self, access: &Access, live: &Arc<LiveApp>, call: Call<'_>) -> Outcome {
        let _running = self.running.token();
        let rate = if matches!(call.consent, Consent::Answered { .. }) {
            &self.answers
        } else {
            &self.calls
        };
        // A flood is not worth a record each.
        if let Err(why) = rate.count(&access.caller) {
            return refuse(why);
        }
        let mut trace = Trace::new(access, live, call.tool);
        let span = tracing::info_span!(target: crate::TRACES, "tools/call", app = access.app.name, action = Empty, outcome = Empty, status = Empty);
        let outcome = self
            .try_call(access, live, &call, &mut trace)
            .await
            .map_or_else(|stop| stop, Outcome::Done);
        let ending = if matches!(outcome, Outcome::Ask(_)) {
            Ending::Waiting
        } else {
            trace.outcome
        };
        span.record("action", &trace.details.action)
            .record("outcome", ending.as_str())
            .record("status", trace.details.status);
        if !matches!(outcome, Outcome::Ask(_)) {
            self.log(access, &call, trace).await;
        }
        outcome
    }

    async fn log(&self, access: &Access, call: &Call<'_>, mut trace: Trace) {
        let Some(registry) = &self.registry else {
            return;
        };
        if let Some((metrics, started)) = registry.metrics.get().zip(trace.started) {
            metrics.count(&access.app.name, trace.outcome, started.elapsed());
        }
        let is_sent_change = trace.is_recorded;
        let record = trace.record(registry, access, call);
        let is_written = is_sent_change
            && registry.is_in_contact()
            && Box::pin(registry.journal.write_now(&record, WAIT_AFTER_SENDING))
                .await
                .is_ok();
        if !is_written {
            registry.journal.write_later(record);
        }
    }

    /// Runs a read that needs no input, to show whether the credential works. Gives its name and its result.
    pub async fn probe(&self, access: &Access) -> Result<(String, ToolResult), Error> {
        let tool = access
            .app
            .live()
            .and_then(|live| Some(live.release.plain_read()?.name().to_owned()));
        let tool = tool.ok_or_else(|| {
            Error::Invalid(
                "no read that is switched on runs without inputs, so there is nothing to test with"
                    .into(),
            )
        })?;
        match self
            .call(
                access,
                Call {
                    tool: &tool,
                    arguments: "{}",
                    consent: Consent::Present,
                },
            )
            .await
        {
            Outcome::Done(result) => Ok((tool, result)),
            other => Err(Error::Invalid(other.into_text())),
        }
    }

    /// The request that a call would make, with no credential. Nothing is sent or recorded.
    pub fn dry_run(&self, access: &Access, tool: &str, arguments: &str) -> Result<Request, String> {
        let live = access.app.live().ok_or("This app is not published.")?;
        let planned = parse(arguments).and_then(|given| {
            match built_in::resolve(&live.release, tool, given)? {
                Target::Action(_, action, given) => Ok(self
                    .plan(access, action, given, &mut Trace::default())?
                    .request),
                Target::Answer(_) => Err(refuse(format!("{tool} makes no request."))),
            }
        });
        planned.map_err(Outcome::into_text)
    }

    fn plan<'a>(
        &self,
        access: &Access,
        action: &CompiledAction,
        given: Json<'a>,
        trace: &mut Trace,
    ) -> Result<Plan<'a>, Stop> {
        let mut invalid = |Refusal { message, arguments }| {
            trace.unknown = arguments
                .iter()
                .filter(|name| action.argument_keys().all(|(own, _)| own != *name))
                .cloned()
                .collect();
            (trace.outcome, trace.details.wrong_inputs) = (Ending::Invalid, arguments);
            refuse(message)
        };
        let arguments = action.check(given).map_err(&mut invalid)?;
        let bookmark = match &arguments.page_token {
            Some(token) => {
                let opened = with_page_context(access, action, &arguments, |context| {
                    self.page_tokens.open(token, context)
                });
                opened.ok_or_else(|| {
                    invalid(Refusal {
                        message: bad_page_token(action),
                        arguments: vec![PAGE_TOKEN.into()],
                    })
                })?
            }
            None => Bookmark::default(),
        };
        Ok(Plan {
            request: action.bind(&arguments, &bookmark).map_err(invalid)?,
            arguments,
            bookmark,
        })
    }

    async fn try_call(
        &self,
        access: &Access,
        live: &Arc<LiveApp>,
        call: &Call<'_>,
        trace: &mut Trace,
    ) -> Result<ToolResult, Stop> {
        if self
            .registry
            .as_ref()
            .is_some_and(|registry| !registry.is_trusted())
        {
            return Err(refuse(format!(
                "The call was not run. {}",
                Denied::Unavailable
            )));
        }
        let (action, given) =
            match built_in::resolve(&live.release, call.tool, parse(call.arguments)?)? {
                Target::Action(_, action, given) => (action, given),
                Target::Answer(result) => {
                    trace.outcome = if call.tool == REQUEST_CAPABILITY {
                        Ending::Requested
                    } else {
                        Ending::Ok
                    };
                    return Ok(result);
                }
            };
        if action.name() != call.tool {
            (trace.details.action, trace.inner_arguments) =
                (action.name().to_owned(), Some(given.to_text()));
        }
        self.run(access, live, action, given, call, trace).await
    }

    async fn run(
        &self,
        access: &Access,
        live: &Arc<LiveApp>,
        action: &CompiledAction,
        given: Json<'_>,
        call: &Call<'_>,
        trace: &mut Trace,
    ) -> Result<ToolResult, Stop> {
        let started = Instant::now();
        let plan = if call.arguments.len() > heavy::LARGE_ARGUMENTS {
            let _turn = Box::pin(heavy::turn(live.patience())).await.ok_or_else(|| {
                refuse("The call was not run: the server is busy with large calls. Try again in a moment.")
            })?;
            heavy::run(|| self.plan(access, action, given, trace))
        } else {
            self.plan(access, action, given, trace)
        };
        let Plan {
            arguments,
            bookmark,
            request,
        } = plan?;
        let planning_time = started.elapsed();
        if action.level() != Level::Read
            && self
                .registry
                .as_ref()
                .is_some_and(|registry| !registry.is_in_contact())
        {
            return Err(refuse(format!(
                "{} was not run: a change must be recorded first. {}",
                action.name(),
                Denied::Unavailable
            )));
        }
        let cannot_run = |why: &str| {
            refuse(format!(
                "{} cannot run until the app's owner acts: {why}.",
                action.name()
            ))
        };
        let destination = live
            .destination(action.server().unwrap_or_default())
            .map_err(cannot_run)?;
        let stored = async |rejected| match &self.registry {
            Some(registry) => registry
                .credential(access, live, destination.name(), rejected)
                .await
                .map_err(|why| refuse(format!("{} was not run: {why}", action.name()))),
            None => Ok(None),
        };
        let mut found = stored(None).await?;
        trace.credential = found
            .as_ref()
            .map(|found| found.credential.clone())
            .or_else(|| live.credential.clone());
        if action.needs_credential() && trace.credential.is_none() {
            return Err(cannot_run("no credential is set for this API"));
        }
        let _permit = access.app.permits.take(&access.caller.id, self.registry.is_some()).ok_or_else(|| {
            refuse(format!("The call was not run: this app is busy, with too many calls at once (the limit is {MAX_CALLS_AT_ONCE}). Try again in a moment."))
        })?;
        let pending = Pending {
            access,
            live,
            action,
            arguments: &arguments,
            request: &request,
        };
        if pending.must_ask() {
            Box::pin(self.obtain_approval(&pending, call.consent, trace)).await?;
        } else {
            if matches!(call.consent, Consent::Answered { .. }) {
                self.calls.count(&access.caller).map_err(refuse)?;
            }
            trace.details.approval = Some("not_needed".into());
        }
        if let Some(registry) = self
            .registry
            .as_ref()
            .filter(|_| action.level() != Level::Read)
        {
            Box::pin(trace.record_before_sending(registry, access, call, live.patience())).await?;
        }
        let seal = |bookmark: &Bookmark| {
            with_page_context(access, action, &arguments, |context| {
                self.page_tokens.seal(bookmark, context)
            })
            .unwrap_or_default()
        };
        let mut renewable = found.as_ref().and_then(|found| found.renewable(live));
        loop {
            let sending = exchange::Sending {
                live,
                action,
                destination,
                arguments: &arguments,
                credential: trace.credential.as_deref(),
                seal: &seal,
                is_whole: trace.is_preview,
                time_spent: planning_time,
            };
            let (mut result, outcome) = sending.run(&request, &bookmark, &mut trace.details).await;
            trace.outcome = outcome;
            // A request that was refused for its token was not carried out, so it may go once more with a new one.
            if let Some(version) = renewable
                .take()
                .filter(|_| trace.details.status == Some(401))
            {
                found = stored(Some(version)).await?;
                trace.credential = found.as_ref().map(|found| found.credential.clone());
                continue;
            }
            if let (Some(registry), Some(found), Some(status)) =
                (&self.registry, &found, trace.details.status)
                && let Some(advice) = registry.after_answer(access, live, found, status).await
            {
                result.note = Some(advice);
            }
            return Ok(result);
        }
    }
}

fn bad_page_token(action: &CompiledAction) -> String {
    format!(
        "{} was not run: this {PAGE_TOKEN} does not belong to this call. Give the same arguments as in the call that \
         returned it, or leave it out to start from the first page.",
        action.name()
    )
}

/// A call that is ready to be approved.
struct Plan<'a> {
    arguments: CheckedArguments<'a>,
    bookmark: Bookmark,
    request: Request,
}

fn parse(arguments: &str) -> Result<Json<'_>, Stop> {
    if arguments.len() > MAX_ARGUMENT_BYTES {
        return Err(refuse(
            "The call was not run: its arguments are too large. The limit is 1 MB.",
        ));
    }
    Json::parse(arguments)
        .map_err(|error| refuse(format!("The arguments cannot be read: {error}.")))
}

/// What a page token is bound to. The endpoint stands for the action, which may be renamed between pages.
fn with_page_context<T>(
    access: &Access,
    action: &CompiledAction,
    arguments: &CheckedArguments<'_>,
    work: impl FnOnce(Context<'_>) -> T,
) -> T {
    let (operation, paging) = (
        &action.action().operation,
        format!("{:?}", action.action().settings.paging),
    );
    let texts = [
        &access.caller.id,
        &access.app.id,
        &operation.method,
        &operation.path,
        &paging,
    ]
    .map(|text| text.as_bytes());
    work(&[&texts[..], &[&arguments.fingerprint()]].concat())
}

impl Outcome {
    /// For a door that shows a call's end as one text.
    pub fn into_text(self) -> String {
        match self {
            Self::Done(ToolResult {
                content: Content::Text(text),
                ..
            })
            | Self::UnknownTool(text) => text,
            Self::Ask(question) => question.message,
            Self::Done(_) => "The API answered with an image.".into(),
        }
    }
}
