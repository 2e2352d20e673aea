//! Agents as a running server sees them: for each user, the apps that this user may use.

use std::collections::HashMap;
use std::sync::Arc;

use footbridge_domain::{AgentRecord, Role, User};
use footbridge_error::Result;
use tokio::sync::Mutex;

use super::apps::ServedApps;
use super::cache::{AgentKey, Cache, CachedApp};
use super::follower::Follower;
use crate::access::{Access, AgentPart, Caller, Denied, ServedAgent};

/// An agent that was removed and made again under its name has another id.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Identity {
    agent_id: String,
    key: AgentKey,
}

/// They outlast the cache, since clients listen to them for changes to their tools.
#[derive(Default)]
pub(super) struct ServedAgents {
    /// Locked while an agent is brought up to date.
    all: Mutex<HashMap<Identity, Arc<ServedAgent>>>,
}

/// Where an agent's apps come from.
#[derive(Clone, Copy)]
pub(super) struct Sources<'s> {
    pub follower: &'s Follower,
    pub apps: &'s ServedApps,
}

/// The agent, or why this user may not have it.
pub(super) type Verdict = Result<Arc<ServedAgent>, Denied>;

impl ServedAgents {
    pub async fn look_up(&self, sources: Sources<'_>, name: &str, user: &User) -> Result<Verdict> {
        let follower = sources.follower;
        let cache = follower.cache();
        let key = AgentKey {
            name: name.to_owned(),
            user_id: user.id.clone(),
        };
        if let Some(verdict) = cache.agents.get(&key) {
            return Ok(verdict);
        }
        let loading = async {
            let permit = follower.lookup_permit().await;
            let exists = follower.store.agent(name).await?.is_some();
            drop(permit);
            if !exists {
                return Ok(Err(Denied::NoSuchApp));
            }
            self.load(sources, key, &cache).await
        };
        follower.ask(loading).await
    }

    pub async fn load(
        &self,
        sources: Sources<'_>,
        key: AgentKey,
        cache: &Cache,
    ) -> Result<Verdict> {
        let store = &sources.follower.store;
        let mut all = self.all.lock().await;
        let Some(record) = store.agent(&key.name).await? else {
            return Ok(Err(Denied::NoSuchApp));
        };
        // What a token's entry in the cache says of its user may be older than this look-up.
        let Some(user) = store.user_by_id(&key.user_id).await? else {
            return Ok(Err(Denied::NoUsableApp));
        };
        // A service agent is for its own account alone, and that account for no other agent.
        if (record.agent.is_service || user.role == Role::Service) && record.id != user.id {
            return Ok(Err(Denied::OtherApp));
        }

        let identity = Identity {
            agent_id: record.id.clone(),
            key: key.clone(),
        };
        let served = all
            .entry(identity)
            .or_insert_with(|| ServedAgent::new(&record.id, Caller::of(&user)));
        update(sources, served, &record, &user).await?;
        let has_apps = !served.toolset().catalog.apps().is_empty();
        let verdict = if has_apps {
            Ok(served.clone())
        } else {
            Err(Denied::NoUsableApp)
        };
        Ok(cache.agents.keep(key, verdict))
    }

    /// The agents that no client listens to are brought up to date when they are next asked for.
    pub async fn update_watched(&self, sources: Sources<'_>) -> Result<()> {
        let mut watched = self.all.lock().await.clone();
        watched.retain(|_, served| served.is_watched());
        for (identity, served) in &watched {
            sources
                .follower
                .ask(self.update_one(sources, identity, served))
                .await?;
        }
        Ok(())
    }

    async fn update_one(
        &self,
        sources: Sources<'_>,
        identity: &Identity,
        served: &ServedAgent,
    ) -> Result<()> {
        let store = &sources.follower.store;
        let _alone = self.all.lock().await;
        let record = store.agent(&identity.key.name).await?;
        let record = record.filter(|record| record.id == identity.agent_id);
        let user = store.user_by_id(&identity.key.user_id).await?;
        match record.zip(user) {
            Some((record, user)) => update(sources, served, &record, &user).await?,
            None => served.update("", Vec::new()),
        }
        Ok(())
    }
}

async fn update(
    sources: Sources<'_>,
    served: &ServedAgent,
    record: &AgentRecord,
    user: &User,
) -> Result<()> {
    let mut apps = Vec::new();
    for agent_app in &record.agent.apps {
        let found = sources
            .apps
            .look_up(sources.follower, &agent_app.app)
            .await?;
        let Some(CachedApp { served: app, .. }) = found.filter(|app| app.record.is_open_to(user))
        else {
            continue;
        };
        let Some(live) = app.live() else { continue };
        let access = Access {
            caller: served.caller.clone(),
            app,
            policy: agent_app.policy,
            chosen: agent_app.actions.as_deref().map(Arc::from),
        };
        apps.push((agent_app.clone(), AgentPart { access, live }));
    }
    served.update(&record.agent.instructions, apps);
    Ok(())
}
