//! Holds a call until the policy, or the person behind it, lets it go.

use footbridge_actions::{Compiled, Decision, Level, Request};
use footbridge_store::Ending;

use super::{Consent, Gateway, Outcome, Question, Stop, Trace, refuse};
use crate::{Access, LiveApp};

impl Gateway {
    pub(super) fn obtain_approval(
        &self,
        access: &Access,
        live: &LiveApp,
        action: &Compiled,
        request: &Request,
        consent: Consent<'_>,
        trace: &mut Trace,
    ) -> Result<(), Stop> {
        let name = action.name();
        match consent {
            _ if live.release.app().settings.policy.decide(action.level()) == Decision::Allow => {
                trace.details.approval = Some("not_needed".into());
                Ok(())
            }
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
                Ok(()) if is_approved => {
                    trace.details.approval = Some("approved".into());
                    Ok(())
                }
                Ok(()) => {
                    (trace.outcome, trace.details.approval) = (Ending::Denied, Some("denied".into()));
                    Err(refuse(format!(
                        "{name} was not run: the user did not approve it. Do not try again unless they ask you to."
                    )))
                }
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
    let lost = match action.lost_fields(request) {
        fields if fields.is_empty() => String::new(),
        fields => format!(
            " It replaces the whole record, so these hidden fields may be lost: {}.",
            fields.join(", ")
        ),
    };
    format!(
        "Allow {} in {app}? {stakes}{lost} This exact request will be sent:\n\n{}",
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
