//! Making agents, and who may use them.

use footbridge_actions::{ActionRef, AgentApp, Policy, Release, free_prefix};
use footbridge_store::{Agent, AgentRecord, AppRecord, Role, Summary, User};

use super::{Workspace, check_app_name};
use crate::Error;

const MAX_APPS: usize = 50;
const MAX_INSTRUCTIONS: usize = 20_000;

pub struct AgentPlan {
    pub instructions: String,
    pub model: Option<String>,
    /// It counts only for a new agent.
    pub is_service: bool,
    pub apps: Vec<AppChoice>,
}

pub struct AppChoice {
    pub app: String,
    /// By their names in the live release. `None` for all.
    pub actions: Option<Vec<String>>,
    pub policy: Policy,
}

/// An earlier choice that cannot be called just now stays, since a rollback may bring it back.
fn chosen(
    name: &str,
    release: &Release,
    actions: &[String],
    before: Option<&AgentApp>,
) -> Result<Vec<ActionRef>, Error> {
    let reference = |action: &String| {
        let why_not = || {
            release
                .why_not_callable(action)
                .or_else(|| release.app().position(action).err())
                .unwrap_or_default()
        };
        release
            .action(action)
            .map(|found| found.action().reference())
            .ok_or_else(|| Error::Invalid(format!("in the live release of {name}, {}", why_not())))
    };
    let is_resting = |old: &&ActionRef| {
        release
            .app()
            .referred_to(old)
            .is_none_or(|at| release.callable().all(|(own, _)| own != at))
    };
    let resting = before
        .iter()
        .flat_map(|share| &share.actions)
        .flatten()
        .filter(is_resting)
        .cloned()
        .map(Ok);
    let all: Vec<_> = actions
        .iter()
        .map(reference)
        .chain(resting)
        .collect::<Result<_, _>>()?;
    if all.is_empty() {
        Err(Error::Invalid(format!("no action of {name} is chosen")))
    } else {
        Ok(all)
    }
}

impl Workspace {
    pub async fn agent(&self, name: &str) -> Result<AgentRecord, Error> {
        self.store
            .agent(name)
            .await?
            .ok_or_else(|| Error::NotFound(format!("there is no agent {name:.80}")))
    }

    /// A new one, or in place of `old`.
    pub async fn save_agent(
        &self,
        name: &str,
        plan: AgentPlan,
        old: Option<&AgentRecord>,
    ) -> Result<AgentRecord, Error> {
        check_app_name(name)?;
        if !(1..=MAX_APPS).contains(&plan.apps.len()) {
            return Err(Error::Invalid(format!(
                "an agent needs 1 to {MAX_APPS} apps"
            )));
        } else if plan.instructions.chars().count() > MAX_INSTRUCTIONS {
            return Err(Error::Invalid(format!(
                "the instructions may have {MAX_INSTRUCTIONS} characters"
            )));
        } else if let Some(model) = &plan.model {
            self.models().await?.model(Some(model))?;
        }
        let earlier = old.map(|old| old.agent.apps.as_slice()).unwrap_or_default();
        let mut agent = Agent {
            instructions: plan.instructions.trim().to_owned(),
            model: plan.model,
            is_service: old.map_or(plan.is_service, |old| old.agent.is_service),
            apps: Vec::new(),
        };
        for choice in plan.apps {
            let share = self.share(choice, &agent, earlier).await?;
            agent.apps.push(share);
        }
        self.store.save_agent(name, &agent, old).await?;
        let apps: Vec<_> = agent.apps.iter().map(|share| share.app.as_str()).collect();
        self.record(format!("saved the agent {name}, with {}", apps.join(", ")))
            .await;
        self.agent(name).await
    }

    async fn share(
        &self,
        AppChoice {
            app: name,
            actions,
            policy,
        }: AppChoice,
        agent: &Agent,
        earlier: &[AgentApp],
    ) -> Result<AgentApp, Error> {
        let (record, before) = (
            self.app(&name).await?,
            earlier.iter().find(|share| share.app == name),
        );
        if agent.apps.iter().any(|share| share.app == name) {
            return Err(Error::Invalid(format!("the app {name} is given twice")));
        }
        let Some((number, live)) = &record.live else {
            return before
                .map(|before| AgentApp {
                    policy,
                    ..before.clone()
                })
                .ok_or_else(|| Error::Invalid(format!("the app {name} is not published")));
        };
        if agent.is_service && !live.needs_no_person() {
            return Err(Error::Invalid(format!(
                "a service agent cannot use {name}, which has personal credentials. It can use only apps with a shared credential or no sign-in"
            )));
        }
        let release = Release::new(self.store.release(&record.id, *number).await?);
        let actions = actions
            .map(|actions| chosen(&name, &release, &actions, before))
            .transpose()?;
        let taken: Vec<_> = earlier
            .iter()
            .chain(&agent.apps)
            .map(|share| share.prefix.as_str())
            .collect();
        let prefix = before.map_or_else(
            || free_prefix(&name, &taken),
            |before| before.prefix.clone(),
        );
        Ok(AgentApp {
            app: name,
            prefix,
            actions,
            policy,
        })
    }

    /// Conversations with it stay.
    pub async fn remove_agent(&self, name: &str) -> Result<(), Error> {
        self.store.remove_agent(&self.agent(name).await?.id).await?;
        self.record(format!("removed the agent {name}")).await;
        Ok(())
    }

    /// Each with those of its apps that the user, or a service agent's account, may use. Admins see every agent.
    pub async fn usable_agents(
        &self,
        user: &User,
    ) -> Result<Vec<(AgentRecord, Vec<(AppRecord, Summary)>)>, Error> {
        let (usable, is_admin) = (self.usable_apps(user).await?, user.role == Role::Admin);
        let with_apps = |record: AgentRecord| {
            let account = record.account();
            let find = |share: &AgentApp| {
                usable
                    .iter()
                    .find(|(app, _)| {
                        app.name == share.app && app.is_open_to(account.as_ref().unwrap_or(user))
                    })
                    .cloned()
            };
            let apps: Vec<_> = record.agent.apps.iter().filter_map(find).collect();
            (is_admin || (account.is_none() && !apps.is_empty())).then_some((record, apps))
        };
        Ok(self
            .store
            .agents()
            .await?
            .into_iter()
            .filter_map(with_apps)
            .collect())
    }

    pub async fn usable_agent(
        &self,
        name: &str,
        user: &User,
    ) -> Result<(AgentRecord, Vec<(AppRecord, Summary)>), Error> {
        let found = self
            .usable_agents(user)
            .await?
            .into_iter()
            .find(|(record, _)| record.name == name);
        found.ok_or_else(|| Error::NotFound("there is no such agent, or you may not use it".into()))
    }

    /// The apps that a client would use as `user`, at the address with `path` after `/mcp/`.
    pub async fn reached(
        &self,
        path: &str,
        user: &User,
    ) -> Result<Vec<(AppRecord, Summary)>, Error> {
        let Some(name) = path.strip_prefix("agents/") else {
            return Ok(vec![self.usable_app(path, user).await?]);
        };
        match self.usable_agent(name, user).await? {
            (record, _) if record.agent.is_service => Err(Error::Invalid(
                "a service agent has its own tokens, and acts for no person".into(),
            )),
            (_, apps) => Ok(apps),
        }
    }
}
