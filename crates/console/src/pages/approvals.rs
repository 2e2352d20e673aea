//! Calls that wait for the visitor, and the question that each asks.

use footbridge_manage::ApprovalRequest;
use footbridge_manage::actions::escape_invisible;
use footbridge_manage::workspace::time as stored_time;
use maud::{Markup, html};

use crate::context::RequestContext;
use crate::reply::{Outcome, Reply};
use crate::widgets::{block, card, heading, hidden, level, table, text, time};

pub fn question(waiting: &ApprovalRequest) -> Markup {
    html! {
        p.note.warn { (waiting.stakes) }
        @if let Some(preview) = &waiting.preview {
            (table(["Field", "Now", "After"], preview.rows.iter().map(|row| [html! { code { (escape_invisible(&row.field)) } }, text(escape_invisible(&row.now)), html! { strong { (escape_invisible(row.new.as_deref().unwrap_or_default())) } }]), "The preview has no fields."))
        }
        p { "This exact request will be sent:" }
        (block(&waiting.request))
    }
}

pub fn buttons(may_always: bool) -> Markup {
    html! {
        div.row {
            button.primary name="answer" value="allow" { "Allow" }
            button name="answer" value="deny" { "Deny" }
            @if may_always { button.quiet name="answer" value="always" { "Always allow this action" } }
        }
    }
}

/// `form` is shown until there is an answer.
pub fn whole(waiting: &ApprovalRequest, form: Markup) -> Markup {
    html! {
        section.card.medium {
            h1 { "Allow " (waiting.action) " in " (waiting.app) "?" }
            p.badges { (level(waiting.level)) span.muted { "Asked by an agent that acts as " (waiting.caller) } }
            (question(waiting))
            @match waiting.is_approved {
                None => (form),
                Some(true) => p.note.good role="status" { strong { "Allowed. " } "Go back to your agent and tell it to go on. The call runs once, within 10 minutes." },
                Some(false) => p.note role="status" { strong { "Denied. " } "Nothing was sent." },
            }
        }
    }
}

pub async fn list(context: RequestContext) -> Outcome {
    let (waiting, habits) = (
        context.workspace.waiting(context.user()?).await?,
        context.workspace.habits(context.user()?).await?,
    );
    let rows = waiting.iter().map(|one| {
        [
            html! { a href={"/approvals/" (one.key)} { (one.value.action) } },
            text(&one.value.app),
            text(&one.value.caller),
            level(one.value.level),
            time(&stored_time(one.expires_at)),
        ]
    });
    let always = habits.iter().map(|one| {
        [
            text(&one.value),
            context.form("/account/end").button(
                "Ask me again",
                &[("habit", &one.key), ("then", "/approvals")],
            ),
        ]
    });
    Reply::page(
        "Approvals",
        html! {
            (heading("Approvals", "When a client cannot ask you itself, its call waits here.", html! {}))
            (card("Waiting for you", table(["Action", "App", "For", "Level", "Expires"], rows, "Nothing is waiting.")))
            (card("Always allowed", table(["Action", ""], always, "You are asked about every change.")))
        },
    )
}

pub async fn page(context: RequestContext) -> Outcome {
    let ticket = context
        .workspace
        .approval(context.user()?, context.part("key"))
        .await?;
    let form = context.form(&context.address).of(
        html! { (hidden("serial", &ticket.value.serial)) (buttons(ticket.value.habit.is_some())) },
    );
    Reply::page("Approve a call", whole(&ticket.value, form))
}

pub async fn answer(context: RequestContext) -> Outcome {
    let answer = context.field("answer");
    context
        .workspace
        .answer(
            context.user()?,
            context.part("key"),
            context.field("serial"),
            matches!(answer, "allow" | "always"),
            answer == "always",
        )
        .await?;
    Ok(Reply::go(&context.address))
}
