//! Building an agent from a palette of apps.

use std::collections::HashMap;

use footbridge_app::{ActionRef, Policy};
use footbridge_domain::{Agent, AgentRecord, AppRecord};
use footbridge_engine::{AgentApp, Release};
use footbridge_manage::agents::{AppChoice, PolicyChoice, Replace, SaveAgent};
use maud::{Markup, html};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::agents::page_address;
use super::connect::standing_badge;
use crate::context::{RequestContext, fingerprint};
use crate::reply::{Failure, Outcome, Reply};
use crate::widgets::{
    badge, card, check, field, heading, hidden, level, model_field, save_bar, word,
};

const WRITE_CHOICES: [(&str, &str); 3] = [
    ("allow", "As the app says"),
    ("ask", "At least ask"),
    ("block", "Block"),
];
const GUARDED_CHOICES: [(&str, &str); 2] = [("ask", "As the app says"), ("block", "Block")];
const ACTION_CHOICES: [(&str, &str); 2] = [
    ("all", "Every action"),
    ("ticked", "Only those that I tick"),
];

#[derive(Default, Deserialize)]
#[serde(default)]
struct AgentForm {
    name: String,
    instructions: String,
    model: Option<String>,
    service: Option<String>,
    #[serde(rename = "app")]
    apps: Vec<String>,
}

/// The fields of the apps' tiles, which are named after their app, as in `notes write`.
#[derive(Deserialize)]
#[serde(transparent)]
struct TileForms(HashMap<String, Vec<String>>);

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum WhichActions {
    All,
    Ticked,
}

#[derive(Deserialize)]
struct EndForm {
    #[serde(default, rename = "token")]
    tokens: Vec<String>,
}

pub async fn page(context: RequestContext) -> Outcome {
    let old = edited_agent(&context).await?;
    let revision = old.as_ref().map(|old| old.revision);
    let blank = Agent::default();
    let agent = old.as_ref().map_or(&blank, |old| &old.agent);
    let title = match &old {
        Some(old) => format!("Edit {}", old.name),
        None => "Build an agent".into(),
    };
    let lead = "An agent can tighten an app's policy, and never loosen it.";
    let tools = html! {
        @if let Some(old) = &old {
            (delete_button(&context, &old.name))
        }
    };
    let fields = html! {
        (hidden("seen", fingerprint(&revision)))
        (agent_card(&context, agent, old.is_none()).await?)
        (shelves(&context, agent).await?)
        (save_bar("Save the agent"))
    };
    let body = html! {
        (heading(&title, lead, tools))
        (context.form(&context.address).guarded().of(fields))
    };
    Reply::page(&title, body)
}

pub async fn save(context: RequestContext) -> Outcome {
    let old = edited_agent(&context).await?;
    context.has_seen(&old.as_ref().map(|old| old.revision))?;
    let form: AgentForm = context.submitted().await?;
    let tiles: TileForms = context.submitted().await?;
    let mut request = SaveAgent {
        instructions: form.instructions,
        model: form.model,
        ..SaveAgent::default()
    };
    for app in form.apps {
        request.apps.push(tiles.app_choice(app)?);
    }
    if let Some(old) = old {
        request.name = old.name;
        request.replace = Replace::Revision(old.revision);
    } else {
        request.name = form.name.trim().to_owned();
        request.is_service = Some(form.service.is_some());
    }
    let agents = context.services.agents();
    let saved = agents.save(&context.actor()?, request).await?;
    Reply::done(page_address(&saved), "The agent is saved.")
}

/// Revokes one of a service agent's tokens or, where the form names none, deletes the agent.
pub async fn end(context: RequestContext) -> Outcome {
    let actor = context.actor()?;
    let agents = context.services.agents();
    let record = agents.get(&actor, context.part("agent")).await?;
    let form: EndForm = context.submitted().await?;
    if let Some(id) = form.tokens.first() {
        context.services.tokens().revoke(&actor, id).await?;
        return Reply::done(page_address(&record), "The token is revoked.");
    }
    agents.remove(&actor, &record.name).await?;
    Reply::done("/agents", "The agent is deleted.")
}

/// The agent in the address, or `None` for a new one.
async fn edited_agent(context: &RequestContext) -> Result<Option<AgentRecord>, Failure> {
    let name = context.part("agent");
    if name.is_empty() {
        return Ok(None);
    }
    let agents = context.services.agents();
    Ok(Some(agents.get(&context.actor()?, name).await?))
}

fn tile_field(app: &str, name: &str) -> String {
    format!("{app} {name}")
}

impl TileForms {
    fn app_choice(&self, app: String) -> Result<AppChoice, Failure> {
        let policy = PolicyChoice {
            write: self.selected(&app, "write")?,
            confirm: self.selected(&app, "confirm")?,
            delete: self.selected(&app, "delete")?,
        };
        let actions = if self.selected(&app, "which")? == Some(WhichActions::Ticked) {
            Some(self.values(&app, "action").to_vec())
        } else {
            None
        };
        Ok(AppChoice {
            app,
            actions,
            policy,
        })
    }

