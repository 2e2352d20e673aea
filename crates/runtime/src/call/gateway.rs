//! The entrance to the call path, and the order of its stages.

use std::sync::Arc;
use std::time::{Duration, Instant};

use footbridge_api::Json;
use footbridge_app::REQUEST_CAPABILITY;
use footbridge_domain::Ending;
use footbridge_engine::{CompiledAction, Request, ToolResult};
use footbridge_error::{Cause, Result};
use tokio_util::task::TaskTracker;
use tracing::field::Empty;

use super::authorize::{Asking, must_ask};
use super::backend::{Backend, NotRecorded};
use super::context::CallContext;
use super::execute::{Deadline, execute};
use super::outcome::{Call, Consent, Outcome, Stop, parse_arguments, refuse};
use super::page_tokens::PageTokens;
use super::plan::{Plan, check_and_bind, plan};
use super::prepare::prepare;
use super::present::present;
use super::rate::RateLimit;
use super::record::{Approval, CallRecordBuilder};
use super::resolve::{Resolved, resolve};
use super::route::route;
use crate::access::{Access, Admitted, Denied};
use crate::approvals::{FormTickets, LocalApprovals};
use crate::live::LiveApp;
use crate::registry::Registry;
use crate::seal::Sealer;

/// The target of the spans that are for OpenTelemetry, and not for the log.
pub const TRACES: &str = "traces";

const NOT_PUBLISHED: &str = "This app is not published.";

/// Takes calls to any of a process's apps.
pub struct Gateway {
    backend: Backend,
    page_tokens: PageTokens,
    tickets: FormTickets,
    browser: Option<Arc<LocalApprovals>>,
    calls: RateLimit,
    /// An answer belongs to a call that was counted when it asked, so answers are counted apart.
    answers: RateLimit,
    running: TaskTracker,
}

/// Why a call that an owner makes to try an app gave no result.
#[derive(Debug, thiserror::Error)]
enum TrialError {
    #[error("no read that is switched on runs without inputs, so there is nothing to test with")]
    NoPlainRead,
    #[error("{0} makes no request.")]
    NoRequest(String),
    /// In the words that an agent would get.
    #[error("{0}")]
    Stopped(String),
}

impl Cause for TrialError {}

impl From<Stop> for TrialError {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop.into_text())
    }
}

impl Gateway {
    /// For an app that is in no store. There is no rate limit where `calls_a_minute` is 0.
    pub fn new(calls_a_minute: u32) -> Result<Self> {
        let tickets = FormTickets::in_process()?;
        Ok(Self::with(
            Backend::Memory,
            Sealer::random()?,
            tickets,
            calls_a_minute,
        ))
    }

    /// Its page tokens and tickets are good on every node of the registry's store.
    pub async fn stored(registry: Arc<Registry>, calls_a_minute: u32) -> Result<Self> {
        let page_key = registry.store().shared_random("page_token_key").await?;
        let tickets = FormTickets::in_store(registry.store()).await?;
        let sealer = Sealer::keyed(page_key.as_bytes());
        Ok(Self::with(
            Backend::Store(registry),
            sealer,
            tickets,
            calls_a_minute,
        ))
    }

    /// For a command that makes one call, and waits no longer than `patience` for the database.
    pub async fn for_one_call(registry: &Arc<Registry>, patience: Duration) -> Result<Self> {
        registry
            .store()
            .within(patience, Self::stored(registry.clone(), 0))
            .await
    }

    fn with(
        backend: Backend,
        page_sealer: Sealer,
        tickets: FormTickets,
        calls_a_minute: u32,
    ) -> Self {
        let running = TaskTracker::new();
        // A closed tracker still takes work, and can be waited on whenever it is empty.
        running.close();
        Self {
            backend,
            page_tokens: PageTokens(page_sealer),
            tickets,
            browser: None,
            calls: RateLimit::new(calls_a_minute),
            answers: RateLimit::new(calls_a_minute),
            running,
        }
    }

