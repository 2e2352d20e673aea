//! Calls that wait for the visitor, and the question that each asks.

use footbridge_domain::rfc_3339;
use footbridge_engine::{PreviewRow, escape_invisible};
use footbridge_runtime::{Answer, ApprovalRequest, StandingApproval, WaitingApproval};
use maud::{Markup, html};
use serde::Deserialize;

use crate::context::RequestContext;
use crate::reply::{Outcome, Reply};
use crate::widgets::{block, card, heading, hidden, level, table, text, time};

pub async fn list(context: RequestContext) -> Outcome {
    let actor = context.actor()?;
    let approvals = context.services.approvals();
    let waiting = approvals.waiting(&actor).await?;
    let standing = approvals.standing(&actor, context.user()?).await?;

    let waiting = table(
        ["Action", "App", "For", "Level", "Expires"],
        waiting.iter().map(waiting_row),
        "Nothing is waiting.",
    );
    let standing = table(
        ["Action", ""],
        standing
            .iter()
            .map(|approval| standing_row(&context, approval)),
        "You are asked about every change.",
    );
    let about = "When a client cannot ask you itself, its call waits here.";
    let body = html! {
        (heading("Approvals", about, html! {}))
        (card("Waiting for you", waiting))
        (card("Always allowed", standing))
    };
    Reply::page("Approvals", body)
}

fn waiting_row(waiting: &WaitingApproval) -> [Markup; 5] {
    let request = &waiting.request;
    [
        html! { a href={"/approvals/" (waiting.key)} { (request.action) } },
        text(&request.app),
        text(&request.caller),
        level(request.level),
        time(&rfc_3339(waiting.expires_at)),
    ]
}

fn standing_row(context: &RequestContext, approval: &StandingApproval) -> [Markup; 2] {
    let fields = [("habit", approval.key.as_str()), ("then", "/approvals")];
    [
        text(&approval.description),
        context.form("/account/end").button("Ask me again", &fields),
    ]
}

pub async fn page(context: RequestContext) -> Outcome {
    let approvals = context.services.approvals();
    let waiting = approvals
        .get(&context.actor()?, context.part("key"))
        .await?;
    let request = &waiting.request;
    let form = context.form(&context.address).of(html! {
        (hidden("serial", &request.serial))
        (buttons(request.standing_key.is_some()))
    });
    Reply::page("Approve a call", whole(request, form))
}

#[derive(Deserialize)]
struct AnswerForm {
    #[serde(default)]
    serial: String,
    answer: Option<Answer>,
}

pub async fn answer(context: RequestContext) -> Outcome {
    let form: AnswerForm = context.submitted().await?;
    let answer = form.answer.unwrap_or(Answer::Deny);
    let approvals = context.services.approvals();
    approvals
        .answer(&context.actor()?, context.part("key"), &form.serial, answer)
        .await?;
    Ok(Reply::go(&context.address))
}

/// A question as a page of its own. `form` is shown until there is an answer.
pub fn whole(request: &ApprovalRequest, form: Markup) -> Markup {
    html! {
        section.card.medium {
            h1 { "Allow " (request.action) " in " (request.app) "?" }
            p.badges {
                (level(request.level))
                span.muted { "Asked by an agent that acts as " (request.caller) }
            }
            (question(request))
            @match request.is_approved {
                None => (form),
                Some(true) => p.note.good role="status" {
                    strong { "Allowed. " }
                    "Go back to your agent and tell it to go on. "
                    "The call runs once, within 10 minutes."
                },
                Some(false) => p.note role="status" {
                    strong { "Denied. " }
                    "Nothing was sent."
                },
            }
        }
    }
}

pub fn question(request: &ApprovalRequest) -> Markup {
    html! {
        p.note.warn { (request.stakes) }
        @if let Some(preview) = &request.preview {
            @let rows = preview.rows.iter().map(preview_row);
            (table(["Field", "Now", "After"], rows, "The preview has no fields."))
        }
        p { "This exact request will be sent:" }
        (block(&request.request))
    }
}

fn preview_row(row: &PreviewRow) -> [Markup; 3] {
    let new = row.new.as_deref().unwrap_or_default();
    [
        html! { code { (escape_invisible(&row.field)) } },
        text(escape_invisible(&row.now)),
        html! { strong { (escape_invisible(new)) } },
    ]
}

pub fn buttons(may_always: bool) -> Markup {
    html! {
        div.row {
            button.primary name="answer" value="allow" { "Allow" }
            button name="answer" value="deny" { "Deny" }
            @if may_always {
                button.quiet name="answer" value="always" { "Always allow this action" }
            }
        }
    }
}
