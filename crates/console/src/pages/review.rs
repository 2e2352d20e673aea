//! The second step of an import: the owner reviews the draft before it is saved.

use footbridge_app::{Action, App};
use footbridge_authoring::{Change, edit_lines};
use footbridge_manage::imports::{ReviewChoices, StagedImport};
use maud::{Markup, html};
use serde::Deserialize;

use super::app_basics::{BasicsForm, basics, short_name_field};
use super::picker::{PickerForm, picker};
use super::publish::change_item;
use crate::context::{RequestContext, fingerprint};
use crate::reply::{Outcome, Reply};
use crate::widgets::{card, count, folded, heading, hidden, save_bar, table, text};

/// A broken source can have thousands, and the first ones show what is wrong with it.
const LISTED_WARNINGS: usize = 200;

pub async fn page(context: RequestContext) -> Outcome {
    let actor = context.actor()?;
    let imports = context.services.imports();
    let staged = imports.staged(&actor, context.part("key")).await?;
    let app = staged.app();
    let suggested_name = imports.suggest_name(&actor, &app.settings.name).await?;
    let lead = format!(
        "Read as {}. {} of {} are on, and the {} most useful are listed as tools.",
        app.source.format,
        app.actions_on().count(),
        count(app.actions.len(), "operation"),
        app.count_listed()
    );
    let replacement = staged.replacement();
    let body = html! {
        (heading("Review the draft", &lead, html! {}))
        @if let Some(report) = staged.drafted() {
            p.note.warn[!report.is_used] { (report.message) }
        }
        (discarded_edits(&replacement.discarded))
        @for sentence in replacement.remarks() {
            p.note.warn { (sentence) }
        }
        (warnings(app))
        (context.form(&context.address).guarded().of(fields(&staged, &suggested_name)))
    };
    Reply::page("Review", body)
}

fn discarded_edits(edits: &[Change]) -> Markup {
    html! {
        @if !edits.is_empty() {
            div.note.warn {
                strong { "Replacing the source discards these edits" }
                ul {
                    @for line in edit_lines(edits) {
                        (change_item(&line))
                    }
                }
            }
        }
    }
}

fn warnings(app: &App) -> Markup {
    if app.warnings.is_empty() {
        return html! {};
    }
    let listed = app.warnings.iter().take(LISTED_WARNINGS);
    let rows = listed.map(|warning| [html! { code { (warning.at) } }, text(&warning.message)]);
    let title = format!("Skipped or mended in the source: {}", app.warnings.len());
    folded(title, table(["Where", "What"], rows, ""))
}

fn fields(staged: &StagedImport, suggested_name: &str) -> Markup {
    let is_new = staged.replaced_revision().is_none();
    let app_fields = html! {
        @if is_new {
            (short_name_field(suggested_name))
        }
        (basics(staged.app()))
    };
    let title = |action: &Action| html! { strong { (action.settings.name) } };
    html! {
        (hidden("seen", fingerprint(&staged.replaced_revision())))
        (card("The app", app_fields))
        (card("Actions", picker(staged.app(), title)))
        (save_bar(if is_new { "Save the draft" } else { "Replace the draft" }))
    }
}

#[derive(Deserialize)]
struct NameForm {
    #[serde(default)]
    app: String,
}

pub async fn save(context: RequestContext) -> Outcome {
    let actor = context.actor()?;
    let imports = context.services.imports();
    let staged = imports.staged(&actor, context.part("key")).await?;
    context.has_seen(&staged.replaced_revision())?;

    let name = context.submitted::<NameForm>().await?.app;
    let options = context.submitted::<BasicsForm>().await?.options()?;
    let choices = ReviewChoices {
        name: name.trim(),
        options: &options,
        grants: &context.grants_for(options.base_url.iter().chain(staged.link())),
        switches: &context.submitted::<PickerForm>().await?.switches(),
    };
    let accepted = imports.accept(&actor, staged, choices).await?;

    let address = format!("/apps/{}", accepted.name);
    if accepted.needs_credential {
        let notice = "The draft is saved. Next, give it a credential for the API.";
        return Reply::done(format!("{address}/access"), notice);
    }
    Reply::done(address, "The draft is saved.")
}