    /// For questions that need a page, where there is no console.
    pub fn with_browser(self, browser: Option<Arc<LocalApprovals>>) -> Self {
        Self { browser, ..self }
    }

    pub fn is_idle(&self) -> bool {
        self.running.is_empty()
    }

    /// Waits until no call is on its way, also none whose caller has hung up.
    pub async fn idle(&self) {
        self.running.wait().await;
    }

    /// A call at an app's or an agent's address.
    pub async fn call_at(&self, admitted: &Admitted, call: Call<'_>) -> Outcome {
        let agent = match admitted {
            Admitted::App(access) => return self.call(access, call).await,
            Admitted::Agent(agent) => agent,
        };
        let toolset = agent.toolset();
        match route(&toolset, call.tool, call.arguments) {
            Ok(routed) => {
                let call = Call {
                    tool: &routed.tool,
                    arguments: &routed.arguments,
                    ..call
                };
                Box::pin(self.call_and_record(&routed.app.access, &routed.app.live, call)).await
            }
            Err(stop) => self.calls.count(&agent.caller).err().unwrap_or(stop),
        }
    }

    pub async fn call(&self, access: &Access, call: Call<'_>) -> Outcome {
        match access.app.live() {
            Some(live) => self.call_and_record(access, &live, call).await,
            None => Outcome::UnknownTool(NOT_PUBLISHED.into()),
        }
    }

    async fn call_and_record(
        &self,
        access: &Access,
        live: &Arc<LiveApp>,
        call: Call<'_>,
    ) -> Outcome {
        let _running = self.running.token();
        let rate_limit = if call.consent.is_answer() {
            &self.answers
        } else {
            &self.calls
        };
        // A flood is not worth a record each.
        if let Err(stop) = rate_limit.count(&access.caller) {
            return stop;
        }
        let span = tracing::info_span!(
            target: TRACES,
            "tools/call",
            app = access.app.name,
            action = Empty,
            outcome = Empty,
            status = Empty
        );
        let mut record = CallRecordBuilder::new(access, live, call.tool, call.arguments);
        let outcome = match self.resolve_and_run(access, live, call, &mut record).await {
            Ok(result) => Outcome::Done(result),
            Err(stop) => stop,
        };
        let is_question = matches!(outcome, Outcome::Ask(_));
        let ending = if is_question {
            Ending::Waiting
        } else {
            record.outcome
        };
        span.record("action", &record.details.action);
        span.record("outcome", ending.as_str());
        span.record("status", record.details.status);
        // A call that asks in a form is logged when it comes back with the answer.
        if !is_question {
            self.backend.record(access, record).await;
        }
        outcome
    }

    async fn resolve_and_run(
        &self,
        access: &Access,
        live: &Arc<LiveApp>,
        call: Call<'_>,
        record: &mut CallRecordBuilder<'_>,
    ) -> Result<ToolResult, Stop> {
        if !self.backend.is_trusted() {
            return Err(refuse(format!(
                "The call was not run. {}",
                Denied::Unavailable
            )));
        }
        match resolve(&live.release, call.tool, parse_arguments(call.arguments)?)? {
            Resolved::Answered(result) => {
                let is_report = call.tool == REQUEST_CAPABILITY;
                record.outcome = if is_report {
                    Ending::Requested
                } else {
                    Ending::Ok
                };
                Ok(result)
            }
            Resolved::Action {
                action, arguments, ..
            } => {
                if action.name() != call.tool {
                    record.set_action(action.name(), &arguments);
                }
                self.run(self.context(access, live, action), arguments, call, record)
                    .await
            }
        }
    }

