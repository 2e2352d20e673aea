//! Holds a call until the policy, or the person behind it, lets it go.

use footbridge_actions::{
    CheckedArguments, CompiledAction, Content, Decision, Level, Previewed, Request,
};
use footbridge_store::{Ending, hex, random};

use super::{Call, Consent, Gateway, Outcome, Question, Stop, Trace, refuse};
use crate::access::hashed;
use crate::{Access, ApprovalRequest, Error, LiveApp};

/// A call that is ready to be sent.
pub(super) struct Pending<'p> {
    pub access: &'p Access,
    pub live: &'p std::sync::Arc<LiveApp>,
    pub action: &'p CompiledAction,
    pub arguments: &'p CheckedArguments<'p>,
    pub request: &'p Request,
}

impl Pending<'_> {
    pub fn must_ask(&self) -> bool {
        [self.live.release.app().settings.policy, self.access.policy]
            .iter()
            .any(|policy| policy.decide(self.action.level()) != Decision::Allow)
    }

    fn refusal(&self, why: impl std::fmt::Display) -> Stop {
        refuse(format!("{} was not run: {why}", self.action.name()))
    }

    fn unchecked(&self, error: Error) -> Stop {
        tracing::error!("{error}");
        self.refusal("its approval could not be checked. Try again later.")
    }

    /// Where the person may choose to always allow the action: what that is remembered under.
    fn habit(&self) -> Option<String> {
        let (
            Access {
                caller,
                app,
                policy,
            },
            operation,
        ) = (self.access, &self.action.action().operation);
        let may_be_one = self.action.level() == Level::Write
            && policy.write == Decision::Allow
            && !caller.is_service;
        may_be_one.then(|| {
            hashed(&format!(
                "{:?}",
                (&caller.id, &app.id, operation.identity(), &operation.id)
            ))
        })
    }

    fn waiting(&self, preview: Option<Previewed>, has_changed: bool) -> ApprovalRequest {
        let (action, lost) = (self.action, self.action.lost_fields(self.request));
        let stakes = [
            has_changed
                .then(|| "What you were shown has changed since, so you are asked again.".into()),
            Some(
                match action.level() {
                    Level::Delete => "It deletes something.",
                    Level::Confirm => {
                        "It may move money, cancel something or change an account's protection."
                    }
                    Level::Read | Level::Write => "It changes something.",
                }
                .to_owned(),
            ),
            (!lost.is_empty()).then(|| {
                format!(
                    "It replaces the whole record, so these hidden fields may be lost: {}.",
                    lost.join(", ")
                )
            }),
            (preview.is_none() && action.action().settings.preview.is_some())
                .then(|| "Its preview could not be read.".into()),
            preview
                .as_ref()
                .filter(|preview| !preview.missing.is_empty())
                .map(|preview| {
                    format!(
                        "Its preview lacks {}, so a change there would go unnoticed.",
                        preview.missing.join(", ")
                    )
                }),
        ];
        ApprovalRequest {
            serial: hex(&random::<8>().unwrap_or_default()),
            caller: self.access.caller.name.clone(),
            app: self.live.release.app().settings.name.clone(),
            action: action.name().to_owned(),
            level: action.level(),
            stakes: stakes.into_iter().flatten().collect::<Vec<_>>().join(" "),
            request: self.request.describe(),
            preview,
            habit: self.habit(),
            is_approved: None,
        }
    }
}

