//! A published app's page for its users: how to add it to a client, and what it can do.

use std::time::Duration;

use footbridge_manage::clients::setups;
use footbridge_manage::workspace::Standing;
use maud::{Markup, html};

use crate::context::RequestContext;
use crate::reply::{Failure, Outcome, Reply};
use crate::widgets::{card, copyable, field, heading, level, table, text};

const LISTED_ACTIONS: usize = 100;

/// `path` follows `/mcp/` in the address.
pub fn settings(context: &RequestContext, path: &str, token: Option<&str>) -> Markup {
    let url = format!("{}/mcp/{path}", context.console.site.url());
    html! {
        @if let Some(token) = token { p.note { "This token is shown only now. It is filled in below." } (copyable(token)) }
        @for setup in setups(path, &url, token) {
            details.input name="client" open[setup.client == "claude"] { summary { strong { (setup.title) } } p.muted { (setup.steps) } (copyable(&setup.settings)) }
        }
    }
}

/// The form posts to `token_address`.
pub fn clients(context: &RequestContext, path: &str, token_address: &str) -> Markup {
    card(
        "Add it to your client",
        html! {
            (copyable(&format!("{}/mcp/{path}", context.console.site.url())))
            div #clients { (settings(context, path, None)) }
            (context.form(token_address).shown_in("clients").of(html! {
                (field("A token lasts", "days", "90").choices([("30", "30 days"), ("90", "90 days"), ("365", "A year"), ("", "Until it is revoked")]).hint("Only for a client that does not sign in by itself."))
                button { "Create a token" }
            }))
        },
    )
}

pub fn lifetime(context: &RequestContext) -> Result<Option<Duration>, Failure> {
    Ok(context
        .number::<u16>("days")?
        .map(|days| Duration::from_secs(u64::from(days) * 86_400)))
}

pub async fn page(context: RequestContext) -> Outcome {
    let (record, summary) = context
        .workspace
        .usable_app(context.part("app"), context.user()?)
        .await?;
    let standing = context
        .workspace
        .standing(&record, &summary, Some(context.user()?))
        .await?;
    let live = context
        .console
        .registry
        .app(&record.name)
        .await?
        .and_then(|app| app.live())
        .ok_or_else(|| Failure::invalid("the app is not published"))?;
    let (examples, actions) = (
        &live.release.app().settings.examples,
        live.release.callable(),
    );
    let rows = actions.clone().take(LISTED_ACTIONS).map(|(_, action)| {
        [
            html! { strong { (action.settings.name) } br; span.muted { (action.settings.description) } },
            level(action.settings.level),
        ]
    });
    Reply::page(
        &summary.title,
        html! {
            (heading(&summary.title, &summary.description, super::connect::standing_badge(standing)))
            @if standing == Standing::MustConnect { p.note.warn { "Your agent acts as you, so first " a href={"/connect/" (record.name)} { "connect your account" } "." } }
            div.split {
                (clients(&context, &record.name, &format!("/use/{}/token", record.name)))
                div {
                    @if !examples.is_empty() { (card("Try asking", html! { ul { @for example in examples { li { (text(example)) } } } })) }
                    (card("What it can do", html! {
                        (table(["Action", "Level"], rows, "No action is on."))
                        @if let more @ 1.. = actions.count().saturating_sub(LISTED_ACTIONS) { p.muted { "And " (more) " more." } }
                    }))
                }
            }
        },
    )
}

pub async fn with_token(context: RequestContext) -> Outcome {
    let (record, _) = context
        .workspace
        .usable_app(context.part("app"), context.user()?)
        .await?;
    let new = context
        .workspace
        .create_token(context.user()?, Some(&record.name), lifetime(&context)?)
        .await?;
    Reply::page(
        "Your token",
        settings(&context, &record.name, Some(&new.token)),
    )
}
