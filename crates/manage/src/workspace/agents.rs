//! Who may use an agent.

use footbridge_actions::AgentApp;
use footbridge_domain::Actor;
use footbridge_store::{AgentRecord, AppRecord, Role, Summary, User};

use super::Workspace;
use crate::Error;

impl Workspace {
    pub async fn agent(&self, name: &str) -> Result<AgentRecord, Error> {
        Ok(self.agents().get(&Actor::Operator, name).await?)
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
