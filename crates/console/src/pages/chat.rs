//! A conversation's page. Its answer streams in as the turns that changed.

use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use footbridge_manage::actions::Release;
use footbridge_manage::chat::{Conversation, Input};
use footbridge_manage::store::ConversationHead;
use maud::{Markup, html};

use super::transcript::Transcript;
use crate::context::RequestContext;
use crate::reply::{Failure, Outcome, Reply, STEP_TIME};
use crate::widgets::{field, heading, hidden};

pub fn subject(head: &ConversationHead) -> String {
    head.subject
        .strip_prefix("agents/")
        .map_or_else(|| format!("the draft of {}", head.subject), str::to_owned)
}

pub fn delete_button(context: &RequestContext, head: &ConversationHead) -> Markup {
    context
        .form(format!("/chat/{}/delete", head.id))
        .asking("Delete this conversation?")
        .button("Delete", &[])
}

async fn open(context: &RequestContext) -> Result<(Conversation, Transcript<'_>), Failure> {
    let conversation = context
        .workspace
        .conversation(context.user()?, context.part("id"))
        .await?;
    let draft = match conversation.agent() {
        None if context.is_admin() => context
            .workspace
            .store
            .draft(&conversation.head.subject)
            .await?
            .map(|draft| Release::new(draft.app)),
        _ => None,
    };
    Ok((conversation, Transcript { context, draft }))
}

pub async fn start(context: RequestContext) -> Outcome {
    Ok(Reply::go(format!(
        "/chat/{}",
        context
            .workspace
            .start_conversation(context.user()?, context.field("subject"))
            .await?
    )))
}

pub async fn page(context: RequestContext) -> Outcome {
    let (conversation, transcript) = open(&context).await?;
    let (head, is_answering) = (
        &conversation.head,
        context.workspace.is_answering(&conversation).await?,
    );
    let (title, address) = (
        format!("Chat with {}", subject(head)),
        format!("/chat/{}", head.id),
    );
    Reply::page(
        &title,
        html! { div.chat.stack {
            (heading(&title, "Unlike testing, chat sends the API's answers to the model. Only you can see this conversation.", html! {
                (context.form("/chat").button("New chat", &[("subject", &head.subject)])) (delete_button(&context, head))
            }))
            @if context.workspace.models().await?.models.is_empty() {
                p.note.warn { "Chat needs a model. " @if context.is_admin() { a href="/models" { "Add one" } } @else { "An admin can add one." } }
            }
            div #transcript.stack role="log" data-patched { (transcript.turns(&conversation, 0, is_answering, None)) }
            @if is_answering { p.note #elsewhere { "The last message is still being answered. " a href=(address) { "Look again" } } }
            form #composer.card method="post" action=(address) data-into="transcript" {
                (hidden("csrf", context.csrf_token()))
                (field("Message", "message", "").rows(2).required(true))
                div.row { button.primary { "Send" } button.stop form="stop" { "Stop" } }
            }
            form #stop method="post" action={(address) "/stop"} data-into="transcript" { (hidden("csrf", context.csrf_token())) }
        } },
    )
}

pub async fn say(context: RequestContext) -> Outcome {
    context
        .workspace
        .conversation(context.user()?, context.part("id"))
        .await?;
    let input = match (context.filled("allow"), context.filled("deny")) {
        (_, Some(serial)) => Input::Answer {
            serial,
            is_approved: false,
        },
        (Some(serial), _) => Input::Answer {
            serial,
            is_approved: true,
        },
        _ => Input::Say(context.field("message").trim().into()),
    };
    Reply::steps(async move |reporter| {
        let (before, transcript) = open(&context).await?;
        let (first, shown_at) = (
            before.turns.len().saturating_sub(1),
            Mutex::new(Instant::now()),
        );
        let show = |conversation: &Conversation, writing: Option<&str>| {
            let mut shown_at = shown_at.lock().unwrap_or_else(PoisonError::into_inner);
            if writing.is_none() || shown_at.elapsed() >= STEP_TIME {
                reporter.show(transcript.turns(conversation, first, true, writing));
                *shown_at = Instant::now();
            }
        };
        let after = context
            .workspace
            .chat(
                &context.console.registry,
                &context.console.gateway,
                context.user()?,
                context.part("id"),
                input,
                &show,
            )
            .await?;
        Reply::page("Chat", transcript.turns(&after, first, false, None))
    })
}

pub async fn stop(context: RequestContext) -> Outcome {
    context
        .workspace
        .stop_turn(&open(&context).await?.0)
        .await?;
    Ok(Reply::go(format!("/chat/{}", context.part("id"))))
}

pub async fn delete(context: RequestContext) -> Outcome {
    context
        .workspace
        .remove_conversation(context.user()?, context.part("id"))
        .await?;
    Reply::done("/agents", "The conversation is deleted.")
}
