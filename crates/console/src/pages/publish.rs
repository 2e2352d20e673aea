//! The review of a draft's differences, and the app's releases.

use footbridge_manage::workspace::{AppListing, Standing};
use maud::html;

use crate::context::RequestContext;
use crate::layout::app_page;
use crate::reply::{Outcome, Reply};
use crate::widgets::{badge, card, empty, hidden, table, text, time};

pub async fn page(context: RequestContext) -> Outcome {
    let (record, changes) = context.workspace.diff(context.part("app")).await?;
    let AppListing {
        live,
        unpublished_changes,
        ..
    } = (&record).into();
    let results = context.workspace.results(&record).await?;
    let worse = results.worse(&record);
    let standing = context
        .workspace
        .standing(&record, &record.draft, None)
        .await?;
    let releases = context
        .workspace
        .releases(&record)
        .await?
        .into_iter()
        .map(|one| {
            let number = one.release.to_string();
            let state = if one.live {
                badge("good", "Live")
            } else {
                context
                    .form(context.in_app("/rollback"))
                    .asking(format!(
                        "Make release {number} live? The draft stays as it is."
                    ))
                    .button(
                        if live > Some(one.release) {
                            "Roll back to this"
                        } else {
                            "Make live"
                        },
                        &[("to", &number)],
                    )
            };
            [
                text(&number),
                time(&one.published_at),
                text(one.published_by),
                text(one.actions_on),
                state,
            ]
        });
    app_page(
        &record,
        "Publish",
        html! {
            (card("What publishing changes", html! {
                @if unpublished_changes {
                    @if standing == Standing::SharedMissing { p.note.warn { "There is no credential for the API's address yet. " a href=(context.in_app("/access")) { "Give it one" } } }
                    @if !worse.is_empty() { div.note.bad { strong { "Tests that got worse" } ul { @for line in &worse { li { (line) } } } } }
                @if results.is_stale(&record) { p.note { "The draft has changed since it was last tested. " a href=(context.in_app("/tests")) { "Test it" } } }
                @for (title, is_risk) in [("Check these first", true), ("Other changes", false)] {
                        @if changes.iter().any(|change| change.risk == is_risk) {
                            div.note.warn[is_risk] { strong { (title) } ul { @for change in changes.iter().filter(|change| change.risk == is_risk) { li { (change.message) } } } }
                        }
                    }
                    @if changes.is_empty() { p { "The draft differs in nothing that agents are shown." } }
                    (context.form(context.in_app("/publish")).of(html! { (hidden("revision", record.revision)) button.primary { "Publish" } }))
                } @else { (empty("The draft is the same as the live release.")) }
            }))
            (card("Releases", html! {
                (table(["Release", "Published", "By", "Actions", ""], releases, "Nothing has been published yet."))
                @if live.is_some() { (context.form(context.in_app("/unpublish")).asking("Take the app away from every agent?").button("Unpublish", &[])) }
            }))
        },
    )
}

pub async fn publish(context: RequestContext) -> Outcome {
    let published = context
        .workspace
        .publish(
            context.part("app"),
            Some(context.number("revision")?.unwrap_or(0)),
        )
        .await?;
    let next = if published.release == 1 {
        format!("/use/{}", context.part("app"))
    } else {
        context.in_app("/publish")
    };
    Reply::done(next, format!("Release {} is live.", published.release))
}

#[derive(serde::Deserialize)]
struct RollbackForm {
    to: Option<i64>,
}

pub async fn rollback(context: RequestContext) -> Outcome {
    let release = context
        .workspace
        .rollback(
            context.part("app"),
            context.submitted::<RollbackForm>().await?.to,
        )
        .await?;
    Reply::done(
        context.in_app("/publish"),
        format!("Release {release} is live."),
    )
}

pub async fn unpublish(context: RequestContext) -> Outcome {
    context
        .workspace
        .unpublish(Some(context.part("app")))
        .await?;
    Reply::done(context.in_app("/publish"), "Agents no longer see the app.")
}
