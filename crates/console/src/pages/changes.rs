//! Keeping up with an API: its link, the findings, and the updates on offer.

use footbridge_manage::actions::drift::{Drift, Finding};
use footbridge_manage::store::StoreError;
use footbridge_manage::workspace::{Checked, Findings};
use maud::{Markup, html};
use url::Url;

use super::import;
use crate::context::RequestContext;
use crate::layout::app_page;
use crate::reply::{Failure, Outcome, Reply, sentence};
use crate::widgets::{badge, card, check, count, field, folded, hidden, table, text, time};

fn findings_table(checked: &Checked, last: impl Fn(&Finding) -> Markup) -> Markup {
    let row = |one: &Finding| {
        let effect = if one.may_fail {
            badge("bad", "May fail")
        } else {
            badge("", "Still works")
        };
        [
            effect,
            text(one.action.as_deref().unwrap_or("The whole API")),
            html! { (one.message) @if let Some(advice) = one.advice { br; span.muted { (advice) } } },
            last(one),
        ]
    };
    html! {
        (table(["Effect", "Action", "Change", ""], checked.findings.iter().map(row), "Nothing that the actions rely on has changed."))
        @if checked.more + checked.dismissed > 0 { p.muted { (checked.more) " more are not displayed, and " (checked.dismissed) " are marked as reviewed." } }
    }
}

pub async fn page(context: RequestContext) -> Outcome {
    let draft = context.workspace.draft(context.part("app")).await?;
    let Findings {
        link,
        webhook,
        checked_at,
        error,
        checked,
        symptoms,
    } = context.workspace.findings(&draft).await?;
    let offers = context
        .workspace
        .store
        .latest_docs(&draft.record.id)
        .await?
        .map(|docs| Drift::new(&draft.app, docs).offers())
        .unwrap_or_default();
    let form = |rest: &str| context.form(context.in_app(&format!("/changes/{rest}")));
    app_page(
        &draft.record,
        "API changes",
        html! {
            (card("Keep up with your API", html! {
                @if let Some(link) = &link {
                    p { "Checked daily: " code { (link) } @if let Some(at) = &checked_at { br; span.muted { "Last read " (time(at)) } } }
                    div.row { (form("check").button("Check now", &[])) (form("watch").button("Stop checking", &[("stop", "link")])) }
                } @else { p.muted { "Give the link to the API's docs, and Footbridge checks them daily." } }
                @if let Some(error) = &error { p.note.bad { "The last check failed, so earlier findings stand. " (sentence(error)) } }
                details open[link.is_none()] {
                    summary { "Link and webhook" }
                    (form("watch").guarded().of(html! {
                        div.columns {
                            (field("New link to the docs", "link", "").kind("url"))
                            (field("New webhook", "webhook", "").kind("url").hint(webhook.as_ref().map_or("New findings can be posted to a webhook.".into(), |origin| format!("New findings are posted to {origin}."))))
                        }
                        div.row { button { "Save" } @if webhook.is_some() { button name="stop" value="webhook" { "Remove the webhook" } } }
                    }))
                }
            }))
            @for symptom in &symptoms { p.note.warn { strong { (symptom.action) ": " } (symptom.message) } }
            (card("Findings", findings_table(&checked, |one| form("dismiss").button("Mark as reviewed", &[("id", &one.id)]))))
            @if !offers.is_empty() || !checked.new_operations.is_empty() {
                (card("Update the draft", form("update").guarded().of(html! {
                    p.muted { "Your names, wording, levels and hidden fields stay. Nothing is published." }
                    (hidden("revision", draft.record.revision))
                    @for offer in &offers { (check(html! { @if let Some(name) = &offer.action { strong { (name) ": " } } (offer.message) }, "offer", &offer.id, true)) }
                    @if !checked.new_operations.is_empty() { details open[checked.new_operations.len() <= 10] {
                        summary { (count(checked.new_operations.len(), "new endpoint")) " to add as actions" }
                        @for new in &checked.new_operations { @let endpoint = format!("{} {}", new.method, new.path); (check(html! { code { (endpoint) } " " (new.summary) }, "add", &endpoint, false)) }
                    } }
                    button.primary { "Update the draft" }
                })))
            }
            (folded("Check a file", html! {
                (form("file").with_files().shown_in("checked").of(html! {
                    (import::file_field("A newer description"))
                    div.row { button { "Check, and save nothing" } button name="keep" value="yes" { "Offer updates from it" } }
                }))
                div #checked aria-live="polite" {}
            }))
        },
    )
}

pub async fn watch(context: RequestContext) -> Outcome {
    let (name, workspace) = (context.part("app"), &context.workspace);
    let address = |field: &str| {
        context
            .filled(field)
            .map(|text| Url::parse(&text))
            .transpose()
            .map_err(|error| Failure::invalid(format!("the {field} is not an address: {error}")))
    };
    let (link, webhook) = (address("link")?, address("webhook")?);
    let record = workspace
        .grant(name, &context.grants_for(link.iter().chain(&webhook)))
        .await?;
    if webhook.is_some() || context.field("stop") == "webhook" {
        workspace.set_webhook(&record, webhook.as_ref()).await?;
    }
    if link.is_some() || context.field("stop") == "link" {
        workspace.set_link(&record, link.as_ref()).await?;
    }
    if link.is_some() {
        return check_now(context).await;
    }
    Reply::done(context.in_app("/changes"), "Saved.")
}

pub async fn check_now(context: RequestContext) -> Outcome {
    // The page shows a failure's cause.
    let is_read = context
        .workspace
        .check_now(context.part("app"))
        .await
        .is_ok();
    Reply::done(
        context.in_app("/changes"),
        if is_read {
            "The docs are checked."
        } else {
            "The check failed."
        },
    )
}

pub async fn check_file(context: RequestContext) -> Outcome {
    let draft = context.workspace.draft(context.part("app")).await?;
    let docs = import::load(&context, draft.record.grants.clone().into())
        .await?
        .api;
    if context.given("keep").is_some() {
        context.workspace.keep_docs(&draft.record, &docs).await?;
        return Reply::done(
            context.in_app("/changes"),
            "The findings are now about that file.",
        );
    }
    let checked = context.workspace.check(&draft, docs).await?.displayed();
    Reply::page(
        "Findings",
        html! { (findings_table(&checked, |_| html! {})) p.muted { "It has " (count(checked.new_operations.len(), "new endpoint")) ". Nothing was saved." } },
    )
}

pub async fn dismiss(context: RequestContext) -> Outcome {
    context
        .workspace
        .dismiss(
            &context.workspace.draft(context.part("app")).await?,
            &context.all("id"),
        )
        .await?;
    Reply::done(
        context.in_app("/changes"),
        "It returns only if the change grows.",
    )
}

pub async fn update(context: RequestContext) -> Outcome {
    let draft = context.workspace.draft(context.part("app")).await?;
    let docs = context
        .workspace
        .store
        .latest_docs(&draft.record.id)
        .await?
        .filter(|_| context.field("revision") == draft.record.revision.to_string());
    let updated = context
        .workspace
        .update(
            &draft,
            &docs.ok_or(StoreError::Conflict)?,
            &context.all("offer"),
            &context.all("add"),
        )
        .await?;
    Reply::done(
        context.in_app("/publish"),
        format!("The draft is updated. {}", updated.held.join(" ")),
    )
}