impl Gateway {
    pub(super) async fn obtain_approval(
        &self,
        call: &Pending<'_>,
        consent: Consent<'_>,
        trace: &mut Trace,
    ) -> Result<(), Stop> {
        let settings = &call.live.release.app().settings;

        let key = format!(
            "{:.32}",
            hashed(&format!(
                "{:?}",
                (
                    &call.access.caller.id,
                    &call.access.app.id,
                    call.request.fingerprint()
                )
            ))
        );
        let is_on_page = consent == Consent::CannotAsk
            || (consent == Consent::CanAsk
                && (settings.approve_on_page || call.access.caller.is_service));
        let answer = match consent {
            Consent::Answered {
                ticket,
                is_approved,
            } => {
                let redeemed = self
                    .approvals
                    .redeem(ticket, call.access, call.request, call.live.patience())
                    .await;
                Some((
                    is_approved,
                    redeemed.map_err(|why| {
                        call.refusal(format!("{why}. Call it again to ask the user anew."))
                    })?,
                ))
            }
            _ if is_on_page => match self
                .collect(call, &key)
                .await
                .map_err(|error| call.unchecked(error))?
            {
                Some(ApprovalRequest {
                    is_approved: Some(is_approved),
                    preview,
                    ..
                }) => Some((is_approved, preview.map(|preview| preview.print))),
                Some(_) => return Err(self.still_waiting(call, &key, trace)),
                None => None,
            },
            _ => None,
        };
        if let Some((false, _)) = answer {
            (trace.outcome, trace.details.approval) = (Ending::Denied, Some("denied".into()));
            return Err(call
                .refusal("the user did not approve it. Do not try again unless they ask you to."));
        }
        if let Some((registry, habit)) = self
            .registry
            .as_ref()
            .zip(call.habit())
            .filter(|_| answer.is_none())
            && registry
                .asking_within(call.live.patience(), registry.workspace.is_habit(&habit))
                .await
                .map_err(|error| call.unchecked(error))?
        {
            trace.details.approval = Some("always".into());
            return Ok(());
        }
        let preview = self.preview(call).await;
        let print = preview.as_ref().map(|preview| preview.print);
        if answer.is_some_and(|(_, shown)| shown.is_none() || shown == print) {
            trace.details.approval = Some("approved".into());
            return Ok(());
        }
        let waiting = call.waiting(preview, answer.is_some());
        if is_on_page {
            return Err(self.post(call, &key, waiting, trace).await);
        }
        let ticket = self
            .approvals
            .issue(call.access, call.request, print)
            .ok_or_else(|| call.refusal("no approval can be asked for just now."))?;
        Err(Outcome::Ask(Box::new(Question {
            message: waiting.as_text(),
            waiting,
            ticket,
        })))
    }

    async fn preview(&self, call: &Pending<'_>) -> Option<Previewed> {
        let (read, given) = call
            .live
            .release
            .preview_call(call.action, call.arguments)?;
        let (text, mut trace) = (
            given.to_text(),
            Trace::new(call.access, call.live, read.name()),
        );
        trace.is_preview = true;
        let own = Call {
            tool: read.name(),
            arguments: &text,
            consent: Consent::CannotAsk,
        };
        let result =
            Box::pin(self.run(call.access, call.live, read, given, &own, &mut trace)).await;
        self.log(call.access, &own, trace).await;
        let Content::Text(answer) = result.ok().filter(|result| !result.is_error)?.content else {
            return None;
        };
        Some(call.action.previewed(call.arguments, &answer))
    }

    fn console(&self) -> Option<(&crate::Registry, &str)> {
        self.registry
            .as_deref()
            .and_then(|registry| Some((registry, registry.console_url()?)))
    }

    async fn collect(
        &self,
        call: &Pending<'_>,
        key: &str,
    ) -> Result<Option<ApprovalRequest>, Error> {
        match self.console() {
            Some((registry, _)) => {
                registry
                    .asking_within(
                        call.live.patience(),
                        registry.workspace.collect_approval(key),
                    )
                    .await
            }
            None => Ok(self.desk.as_ref().and_then(|desk| desk.collect(key))),
        }
    }

    async fn post(
        &self,
        call: &Pending<'_>,
        key: &str,
        waiting: ApprovalRequest,
        trace: &mut Trace,
    ) -> Stop {
        if let Some((registry, _)) = self.console() {
            return match registry
                .asking_within(
                    call.live.patience(),
                    registry.workspace.post_approval(key, call.access, waiting),
                )
                .await
            {
                Ok(true) => self.still_waiting(call, key, trace),
                Ok(false) => call.refusal(
                    "too many calls wait for the user already. Ask them to answer those first.",
                ),
                Err(error) => call.unchecked(error),
            };
        }
        if self
            .desk
            .as_ref()
            .is_some_and(|desk| desk.post(key, waiting))
        {
            return self.still_waiting(call, key, trace);
        }
        let remedy = match call.action.level() {
            Level::Write => {
                "or the app's owner can let ordinary changes run unasked with --write allow"
            }
            _ => "since the app's owner cannot let an action of this level run unasked",
        };
        call.refusal(format!("it needs the user's approval, this client cannot ask for it, and no browser could be opened. Tell the user to use a client that supports MCP elicitation, {remedy}."))
    }

    fn still_waiting(&self, call: &Pending<'_>, key: &str, trace: &mut Trace) -> Stop {
        trace.outcome = Ending::Waiting;
        if let Some((_, url)) = self.console().filter(|_| call.access.caller.is_service) {
            return call.refusal(format!("it needs an admin's approval, and waits for them at {url}/approvals/{key}\nOnce they have given it, repeat this call with exactly the same arguments."));
        }
        let place = match self.console() {
            Some((_, url)) => {
                format!(
                    "Give the user this link, where they allow or deny it: {url}/approvals/{key}"
                )
            }
            None => "A page has opened in the user's browser, where they allow or deny it.".into(),
        };
        call.refusal(format!("it needs the user's approval. {place}\nOnce they have, repeat this call with exactly the same arguments."))
    }
}
