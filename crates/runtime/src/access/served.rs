//! An app as it is served, and a caller's right to use it.

use std::sync::Arc;

use footbridge_app::{ActionRef, Policy};
use footbridge_error::{Cause, Result};
use tokio::sync::watch;

use super::caller::Caller;
use super::permits::Permits;
use crate::live::LiveApp;

/// An app through all of its releases.
pub struct Served {
    /// An app that is removed and imported again has another id.
    pub id: String,
    pub name: String,
    live: watch::Sender<Option<Arc<LiveApp>>>,
    pub(crate) permits: Permits,
}

impl Served {
    pub(crate) fn new(id: &str, name: &str, live: Option<LiveApp>) -> Arc<Self> {
        Arc::new(Self {
            id: id.to_owned(),
            name: name.to_owned(),
            live: watch::Sender::new(live.map(Arc::new)),
            permits: Permits::default(),
        })
    }

    /// For an app that is in no store.
    pub fn unstored(live: LiveApp) -> Arc<Self> {
        Self::new("", "", Some(live))
    }

    /// Gives `None` while the app is not published.
    pub fn live(&self) -> Option<Arc<LiveApp>> {
        self.live.borrow().clone()
    }

    /// Calls on their way keep the release that they began with.
    pub(crate) fn set_live(&self, live: Option<LiveApp>) {
        self.live.send_replace(live.map(Arc::new));
    }

    /// Sees each change of the live release from now on.
    pub fn watch(&self) -> watch::Receiver<Option<Arc<LiveApp>>> {
        self.live.subscribe()
    }
}

/// Proof that a caller may use an app.
#[derive(Clone)]
pub struct Access {
    pub caller: Arc<Caller>,
    pub app: Arc<Served>,
    /// An agent's own policy, which holds where it is stricter than the app's.
    pub(crate) policy: Policy,
    /// The actions that an agent was given, where it does not have them all.
    pub(crate) chosen: Option<Arc<[ActionRef]>>,
}

impl Access {
    pub fn new(caller: Arc<Caller>, app: Arc<Served>) -> Self {
        Self {
            caller,
            app,
            policy: Policy::OPEN,
            chosen: None,
        }
    }

    /// For an owner who tries an action, and may be told more than an agent of why it cannot run.
    pub fn check_callable(&self, tool: &str) -> Result<()> {
        match self
            .app
            .live()
            .and_then(|live| live.release.why_not_callable(tool))
        {
            Some(why) => Err(NotCallable(why).into()),
            None => Ok(()),
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct NotCallable(String);

impl Cause for NotCallable {}
