//! Agents as a running server sees them: for each user, the apps that this user may use.

use std::collections::HashMap;
use std::sync::Arc;

use footbridge_store::{AgentRecord, Role, User};

use super::{Cache, Registry};
use crate::admitted::Part;
use crate::{Access, Caller, Denied, Error, ServedAgent};

/// By the ids of the agent and the user, with the agent's name. Locked while one is brought up to date.
pub(super) type Agents = tokio::sync::Mutex<HashMap<(String, String), (String, Arc<ServedAgent>)>>;

impl Registry {
    /// A service agent is for its own account alone.
    pub(crate) async fn agent(
        &self,
        name: &str,
        user: &User,
    ) -> Result<Result<Arc<ServedAgent>, Denied>, Error> {
        let (cache, key) = (self.cache(), (name.to_owned(), user.id.clone()));
        if let Some(served) = cache.agents.get(&key) {
            return Ok(served);
        }
        let loading = async {
            let turn = self.lookup_permits.acquire().await;
            let exists = self.workspace.store.agent(name).await?.is_some();
            drop(turn);
            if exists {
                self.load_agent(name, user, &cache).await
            } else {
                Ok(Err(Denied::NoSuchApp))
            }
        };
        self.asking(loading).await
    }

    pub(super) async fn load_agent(
        &self,
        name: &str,
        user: &User,
        cache: &Cache,
    ) -> Result<Result<Arc<ServedAgent>, Denied>, Error> {
        let (mut all, key) = (self.agents.lock().await, (name.to_owned(), user.id.clone()));
        let Some(record) = self.workspace.store.agent(name).await? else {
            return Ok(Err(Denied::NoSuchApp));
        };
        if (record.agent.is_service || user.role == Role::Service) && record.id != user.id {
            return Ok(Err(Denied::OtherApp));
        }
        let (_, served) = all
            .entry((record.id.clone(), user.id.clone()))
            .or_insert_with(|| {
                (
                    name.to_owned(),
                    ServedAgent::new(&record.id, Caller::of(user)),
                )
            });
        // A token's memory of its user may be older than this look-up.
        let user = self.workspace.store.user_by_id(&user.id).await?;
        self.update_agent(served, Some(&record), user.as_ref())
            .await?;
        let has_apps = !served.toolset().actions.apps().is_empty();
        Ok(cache.agents.keep(
            key,
            if has_apps {
                Ok(served.clone())
            } else {
                Err(Denied::NoUsableApp)
            },
        ))
    }

    async fn update_agent(
        &self,
        served: &ServedAgent,
        record: Option<&AgentRecord>,
        user: Option<&User>,
    ) -> Result<(), Error> {
        let mut apps = Vec::new();
        for share in record.iter().flat_map(|record| &record.agent.apps) {
            if let Some((app, _)) = self
                .look_up(&share.app)
                .await?
                .filter(|(_, app)| user.is_some_and(|user| app.is_open_to(user)))
                && let Some(live) = app.live()
            {
                apps.push((
                    share.clone(),
                    Part {
                        access: Access {
                            caller: served.caller.clone(),
                            app,
                            policy: share.policy,
                        },
                        live,
                    },
                ));
            }
        }
        served.update(record, apps);
        Ok(())
    }

    /// Those that no client listens to are brought up to date when they are next asked for.
    pub(super) async fn refresh_agents(&self) -> Result<(), Error> {
        let store = &self.workspace.store;
        let mut watched = self.agents.lock().await.clone();
        watched.retain(|_, (_, served)| served.is_watched());
        for ((id, user_id), (name, served)) in &watched {
            let updating = async {
                let _alone = self.agents.lock().await;
                let record = store.agent(name).await?.filter(|record| record.id == *id);
                self.update_agent(
                    served,
                    record.as_ref(),
                    store.user_by_id(user_id).await?.as_ref(),
                )
                .await
            };
            self.asking(updating).await?;
        }
        Ok(())
    }
}