    /// The stages of a call to an action.
    async fn run(
        &self,
        context: CallContext<'_>,
        given: Json<'_>,
        call: Call<'_>,
        record: &mut CallRecordBuilder<'_>,
    ) -> Result<ToolResult, Stop> {
        let started = Instant::now();
        let mut plan = plan(context, given, call.arguments.len(), record).await?;
        let time_for_api = context.live.timeout().saturating_sub(started.elapsed());

        let mut link = prepare(context, record).await?;
        self.authorize(context, &plan, call.consent, record).await?;
        if context.is_change() {
            let recording =
                self.backend
                    .record_before_sending(context.access, record, context.live.patience());
            Box::pin(recording).await.map_err(|NotRecorded| {
                context.not_run(
                    "the change could not be recorded, so nothing was sent. Try again later.",
                )
            })?;
        }

        let deadline = Deadline::after(time_for_api);
        loop {
            let response = execute(context, &mut link, &plan.request, deadline, record).await?;
            if let Some(result) = present(context, &mut plan, response, deadline, record).await? {
                return Ok(result);
            }
        }
    }

    async fn authorize(
        &self,
        context: CallContext<'_>,
        plan: &Plan<'_>,
        consent: Consent<'_>,
        record: &mut CallRecordBuilder<'_>,
    ) -> Result<(), Stop> {
        if must_ask(context) {
            let asking = Asking {
                context,
                plan,
                consent,
                tickets: &self.tickets,
                browser: self.browser.as_deref(),
            };
            return Box::pin(asking.obtain_approval(record)).await;
        }
        // An answer to no question is a call of its own, and must not get round the rate limit.
        if consent.is_answer() {
            self.calls.count(&context.access.caller)?;
        }
        record.set_approval(Approval::NotNeeded);
        Ok(())
    }

    fn context<'c>(
        &'c self,
        access: &'c Access,
        live: &'c Arc<LiveApp>,
        action: &'c CompiledAction,
    ) -> CallContext<'c> {
        CallContext {
            backend: &self.backend,
            page_tokens: &self.page_tokens,
            access,
            live,
            action,
        }
    }
}

/// For owners who try an app.
impl Gateway {
    /// Runs a read that needs no input, to show whether the credential works. Gives its name and
    /// its result.
    pub async fn probe(&self, access: &Access) -> Result<(String, ToolResult)> {
        let live = access.app.live().ok_or(TrialError::NoPlainRead)?;
        let tool = live
            .release
            .plain_read()
            .ok_or(TrialError::NoPlainRead)?
            .name();
        let call = Call {
            tool,
            arguments: "{}",
            consent: Consent::Present,
        };
        match self.call(access, call).await {
            Outcome::Done(result) => Ok((tool.to_owned(), result)),
            other => Err(TrialError::from(other).into()),
        }
    }

    /// The request that a call would make, with no credential. Nothing is sent or recorded.
    pub fn dry_run(&self, access: &Access, tool: &str, arguments: &str) -> Result<Request> {
        let live = access
            .app
            .live()
            .ok_or_else(|| TrialError::Stopped(NOT_PUBLISHED.into()))?;
        let given = parse_arguments(arguments).map_err(TrialError::from)?;
        let resolved = resolve(&live.release, tool, given).map_err(TrialError::from)?;
        let Resolved::Action {
            action, arguments, ..
        } = resolved
        else {
            return Err(TrialError::NoRequest(tool.to_owned()).into());
        };
        let planned = check_and_bind(self.context(access, &live, action), arguments);
        Ok(planned
            .map_err(|refusal| TrialError::Stopped(refusal.message))?
            .request)
    }

    /// The app that a call is for, and the request that it would make there, as a person reads it.
    pub fn planned(
        &self,
        admitted: &Admitted,
        tool: &str,
        arguments: &str,
    ) -> Option<(Access, String)> {
        let describe = |access: &Access, tool, arguments| {
            let request = self.dry_run(access, tool, arguments).ok()?;
            Some((access.clone(), request.describe()))
        };
        match admitted {
            Admitted::App(access) => describe(access, tool, arguments),
            Admitted::Agent(agent) => {
                let toolset = agent.toolset();
                let routed = route(&toolset, tool, arguments).ok()?;
                describe(&routed.app.access, &routed.tool, &routed.arguments)
            }
        }
    }
}
