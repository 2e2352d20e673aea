//! The admins' first page: a card for each app.

use maud::html;

use super::connect::standing_badge;
use crate::context::RequestContext;
use crate::layout::status;
use crate::reply::{Outcome, Reply};
use crate::widgets::{badge, count, heading, level_name};

pub async fn home(context: RequestContext) -> Outcome {
    if !context.is_admin() {
        return Ok(Reply::go("/use"));
    }
    let (workspace, apps) = (&context.workspace, context.workspace.store.apps().await?);
    Reply::page(
        "Apps",
        html! {
            (heading("Apps", "Each app is one API, as a short list of actions for agents.", html! { a.button.primary href="/import" { "Add an app" } }))
            @if apps.is_empty() {
                section.card.start {
                    h2 { "Give an agent its first API" }
                    ol { li { "Paste a link to the API's docs, or drop its description." } li { "Review the actions that Footbridge picked, and publish." } li { "Paste the app's address into your MCP client." } }
                    div.row { a.button.primary href="/import" { "Start with your API" } a.button href="/import?sample=yaml" { "Start from the sample" } }
                }
            }
            div.cards {
                @for app in &apps {
                    @let tally = workspace.tally(app).await?;
                    article.card {
                        h2 { a href={"/apps/" (app.name)} { (app.draft.title) } }
                        p.muted.clamp { @if app.draft.description.is_empty() { (app.name) } @else { (app.draft.description) } }
                        p.badges { @for (level, on) in &app.draft.on { (badge(level.as_str(), format!("{on} {}", level_name(*level)))) } }
                        p.badges {
                            (status(app))
                            (standing_badge(workspace.standing(app, &app.draft, Some(context.user()?)).await?))
                            @if tally.findings > 0 { a href={"/apps/" (app.name) "/changes"} { (badge(if tally.may_fail > 0 { "bad" } else { "warn" }, format!("API changed: {}", count(tally.findings, "finding")))) } }
                        }
                        p.foot { a href={"/apps/" (app.name)} { "Edit" } a href={"/apps/" (app.name) "/activity"} { "Activity" } a href={"/apps/" (app.name) "/settings#delete"} { "Delete" } }
                    }
                }
            }
        },
    )
}
