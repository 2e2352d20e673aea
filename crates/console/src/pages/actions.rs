//! An app's list of actions: which are on, adding one by hand, and what agents are shown.

use std::collections::{HashMap, HashSet};

use footbridge_manage::actions::{Action, ActionEdit, App, Decision, HandInput, Level, Release};
use footbridge_manage::{Error, Grants};
use maud::{Markup, html};

use crate::context::RequestContext;
use crate::layout::app_page;
use crate::reply::{Failure, Outcome, Reply};
use crate::widgets::{
    badge, block, card, check, count, empty, field, folded, hidden, level, level_name, model_field,
    progress, save_bar,
};

/// The script filters the rows in place, so that no tick is lost. `title` starts each row.
pub fn picker(app: &App, title: impl Fn(&Action) -> Markup) -> Markup {
    let mut actions: Vec<_> = app.actions.iter().collect();
    actions.sort_by_key(|action| !action.settings.is_on());
    let filters = [("", "All actions"), ("on", "On"), ("off", "Off")]
        .into_iter()
        .chain(Level::ALL.map(|level| (level.as_str(), level_name(level))));
    html! {
        div.picker data-auth=(app.settings.auth.to_string()) {
            div.row {
                input.grow type="search" aria-label="Search actions" placeholder="Search actions" data-filter;
                select aria-label="Filter actions" data-filter { @for (value, label) in filters { option value=(value) { (label) } } }
                @for (which, label) in [("all", "Select all"), ("none", "None"), ("reads", "Reads only")] { button type="button" data-select=(which) { (label) } }
            }
            p.note.warn.row data-signed-out hidden { "No sign-in is chosen, and the flagged actions need one." button type="button" data-select="public" { "Switch them off" } }
            p.muted data-count aria-live="polite" { (app.actions_on().count()) " on" }
            @if actions.is_empty() { (empty("There are no actions yet.")) }
            ul.actions {
                @for action in actions {
                    @let (settings, needs_sign_in) = (&action.settings, App::needs_sign_in(&action.operation));
                    li data-level=(settings.level.as_str()) data-sign-in[needs_sign_in] {
                        input type="checkbox" name="on" value=(settings.name) aria-label=(settings.name) checked[settings.is_on()] disabled[settings.left_out.as_ref().is_some_and(|why| !why.reason.is_callable())];
                        @if settings.is_on() { (hidden("was_on", &settings.name)) }
                        div {
                            div.badges {
                                (title(action)) (level(settings.level))
                                @if app.settings.policy.decide(settings.level) == Decision::Block { (badge("", "Blocked by policy")) }
                                @if needs_sign_in { (badge("warn flag", "Needs sign-in")) }
                                code { (action.operation.endpoint()) }
                            }
                            p.clamp { (format!("{:.240}", settings.description)) }
                            @if let Some(why) = &settings.left_out { small.why { "Left out: " (why.detail) } }
                        }
                    }
                }
            }
        }
    }
}

/// Only the ticks that the visitor changed count, so that someone else's stay.
pub fn apply_switches(context: &RequestContext, app: &mut App) -> Result<(), Error> {
    let [on, was_on] = ["on", "was_on"].map(|name| HashSet::<_>::from_iter(context.all(name)));
    for name in on.symmetric_difference(&was_on) {
        let at = app.position(name).map_err(Error::Invalid)?;
        app.actions
            .get_mut(at)
            .into_iter()
            .for_each(|action| action.settings.switch(on.contains(name)));
    }
    Ok(())
}

