//! Holds a call until the policy, or the person behind it, lets it go.

use footbridge_app::{Decision, Level};
use footbridge_domain::Ending;
use footbridge_error::{Error, Remedy};

use super::context::CallContext;
use super::outcome::{Consent, Outcome, Question, Stop};
use super::plan::Plan;
use super::preview::preview;
use super::question::{question, standing_key};
use super::record::{Approval, CallRecordBuilder};
use crate::approvals::{ApprovalRequest, FormTickets, LocalApprovals, PreviewPrint};

/// Whether the app's policy or the agent's wants a person's approval for this call.
pub(super) fn must_ask(context: CallContext<'_>) -> bool {
    let policies = [
        context.live.release.app().settings.policy,
        context.access.policy,
    ];
    policies
        .iter()
        .any(|policy| policy.decide(context.action.level()) != Decision::Allow)
}

/// One call that needs a person's approval.
pub(super) struct Asking<'a> {
    pub context: CallContext<'a>,
    pub plan: &'a Plan<'a>,
    pub consent: Consent<'a>,
    pub tickets: &'a FormTickets,
    pub browser: Option<&'a LocalApprovals>,
}

/// What the person has said about this very request.
enum Said {
    Nothing,
    No,
    /// With the print of the preview that they saw.
    Yes(Option<PreviewPrint>),
}

