//! The agents that the visitor may use, and their conversations.

use footbridge_manage::store::{AgentRecord, AppRecord, Summary};
use footbridge_manage::workspace::{Standing, time as stored_time};
use maud::{Markup, html};

use super::connect::standing_badge;
use super::setup;
use crate::context::RequestContext;
use crate::reply::{Failure, Outcome, Reply};
use crate::widgets::{badge, card, count, empty, heading, hidden, table, text, time};

fn chat_button(context: &RequestContext, record: &AgentRecord) -> Markup {
    context
        .form("/chat")
        .of(html! { (hidden("subject", record.path())) button.primary { "Chat" } })
}

async fn app_list(
    context: &RequestContext,
    record: &AgentRecord,
    apps: &[(AppRecord, Summary)],
) -> Result<Markup, Failure> {
    Ok(html! {
        @for share in &record.agent.apps {
            @if let Some((app, live)) = apps.iter().find(|(app, _)| app.name == share.app) {
                @let standing = context.workspace.standing(app, live, Some(context.user()?)).await?;
                p.badges {
                    strong { (live.title) }
                    @if let Some(actions) = &share.actions { span.muted { (count(actions.len(), "action")) } }
                    (standing_badge(standing))
                    @if standing == Standing::MustConnect { a href={"/connect/" (app.name) "?then=/agents/" (record.name)} { "Connect" } }
                }
            } @else if context.is_admin() {
                p.badges { strong { (share.app) } (badge("bad", if record.agent.is_service { "Left out: unpublished, or personal credentials" } else { "Left out: unpublished" })) }
            }
        }
    })
}

pub async fn list(context: RequestContext) -> Outcome {
    let user = context.user()?;
    let (agents, conversations) = (
        context.workspace.usable_agents(user).await?,
        context.workspace.store.conversations(&user.id).await?,
    );
    let rows = conversations.iter().map(|head| {
        [
            html! { a href={"/chat/" (head.id)} { (head.title) } },
            text(super::chat::subject(head)),
            time(&stored_time(head.updated_at)),
            super::chat::delete_button(&context, head),
        ]
    });
    Reply::page(
        "Agents",
        html! {
            (heading("Agents", "An agent combines apps. Chat with it here, or give its one address to a client.", html! { @if context.is_admin() { a.button.primary href="/build" { "Build an agent" } } }))
            @if agents.is_empty() { (empty("There is no agent for you yet.")) }
            div.cards { @for (record, apps) in &agents {
                article.card {
                    h2 { a href={"/agents/" (record.name)} { (record.name) } @if record.agent.is_service { " " (badge("", "Service agent")) } }
                    (app_list(&context, record, apps).await?)
                    div.foot { (chat_button(&context, record)) a href={"/agents/" (record.name)} { "Set up a client" } @if context.is_admin() { a href={"/build/" (record.name)} { "Edit" } } }
                }
            } }
            (card("Your conversations", table(["First message", "With", "Last used", ""], rows, "You have none yet. Only you can see them.")))
        },
    )
}

pub async fn page(context: RequestContext) -> Outcome {
    let (record, apps) = context
        .workspace
        .usable_agent(context.part("agent"), context.user()?)
        .await?;
    let lead = if record.agent.is_service {
        "It acts for no person, and needs one of its own tokens. Its calls that ask wait for an admin."
    } else {
        "It acts as you, in each of its apps that you may use."
    };
    Reply::page(
        &record.name,
        html! {
            (heading(&record.name, lead, html! { @if context.is_admin() { a.button href={"/build/" (record.name)} { "Edit" } } (chat_button(&context, &record)) }))
            div.split {
                (setup::clients(&context, &record.path(), &format!("/agents/{}/token", record.name)))
                div {
                    (card("Its apps", app_list(&context, &record, &apps).await?))
                    @if !record.agent.instructions.is_empty() { (card("Its instructions", html! { p.written { (record.agent.instructions) } })) }
                    @if let Some(account) = record.account() {
                        @let tokens = context.workspace.tokens(Some(&account)).await?;
                        (card("Its tokens", table(["Made", "Expires", ""], tokens.iter().map(|token| [
                            time(&token.created_at),
                            token.expires_at.as_deref().map_or(text("Never"), time),
                            context.form(format!("/build/{}/end", record.name)).asking("Revoke this token?").button("Revoke", &[("token", &token.id)]),
                        ]), "It has none.")))
                    }
                }
            }
        },
    )
}

pub async fn with_token(context: RequestContext) -> Outcome {
    let (record, _) = context
        .workspace
        .usable_agent(context.part("agent"), context.user()?)
        .await?;
    let holder = record.account().unwrap_or(context.user()?.clone());
    let new = context
        .workspace
        .create_token(&holder, Some(&record.path()), setup::lifetime(&context)?)
        .await?;
    Reply::page(
        "Your token",
        setup::settings(&context, &record.path(), Some(&new.token)),
    )
}
