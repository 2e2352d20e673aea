//! What a caller has reached at an address: one app, or an agent's apps.

use std::sync::Arc;

use footbridge_actions::{AgentApp, AgentCatalog, Release, Tool};
use footbridge_store::AgentRecord;
use tokio::sync::watch;

use crate::{Access, Caller, LiveApp};

#[derive(Clone)]
pub enum Admitted {
    App(Access),
    Agent(Arc<ServedAgent>),
}

/// An agent for one caller, through all changes to it and its apps.
pub struct ServedAgent {
    id: String,
    pub(crate) caller: Arc<Caller>,
    toolset: watch::Sender<Arc<Toolset>>,
}

/// One of an agent's apps, at the release that its tools were named from.
pub(crate) struct Part {
    pub access: Access,
    pub live: Arc<LiveApp>,
}

impl AsRef<Release> for Part {
    fn as_ref(&self) -> &Release {
        &self.live.release
    }
}

pub(crate) struct Toolset {
    instructions: String,
    /// Without the apps that the caller may not use.
    pub actions: AgentCatalog<Part>,
}

impl ServedAgent {
    pub(crate) fn new(id: &str, caller: Arc<Caller>) -> Arc<Self> {
        let empty = Toolset {
            instructions: String::new(),
            actions: AgentCatalog::new(Vec::new()),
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

    pub(crate) fn is_watched(&self) -> bool {
        self.toolset.receiver_count() > 0
    }

    /// `record` is `None` for an agent that is gone. Clients hear of it only if something has changed.
    pub(crate) fn update(&self, record: Option<&AgentRecord>, apps: Vec<(AgentApp, Part)>) {
        let (old, instructions) = (
            self.toolset(),
            record
                .map(|record| record.agent.instructions.clone())
                .unwrap_or_default(),
        );
        let is_same = |(old, new): (&(AgentApp, Part), &(AgentApp, Part))| {
            old.0 == new.0 && Arc::ptr_eq(&old.1.live, &new.1.live)
        };
        if old.instructions != instructions
            || old.actions.apps().len() != apps.len()
            || !old.actions.apps().iter().zip(&apps).all(is_same)
        {
            self.toolset.send_replace(Arc::new(Toolset {
                instructions,
                actions: AgentCatalog::new(apps),
            }));
        }
    }
}

impl Admitted {
    pub fn caller(&self) -> &Caller {
        match self {
            Self::App(access) => &access.caller,
            Self::Agent(agent) => &agent.caller,
        }
    }

    /// The ids of the caller and of what they reached.
    pub fn key(&self) -> (String, String) {
        match self {
            Self::App(access) => (access.caller.id.clone(), access.app.id.clone()),
            Self::Agent(agent) => (agent.caller.id.clone(), agent.id.clone()),
        }
    }

    pub fn tools<T>(&self, convert: impl Fn(&Tool) -> T) -> Vec<T> {
        match self {
            Self::App(access) => access
                .app
                .live()
                .map(|live| live.release.tools().iter().map(convert).collect())
                .unwrap_or_default(),
            Self::Agent(agent) => agent
                .toolset()
                .actions
                .tools()
                .iter()
                .map(convert)
                .collect(),
        }
    }

    pub fn instructions(&self) -> String {
        match self {
            Self::App(access) => access
                .app
                .live()
                .map(|live| live.release.instructions())
                .unwrap_or_default(),
            Self::Agent(agent) => {
                let toolset = agent.toolset();
                format!(
                    "{}\n\n{}",
                    toolset.instructions,
                    toolset.actions.instructions()
                )
                .trim()
                .to_owned()
            }
        }
    }

    /// Sees each change of the tools from now on.
    pub fn watch(&self) -> Changes {
        match self {
            Self::App(access) => Changes(Watched::App(access.app.watch())),
            Self::Agent(agent) => Changes(Watched::Agent(agent.toolset.subscribe())),
        }
    }
}

pub struct Changes(Watched);

enum Watched {
    App(watch::Receiver<Option<Arc<LiveApp>>>),
    Agent(watch::Receiver<Arc<Toolset>>),
}

impl Changes {
    pub async fn changed(&mut self) -> Result<(), watch::error::RecvError> {
        match &mut self.0 {
            Watched::App(app) => app.changed().await,
            Watched::Agent(agent) => agent.changed().await,
        }
    }
}
