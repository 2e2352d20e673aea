//! Building an agent from a palette of apps.

use footbridge_manage::actions::{AgentApp, Policy};
use footbridge_manage::store::{AgentRecord, AppRecord};
use footbridge_manage::workspace::{AgentPlan, AppChoice};
use maud::{Markup, html};

use super::connect::standing_badge;
use crate::context::{RequestContext, fingerprint};
use crate::reply::{Failure, Outcome, Reply};
use crate::widgets::{
    badge, card, check, field, heading, hidden, level, model_field, save_bar, word,
};

async fn edited(context: &RequestContext) -> Result<Option<AgentRecord>, Failure> {
    Ok(match context.part("agent") {
        "" => None,
        name => Some(context.workspace.agent(name).await?),
    })
}

async fn tile(
    context: &RequestContext,
    app: &AppRecord,
    share: Option<&AgentApp>,
) -> Result<Markup, Failure> {
    let (name, policy) = (&app.name, share.map_or(Policy::OPEN, |share| share.policy));
    let (live, version) = (
        context
            .console
            .registry
            .app(name)
            .await?
            .and_then(|served| served.live()),
        app.live.as_ref().map_or(&app.draft, |(_, live)| live),
    );
    let chosen = share.and_then(|share| share.actions.as_ref());
    let guarded = |label: &str, level: &str, value: String| {
        field(label, format!("{name} {level}"), value)
            .choices([("ask", "As the app says"), ("block", "Block")])
    };
    Ok(html! {
        li.tile draggable="true" {
            div.row.spread {
                (check(html! { strong { (version.title) } " " code { (name) } }, "app", name, share.is_some()))
                @if live.is_some() { (standing_badge(context.workspace.standing(app, version, Some(context.user()?)).await?)) } @else { (badge("bad", "Not published")) }
            }
            details.options {
                summary { "Actions and policy" }
                div.columns {
                    (field("Ordinary changes", format!("{name} write"), word(policy.write)).choices([("allow", "As the app says"), ("ask", "At least ask"), ("block", "Block")]))
                    (guarded("Ask first", "confirm", word(policy.confirm)))
                    (guarded("Deletions", "delete", word(policy.delete)))
                    (field("Actions", format!("{name} which"), if chosen.is_some() { "ticked" } else { "all" }).choices([("all", "Every action"), ("ticked", "Only those that I tick")]))
                }
                @if let Some(live) = &live {
                    @let ticked: Vec<_> = chosen.into_iter().flatten().filter_map(|action| live.release.app().referred_to(action)).collect();
                    div.ticks { @for (at, action) in live.release.callable() {
                        (check(html! { (action.settings.name) " " (level(action.settings.level)) }, &format!("{name} action"), &action.settings.name, ticked.contains(&at)))
                    } }
                }
            }
        }
    })
}

pub async fn page(context: RequestContext) -> Outcome {
    let (old, apps, models) = (
        edited(&context).await?,
        context.workspace.store.apps().await?,
        context.workspace.models().await?,
    );
    let agent = old
        .as_ref()
        .map(|old| old.agent.clone())
        .unwrap_or_default();
    let title = old
        .as_ref()
        .map_or("Build an agent".into(), |old| format!("Edit {}", old.name));
    Reply::page(
        &title,
        html! {
            (heading(&title, "An agent can tighten an app's policy, and never loosen it.", html! {
                @if let Some(old) = &old { (context.form(format!("/build/{}/end", old.name)).asking(format!("Delete {} with its tokens? Its apps stay.", old.name)).button("Delete", &[])) }
            }))
            (context.form(&context.address).guarded().of(html! {
                (hidden("seen", fingerprint(&old.as_ref().map(|old| old.revision))))
                (card("The agent", html! {
                    div.columns {
                        @if old.is_none() { (field("Name", "name", "").required(true).hint("Part of its address: lower-case letters, digits, - and _.")) }
                        (model_field("Model for chat", agent.model.as_deref().unwrap_or_default(), "The usual one", &models))
                    }
                    (field("Instructions", "instructions", &agent.instructions).rows(3))
                    @if old.is_none() { (check("A service agent: it acts for no person, has its own tokens, and can use only apps with a shared credential or no sign-in.", "service", "yes", false)) }
                }))
                div.split {
                    (card("Published apps", html! { ul.shelf #palette data-empty="No other app is published." {
                        @for app in apps.iter().filter(|app| app.live.is_some() && agent.apps.iter().all(|share| share.app != app.name)) { (tile(&context, app, None).await?) }
                    } }))
                    (card("In this agent", html! { ul.shelf #chosen data-empty="Drag apps here, or tick them." {
                        @for share in &agent.apps { @for app in apps.iter().filter(|app| app.name == share.app) { (tile(&context, app, Some(share)).await?) } }
                    } }))
                }
                (save_bar("Save the agent"))
            }))
        },
    )
}

pub async fn save(context: RequestContext) -> Outcome {
    let old = edited(&context).await?;
    context.has_seen(&old.as_ref().map(|old| old.revision))?;
    let choice = |app: String| {
        let own = |field: &str| format!("{app} {field}");
        let policy = Policy {
            write: context.choice(&own("write"))?.unwrap_or(Policy::OPEN.write),
            confirm: context
                .choice(&own("confirm"))?
                .unwrap_or(Policy::OPEN.confirm),
            delete: context
                .choice(&own("delete"))?
                .unwrap_or(Policy::OPEN.delete),
        };
        Ok(AppChoice {
            actions: (context.field(&own("which")) == "ticked")
                .then(|| context.all(&own("action"))),
            policy,
            app,
        })
    };
    let plan = AgentPlan {
        instructions: context.field("instructions").into(),
        model: context.filled("model"),
        is_service: context.given("service").is_some(),
        apps: context
            .all("app")
            .into_iter()
            .map(choice)
            .collect::<Result<_, Failure>>()?,
    };
    let saved = context
        .workspace
        .save_agent(
            old.as_ref()
                .map_or(context.field("name").trim(), |old| &old.name),
            plan,
            old.as_ref(),
        )
        .await?;
    Reply::done(format!("/agents/{}", saved.name), "The agent is saved.")
}

/// One of a service agent's tokens, or the agent itself.
pub async fn end(context: RequestContext) -> Outcome {
    let record = context.workspace.agent(context.part("agent")).await?;
    match context.given("token") {
        Some(id) => {
            context.workspace.revoke_token(id).await.map(|()| {
                Reply::done(format!("/agents/{}", record.name), "The token is revoked.")
            })?
        }
        None => context
            .workspace
            .remove_agent(&record.name)
            .await
            .map(|()| Reply::done("/agents", "The agent is deleted."))?,
    }
}
