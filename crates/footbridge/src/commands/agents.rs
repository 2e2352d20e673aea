//! The commands for agents.

use anyhow::ensure;
use footbridge_manage::Workspace;
use footbridge_manage::actions::{AgentApp, Level, Policy};
use footbridge_manage::store::AgentRecord;
use footbridge_manage::workspace::{AgentPlan, AppChoice};
use serde_json::{Value, json};

use crate::cli::{AgentCommand, NewAgent};
use crate::print::{self, Out};

fn action_names(share: &AgentApp) -> Option<Vec<&str>> {
    Some(
        share
            .actions
            .as_ref()?
            .iter()
            .map(|action| action.name.as_str())
            .collect(),
    )
}

fn tightened(share: &AgentApp) -> String {
    let levels = Level::ALL
        .into_iter()
        .filter(|level| share.policy.decide(*level) != Policy::OPEN.decide(*level));
    levels
        .map(|level| format!(" ({level}: {})", share.policy.decide(level)))
        .collect()
}

fn as_json(record: &AgentRecord, url: &str) -> Value {
    let app = |share: &AgentApp| json!({"app": share.app, "prefix": share.prefix, "actions": action_names(share), "policy": share.policy});
    let agent = &record.agent;
    json!({"name": record.name, "url": format!("{url}/mcp/{}", record.path()), "service": agent.is_service, "model": agent.model,
        "instructions": agent.instructions, "apps": agent.apps.iter().map(app).collect::<Value>()})
}

pub async fn run(workspace: &Workspace, command: AgentCommand, out: Out) -> anyhow::Result<()> {
    let url = super::server_url(workspace).await?;
    match command {
        AgentCommand::Add(new) => {
            let record = add(workspace, new).await?;
            let tokens = if record.agent.is_service {
                format!(
                    "\nMake its token with: footbridge token create {}",
                    record.name
                )
            } else {
                String::new()
            };
            out.show(&as_json(&record, &url), || {
                format!(
                    "The agent {} is at {url}/mcp/{}{tokens}",
                    record.name,
                    record.path()
                )
            })
        }
        AgentCommand::List => {
            let agents = workspace.store.agents().await?;
            let app = |share: &AgentApp| {
                share.app.clone()
                    + &action_names(share)
                        .map(|names| format!(":{}", names.join(",")))
                        .unwrap_or_default()
                    + &tightened(share)
            };
            let row = |AgentRecord { name, agent, .. }: &AgentRecord| {
                [
                    name.clone(),
                    if agent.is_service {
                        "no person"
                    } else {
                        "each user"
                    }
                    .into(),
                    agent.apps.iter().map(app).collect::<Vec<_>>().join(" "),
                ]
            };
            out.show(
                &json!({"agents": agents.iter().map(|record| as_json(record, &url)).collect::<Value>()}),
                || {
                    print::table(
                        ["Agent", "Acts for", "Apps"],
                        agents.iter().map(row),
                        "There are no agents.",
                    )
                },
            )
        }
        AgentCommand::Remove { name } => {
            workspace.remove_agent(&name).await?;
            out.show(&json!({"removed": name}), || {
                format!("Removed the agent {name}.")
            })
        }
    }
}

async fn add(workspace: &Workspace, new: NewAgent) -> anyhow::Result<AgentRecord> {
    let (name, old) = (&new.name, workspace.store.agent(&new.name).await?);
    if let Some(old) = &old {
        ensure!(
            new.replace,
            "the agent {name} exists already. Replace it with --replace"
        );
        ensure!(
            old.agent.is_service == new.service,
            "an agent cannot become a service agent, or stop being one. Remove {name} first"
        );
    }
    // What was tightened stays so, until a flag says otherwise.
    let policy = |app: &str| {
        let before = old
            .iter()
            .flat_map(|old| &old.agent.apps)
            .find(|share| share.app == app)
            .map_or(Policy::OPEN, |share| share.policy);
        Policy {
            write: new.write.unwrap_or(before.write),
            confirm: new.confirm.unwrap_or(before.confirm),
            delete: new.delete.unwrap_or(before.delete),
        }
    };
    let choice = |text: &String| {
        let (app, actions) = text
            .split_once(':')
            .map_or((text.as_str(), None), |(app, actions)| (app, Some(actions)));
        let actions = actions.map(|names| {
            names
                .split(',')
                .map(|name| name.trim().to_owned())
                .filter(|name| !name.is_empty())
                .collect()
        });
        AppChoice {
            app: app.to_owned(),
            actions,
            policy: policy(app),
        }
    };
    let plan = AgentPlan {
        apps: new.app.iter().map(choice).collect(),
        instructions: new.instructions,
        model: new.model,
        is_service: new.service,
    };
    Ok(workspace.save_agent(name, plan, old.as_ref()).await?)
}