    fn values(&self, app: &str, name: &str) -> &[String] {
        let values = self.0.get(&tile_field(app, name));
        values.map(Vec::as_slice).unwrap_or_default()
    }

    fn selected<T: DeserializeOwned>(&self, app: &str, name: &str) -> Result<Option<T>, Failure> {
        let values = self.values(app, name);
        let Some(value) = values.first().filter(|value| !value.is_empty()) else {
            return Ok(None);
        };
        serde_json::from_value(value.as_str().into())
            .map_err(|error| Failure::invalid(format!("{}: {error}", tile_field(app, name))))
    }
}

fn delete_button(context: &RequestContext, name: &str) -> Markup {
    context
        .form(format!("/build/{name}/end"))
        .asking(format!("Delete {name} with its tokens? Its apps stay."))
        .button("Delete", &[])
}

async fn agent_card(
    context: &RequestContext,
    agent: &Agent,
    is_new: bool,
) -> Result<Markup, Failure> {
    let models = context
        .services
        .models()
        .settings(&context.actor()?)
        .await?;
    let model = agent.model.as_deref().unwrap_or_default();
    let name_hint = "Part of its address: lower-case letters, digits, - and _.";
    let service_label = "A service agent: it acts for no person, has its own tokens, and can use \
                         only apps with a shared credential or no sign-in.";
    let fields = html! {
        div.columns {
            @if is_new {
                (field("Name", "name", "").required(true).hint(name_hint))
            }
            (model_field("Model for chat", model, "The usual one", &models))
        }
        (field("Instructions", "instructions", &agent.instructions).rows(3))
        @if is_new {
            (check(service_label, "service", "yes", false))
        }
    };
    Ok(card("The agent", fields))
}

/// The two lists between which the apps' tiles are dragged.
async fn shelves(context: &RequestContext, agent: &Agent) -> Result<Markup, Failure> {
    let apps = context.services.apps().list(&context.actor()?).await?;
    let palette = html! {
        ul.shelf #palette data-empty="No other app is published." {
            @for app in &apps {
                @if app.live.is_some() && agent.app(&app.name).is_none() {
                    (tile(context, app, None).await?)
                }
            }
        }
    };
    let chosen = html! {
        ul.shelf #chosen data-empty="Drag apps here, or tick them." {
            @for agent_app in &agent.apps {
                @if let Some(app) = apps.iter().find(|app| app.name == agent_app.app) {
                    (tile(context, app, Some(agent_app)).await?)
                }
            }
        }
    };
    Ok(html! {
        div.split {
            (card("Published apps", palette))
            (card("In this agent", chosen))
        }
    })
}

/// `agent_app` is how the agent uses the app, if it does.
async fn tile(
    context: &RequestContext,
    app: &AppRecord,
    agent_app: Option<&AgentApp>,
) -> Result<Markup, Failure> {
    let served = context.console.registry.app(&app.name).await?;
    let live = served.and_then(|served| served.live());
    let summary = app.live_summary().unwrap_or(&app.draft);
    let status = if live.is_some() {
        let credentials = context.services.credentials();
        standing_badge(
            credentials
                .standing(&context.actor()?, app, summary)
                .await?,
        )
    } else {
        badge("bad", "Not published")
    };
    let label = html! {
        strong { (summary.title) }
        " "
        code { (app.name) }
    };
    let policy = agent_app.map_or(Policy::OPEN, |agent_app| agent_app.policy);
    let chosen = agent_app.and_then(|agent_app| agent_app.actions.as_deref());
    Ok(html! {
        li.tile draggable="true" {
            div.row.spread {
                (check(label, "app", &app.name, agent_app.is_some()))
                (status)
            }
            details.options {
                summary { "Actions and policy" }
                (tile_selects(&app.name, policy, chosen.is_some()))
                @if let Some(live) = &live {
                    (action_ticks(&app.name, &live.release, chosen.unwrap_or_default()))
                }
            }
        }
    })
}

fn tile_selects(app: &str, policy: Policy, has_chosen_actions: bool) -> Markup {
    let select = |label: &str, name: &str, value: &str| field(label, tile_field(app, name), value);
    let which = if has_chosen_actions { "ticked" } else { "all" };
    html! {
        div.columns {
            (select("Ordinary changes", "write", &word(policy.write)).choices(WRITE_CHOICES))
            (select("Ask first", "confirm", &word(policy.confirm)).choices(GUARDED_CHOICES))
            (select("Deletions", "delete", &word(policy.delete)).choices(GUARDED_CHOICES))
            (select("Actions", "which", which).choices(ACTION_CHOICES))
        }
    }
}

fn action_ticks(app: &str, release: &Release, chosen: &[ActionRef]) -> Markup {
    let name = tile_field(app, "action");
    let ticked: Vec<_> = chosen
        .iter()
        .filter_map(|action| release.app().referred_to(action))
        .collect();
    html! {
        div.ticks {
            @for (position, action) in release.callable() {
                @let settings = &action.settings;
                @let label = html! { (settings.name) " " (level(settings.level)) };
                (check(label, &name, &settings.name, ticked.contains(&position)))
            }
        }
    }
}
