//! An agent as one caller is served it: the tools of those of its apps that they may use.

use std::sync::Arc;

use footbridge_engine::{AgentApp, AgentCatalog, Release};
use tokio::sync::watch;

use super::caller::Caller;
use super::served::Access;
use crate::live::LiveApp;

/// It lasts through all changes to the agent and its apps.
pub struct ServedAgent {
    pub(crate) id: String,
    pub(crate) caller: Arc<Caller>,
    toolset: watch::Sender<Arc<Toolset>>,
}

/// One of an agent's apps, at the release that its tools were named from.
pub(crate) struct AgentPart {
    pub access: Access,
    pub live: Arc<LiveApp>,
}

impl AsRef<Release> for AgentPart {
    fn as_ref(&self) -> &Release {
        &self.live.release
    }
}

pub(crate) struct Toolset {
    pub instructions: String,
    pub catalog: AgentCatalog<AgentPart>,
}

impl Toolset {
    fn is_same(&self, instructions: &str, apps: &[(AgentApp, AgentPart)]) -> bool {
        let own = self.catalog.apps();
        let mut pairs = own.iter().zip(apps);
        self.instructions == instructions
            && own.len() == apps.len()
            && pairs.all(|((old_app, old), (new_app, new))| {
                old_app == new_app && Arc::ptr_eq(&old.live, &new.live)
            })
    }
}

impl ServedAgent {
    pub(crate) fn new(id: &str, caller: Arc<Caller>) -> Arc<Self> {
        let empty = Toolset {
            instructions: String::new(),
            catalog: AgentCatalog::new(Vec::new()),
        };
        Arc::new(Self {
            id: id.to_owned(),
            caller,
            toolset: watch::Sender::new(Arc::new(empty)),
        })
    }

    pub(crate) fn toolset(&self) -> Arc<Toolset> {
        self.toolset.borrow().clone()
    }

    pub(super) fn watch(&self) -> watch::Receiver<Arc<Toolset>> {
        self.toolset.subscribe()
    }

    pub(crate) fn is_watched(&self) -> bool {
        self.toolset.receiver_count() > 0
    }

    /// Clients hear of the update only if something has changed.
    pub(crate) fn update(&self, instructions: &str, apps: Vec<(AgentApp, AgentPart)>) {
        if self.toolset().is_same(instructions, &apps) {
            return;
        }
        let toolset = Toolset {
            instructions: instructions.to_owned(),
            catalog: AgentCatalog::new(apps),
        };
        self.toolset.send_replace(Arc::new(toolset));
    }
}