pub async fn list(context: RequestContext) -> Outcome {
    let draft = context.workspace.draft(context.part("app")).await?;
    let mut findings = HashMap::<_, (usize, bool)>::new();
    for finding in context.workspace.open_findings(&draft).await?.findings {
        let (number, may_fail) = findings
            .entry(finding.action.unwrap_or_default())
            .or_default();
        (*number, *may_fail) = (*number + 1, *may_fail || finding.may_fail);
    }
    let (record, release) = (draft.record, Release::new(draft.app));
    let (results, models) = (
        context.workspace.results(&record).await?,
        context.workspace.models().await?,
    );
    let title = |action: &Action| {
        html! {
            @let name = &action.settings.name;
            a href=(context.in_app(&format!("/actions/{name}"))) { strong { (name) } }
            @if let Some(run) = &results.latest { (super::test_results::on_row(run, name)) }
            @if let Some((number, may_fail)) = findings.get(name) { (badge(if *may_fail { "bad" } else { "warn" }, format!("API changed: {}", count(*number, "finding")))) }
        }
    };
    let advice = footbridge_actions::advice(&release);
    app_page(
        &record,
        "Actions",
        html! {
            div.row.spread { p.muted { "Edits go into the draft. Agents see them once you publish." } a href=(context.in_app("/tools")) { "See exactly what agents get" } }
            @if !advice.is_empty() {
                (folded(format!("Make it easier for agents: {}", count(advice.len(), "suggestion")), html! {
                    @for one in &advice { p { (one.message) } p.muted { (one.about.iter().take(12).cloned().collect::<Vec<_>>().join(", ")) @if one.about.len() > 12 { " and " (one.about.len() - 12) " more" } } }
                }))
            }
            @if results.is_stale(&record) { p.muted { "The test results on the rows are for an earlier draft." } }
        @if !models.models.is_empty() { (folded("Have a model word the actions", html! {
            (context.form(context.in_app("/redraft")).shown_in("progress").of(html! {
                (model_field("Model", "", "The usual one", &models).hint("It rewrites the names and descriptions of the actions that are on, also your own. Only the draft changes."))
                (check("Let it choose which actions are on, too", "pick", "yes", false))
                button { "Redraft" }
            }))
            (progress())
        })) }
        (folded("Add an action by hand", context.form(context.in_app("/add")).guarded().of(html! {
                div.columns { (field("Action name", "name", "").required(true)) (field("Endpoint", "endpoint", "").required(true).hint("Such as GET /notes/{id}")) }
                (field("What it does", "description", "").required(true))
                (field("Inputs", "inputs", "").rows(3).hint("One on each line, such as limit:integer or title!=What to call it. A ! makes it required; query., header. or body. before its name says where it goes."))
                button { "Add the action" }
            })))
            (context.form(context.in_app("")).guarded().of(html! { section.card { (picker(release.app(), title)) } (save_bar("Save")) }))
        },
    )
}

pub async fn switch(context: RequestContext) -> Outcome {
    context
        .workspace
        .edit(context.part("app"), None, &Grants::default(), |app| {
            apply_switches(&context, app)
        })
        .await?;
    Reply::done(context.in_app(""), "Saved in the draft.")
}

pub async fn add(context: RequestContext) -> Outcome {
    let inputs = context
        .lines("inputs")
        .iter()
        .map(|line| line.parse())
        .collect::<Result<Vec<HandInput>, _>>()
        .map_err(Failure::invalid)?;
    let name = context.field("name").trim();
    let edits = [
        ActionEdit::Rename(name.into()),
        ActionEdit::Describe(context.field("description").into()),
    ];
    let add = |app: &mut App| {
        footbridge_actions::add_by_hand(app, context.field("endpoint"), &inputs)
            .and_then(|given| app.edit_action(&given, &edits))
            .map_err(Error::Invalid)
    };
    context
        .workspace
        .edit(context.part("app"), None, &Grants::default(), add)
        .await?;
    Reply::done(
        context.in_app(&format!("/actions/{name}")),
        "The action is added to the draft.",
    )
}

pub async fn as_agents_see(context: RequestContext) -> Outcome {
    let draft = context.workspace.draft(context.part("app")).await?;
    let release = Release::new(draft.app);
    let list = release.tool_list();
    app_page(
        &draft.record,
        "Actions",
        html! {
            (card("Instructions", block(&release.instructions())))
            h2 { (count(list.tools, "tool")) ", " (list.characters) " characters" }
            @if list.search { p.muted { "Agents search for an action in place of reading a long list." } }
            @for tool in release.tools() { (folded(&tool.name, block(&serde_json::to_string_pretty(tool).unwrap_or_default()))) }
        },
    )
}