impl Asking<'_> {
    /// Stops the call, with a question or a refusal, unless it is approved.
    pub async fn obtain_approval(&self, record: &mut CallRecordBuilder<'_>) -> Result<(), Stop> {
        let said = self.what_was_said(record).await?;
        if matches!(said, Said::No) {
            record.outcome = Ending::Denied;
            record.set_approval(Approval::Denied);
            let why = "the user did not approve it. Do not try again unless they ask you to.";
            return Err(self.context.not_run(why));
        }
        if matches!(said, Said::Nothing) && self.is_always_allowed().await? {
            record.set_approval(Approval::Always);
            return Ok(());
        }

        // An approval holds only while the record is as the person saw it.
        let preview = Box::pin(preview(self.context, self.plan)).await;
        let print = preview.as_ref().map(|preview| preview.print);
        if matches!(said, Said::Yes(seen) if seen.is_none() || seen == print) {
            record.set_approval(Approval::Approved);
            return Ok(());
        }

        let is_asked_again = matches!(said, Said::Yes(_));
        let question = question(self.context, &self.plan.request, preview, is_asked_again);
        if self.is_on_page() {
            return Err(self.ask_on_page(question, record).await);
        }
        Err(self.ask_in_form(question, print))
    }

    fn is_on_page(&self) -> bool {
        let wants_page = self.context.live.release.app().settings.approve_on_page
            || self.context.access.caller.is_service;
        self.consent == Consent::CannotAsk || (self.consent == Consent::CanAsk && wants_page)
    }

    async fn what_was_said(&self, record: &mut CallRecordBuilder<'_>) -> Result<Said, Stop> {
        let CallContext { access, live, .. } = self.context;
        if let Consent::Answered {
            ticket,
            is_approved,
        } = self.consent
        {
            let redeemed = self
                .tickets
                .redeem(ticket, access, &self.plan.request, live.patience())
                .await;
            let seen = redeemed.map_err(|why| {
                self.context
                    .not_run(format!("{why}. Call it again to ask the user anew."))
            })?;
            return Ok(if is_approved {
                Said::Yes(seen)
            } else {
                Said::No
            });
        }
        if !self.is_on_page() {
            return Ok(Said::Nothing);
        }
        let Some((question, link)) = self.collect_from_page().await? else {
            return Ok(Said::Nothing);
        };
        match question.is_approved {
            Some(true) => Ok(Said::Yes(question.preview.map(|preview| preview.print))),
            Some(false) => Ok(Said::No),
            None => Err(self.waits(link, record)),
        }
    }

    async fn is_always_allowed(&self) -> Result<bool, Stop> {
        let Some(key) = standing_key(self.context) else {
            return Ok(false);
        };
        let found = self
            .context
            .backend
            .has_standing_approval(&key, self.context.live.patience())
            .await;
        found.map_err(|error| self.unchecked(&error))
    }

    fn ask_in_form(&self, question: ApprovalRequest, print: Option<PreviewPrint>) -> Stop {
        let Some(ticket) = self
            .tickets
            .issue(self.context.access, &self.plan.request, print)
        else {
            return self
                .context
                .not_run("no approval can be asked for just now.");
        };
        Outcome::Ask(Box::new(Question {
            message: question.as_text(),
            waiting: question,
            ticket,
        }))
    }

    /// The question that is on a page already, with the link to it if that is in the console.
    async fn collect_from_page(&self) -> Result<Option<(ApprovalRequest, Option<String>)>, Stop> {
        let CallContext {
            backend,
            access,
            live,
            ..
        } = self.context;
        let request = &self.plan.request;
        let Some(console) = backend.console() else {
            let question = self
                .browser
                .and_then(|browser| browser.collect(access, request));
            return Ok(question.map(|question| (question, None)));
        };
        let collecting = console.approvals.collect(access, request);
        let collected = console
            .registry
            .ask_within(live.patience(), collecting)
            .await;
        let waiting = collected.map_err(|error| self.unchecked(&error))?;
        Ok(waiting.map(|waiting| (waiting.request, Some(console.link_to(&waiting.key)))))
    }

    async fn ask_on_page(
        &self,
        question: ApprovalRequest,
        record: &mut CallRecordBuilder<'_>,
    ) -> Stop {
        let CallContext {
            backend,
            access,
            live,
            ..
        } = self.context;
        let Some(console) = backend.console() else {
            if self
                .browser
                .is_some_and(|browser| browser.post(access, &self.plan.request, question))
            {
                return self.waits(None, record);
            }
            return self.cannot_ask();
        };
        let posting = console.approvals.post(access, &self.plan.request, question);
        match console.registry.ask_within(live.patience(), posting).await {
            Ok(Some(key)) => self.waits(Some(console.link_to(&key)), record),
            Ok(None) => {
                let why =
                    "too many calls wait for the user already. Ask them to answer those first.";
                self.context.not_run(why)
            }
            Err(error) => self.unchecked(&error),
        }
    }

    /// `link` is `None` for a page that has opened by itself.
    fn waits(&self, link: Option<String>, record: &mut CallRecordBuilder<'_>) -> Stop {
        const THEN: &str = "repeat this call with exactly the same arguments.";
        record.outcome = Ending::Waiting;
        self.context.not_run(match link {
            Some(link) if self.context.access.caller.is_service => format!(
                "it needs an admin's approval, and waits for them at {link}\n\
                 Once they have given it, {THEN}"
            ),
            Some(link) => format!(
                "it needs the user's approval. Give the user this link, where they allow or deny \
                 it: {link}\nOnce they have, {THEN}"
            ),
            None => format!(
                "it needs the user's approval. A page has opened in the user's browser, where they \
                 allow or deny it.\nOnce they have, {THEN}"
            ),
        })
    }

    fn cannot_ask(&self) -> Stop {
        let other_way = match self.context.action.level() {
            Level::Write => format!(". {}", Remedy::AllowWrites.for_operator(None)),
            _ => {
                ", since the app's owner cannot let an action of this level run unasked".to_owned()
            }
        };
        self.context.not_run(format!(
            "it needs the user's approval, this client cannot ask for it, and no browser could be \
             opened. Tell the user to use a client that supports MCP elicitation{other_way}."
        ))
    }

    fn unchecked(&self, error: &Error) -> Stop {
        tracing::error!("{}", error.for_operator());
        self.context
            .not_run("its approval could not be checked. Try again later.")
    }
}
