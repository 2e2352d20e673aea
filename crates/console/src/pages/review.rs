//! The second step of an import: the owner reviews the draft before it is saved.

use footbridge_manage::workspace::Staged;
use maud::html;

use super::{actions, settings};
use crate::context::{RequestContext, fingerprint};
use crate::reply::{Failure, Outcome, Reply};
use crate::widgets::{Field, card, count, field, folded, heading, hidden, save_bar, table, text};

const LISTED_WARNINGS: usize = 200;

pub fn short_name(value: &str) -> Field {
    field("Short name", "app", value)
        .required(true)
        .hint("Part of the app's address: lower-case letters, digits, - and _.")
}

async fn revision(
    context: &RequestContext,
    replaces: Option<&str>,
) -> Result<Option<i64>, Failure> {
    Ok(match replaces {
        Some(name) => Some(context.workspace.app(name).await?.revision),
        None => None,
    })
}

pub async fn page(context: RequestContext) -> Outcome {
    let (
        Staged {
            app,
            replaces,
            drafted,
            ..
        },
        discarded,
    ) = context
        .workspace
        .staged(context.user()?, context.part("key"))
        .await?;
    let suggested = context.workspace.free_name(&app.settings.name).await?;
    let lead = format!(
        "Read as {}. {} of {} are picked for everyday use.",
        app.source.format,
        app.actions_on().count(),
        count(app.actions.len(), "operation")
    );
    Reply::page(
        "Review",
        html! {
            (heading("Review the draft", &lead, html! {}))
            @if let Some((_, report)) = &drafted { p.note.warn[!report.is_used] { (report.message) } }
            @if !discarded.is_empty() { div.note.warn { strong { "Replacing the source discards these edits" } ul { @for edit in &discarded { li { (edit.message) } } } } }
            @if !app.warnings.is_empty() {
                (folded(format!("Skipped or mended in the source: {}", app.warnings.len()), table(["Where", "What"], app.warnings.iter().take(LISTED_WARNINGS).map(|warning| [html! { code { (warning.at) } }, text(&warning.message)]), "")))
            }
            (context.form(&context.address).guarded().of(html! {
                (hidden("seen", fingerprint(&revision(&context, replaces.as_deref()).await?)))
                (card("The app", html! { @if replaces.is_none() { (short_name(&suggested)) } (settings::basics(&app)) }))
                (card("Actions", actions::picker(&app, |action| html! { strong { (action.settings.name) } })))
                (save_bar(if replaces.is_some() { "Replace the draft" } else { "Save the draft" }))
            }))
        },
    )
}

pub async fn save(context: RequestContext) -> Outcome {
    let (user, key) = (context.user()?, context.part("key"));
    let (mut staged, _) = context.workspace.staged(user, key).await?;
    context.has_seen(&revision(&context, staged.replaces.as_deref()).await?)?;
    let options = settings::basic_options(&context)?;
    let link = staged.link.as_deref().and_then(|link| link.parse().ok());
    let grants = context.grants_for(options.base_url.iter().chain(&link));
    actions::apply_switches(&context, &mut staged.app)?;
    let writer = staged
        .drafted
        .clone()
        .filter(|(_, report)| report.is_used && staged.replaces.is_none())
        .map(|(model, _)| model);
    let name = context
        .workspace
        .import_staged(key, context.field("app").trim(), staged, &options, &grants)
        .await?;
    let record = context.workspace.app(&name).await?;
    if writer.is_some() {
        let (workspace, name) = (context.workspace.clone(), name.clone());
        tokio::spawn(async move {
            workspace
                .first_tests(&name, writer.as_deref(), &drop)
                .await
                .inspect_err(|error| tracing::warn!("{name} was not tested: {error}"))
        });
    }
    if record.draft.needs_sign_in
        && !context
            .workspace
            .has_credential(&record, &record.draft, Some(user))
            .await?
    {
        return Reply::done(
            format!("/apps/{name}/access"),
            "The draft is saved. Next, give it a credential for the API.",
        );
    }
    Reply::done(format!("/apps/{name}"), "The draft is saved.")
}
