//! Building an agent from a palette of apps.

use footbridge_gateway::actions::{Policy, Share};
use footbridge_gateway::store::{AgentRecord, AppRecord};
use footbridge_gateway::workspace::{AgentPlan, AppChoice};
use maud::{Markup, html};

use super::connect::standing_badge;
use crate::reply::{Failure, Outcome, Reply};
use crate::visit::{Visit, fingerprint};
use crate::widgets::{
    badge, card, check, field, heading, hidden, level, model_field, save_bar, word,
};

async fn edited(visit: &Visit) -> Result<Option<AgentRecord>, Failure> {
    Ok(match visit.part("agent") {
        "" => None,
        name => Some(visit.workspace.agent(name).await?),
    })
}

async fn tile(visit: &Visit, app: &AppRecord, share: Option<&Share>) -> Result<Markup, Failure> {
    let (name, policy) = (&app.name, share.map_or(Policy::OPEN, |share| share.policy));
    let (live, version) = (
        visit
            .console
            .hub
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
                @if live.is_some() { (standing_badge(visit.workspace.standing(app, version, Some(visit.user()?)).await?)) } @else { (badge("bad", "Not published")) }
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

pub async fn page(visit: Visit) -> Outcome {
    let (old, apps, models) = (
        edited(&visit).await?,
        visit.workspace.store.apps().await?,
        visit.workspace.models().await?,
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
                @if let Some(old) = &old { (visit.form(format!("/build/{}/end", old.name)).asking(format!("Delete {} with its tokens? Its apps stay.", old.name)).button("Delete", &[])) }
            }))
            (visit.form(&visit.address).guarded().of(html! {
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
                        @for app in apps.iter().filter(|app| app.live.is_some() && agent.apps.iter().all(|share| share.app != app.name)) { (tile(&visit, app, None).await?) }
                    } }))
                    (card("In this agent", html! { ul.shelf #chosen data-empty="Drag apps here, or tick them." {
                        @for share in &agent.apps { @for app in apps.iter().filter(|app| app.name == share.app) { (tile(&visit, app, Some(share)).await?) } }
                    } }))
                }
                (save_bar("Save the agent"))
            }))
        },
    )
}

pub async fn save(visit: Visit) -> Outcome {
    let old = edited(&visit).await?;
    visit.has_seen(&old.as_ref().map(|old| old.revision))?;
    let choice = |app: String| {
        let own = |field: &str| format!("{app} {field}");
        let policy = Policy {
            write: visit.choice(&own("write"))?.unwrap_or(Policy::OPEN.write),
            confirm: visit
                .choice(&own("confirm"))?
                .unwrap_or(Policy::OPEN.confirm),
            delete: visit.choice(&own("delete"))?.unwrap_or(Policy::OPEN.delete),
        };
        Ok(AppChoice {
            actions: (visit.field(&own("which")) == "ticked").then(|| visit.all(&own("action"))),
            policy,
            app,
        })
    };
    let plan = AgentPlan {
        instructions: visit.field("instructions").into(),
        model: visit.filled("model"),
        is_service: visit.given("service").is_some(),
        apps: visit
            .all("app")
            .into_iter()
            .map(choice)
            .collect::<Result<_, Failure>>()?,
    };
    let saved = visit
        .workspace
        .save_agent(
            old.as_ref()
                .map_or(visit.field("name").trim(), |old| &old.name),
            plan,
            old.as_ref(),
        )
        .await?;
    Reply::done(format!("/agents/{}", saved.name), "The agent is saved.")
}

/// One of a service agent's tokens, or the agent itself.
pub async fn end(visit: Visit) -> Outcome {
    let record = visit.workspace.agent(visit.part("agent")).await?;
    match visit.given("token") {
        Some(id) => {
            visit.workspace.revoke_token(id).await.map(|()| {
                Reply::done(format!("/agents/{}", record.name), "The token is revoked.")
            })?
        }
        None => visit
            .workspace
            .remove_agent(&record.name)
            .await
            .map(|()| Reply::done("/agents", "The agent is deleted."))?,
    }
}
