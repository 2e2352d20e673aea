//! Who is calling, and which app they have reached.

use std::sync::Arc;

use footbridge_actions::Policy;
pub(crate) use footbridge_domain::{hash_token, hashed};
use footbridge_store::{Role, User};
use subtle::ConstantTimeEq;
use tokio::sync::watch;

use crate::permits::Permits;
use crate::{Admitted, LiveApp};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Caller {
    /// What approvals, page tokens and the rate limit are bound to.
    pub id: String,
    /// For the log.
    pub name: String,
    /// It acts for no person, so its calls that ask wait for an admin.
    pub is_service: bool,
}

impl Caller {
    /// Whoever started the process, or was given its token.
    pub fn operator() -> Arc<Self> {
        Arc::new(Self {
            id: "operator".into(),
            name: "operator".into(),
            is_service: false,
        })
    }

    pub fn of(user: &User) -> Arc<Self> {
        Arc::new(Self {
            id: user.id.clone(),
            name: user.name.clone(),
            is_service: user.role == Role::Service,
        })
    }
}

/// An app through all of its releases.
pub struct Served {
    /// An app that is removed and imported again is another one.
    pub id: String,
    pub name: String,
    pub(crate) live: watch::Sender<Option<Arc<LiveApp>>>,
    pub(crate) permits: Permits,
}

impl Served {
    pub(crate) fn new(id: &str, name: &str, live: Option<LiveApp>) -> Arc<Self> {
        let live = watch::Sender::new(live.map(Arc::new));
        Arc::new(Self {
            id: id.to_owned(),
            name: name.to_owned(),
            live,
            permits: Permits::default(),
        })
    }

    /// For an app that is in no store.
    pub fn unstored(live: LiveApp) -> Arc<Self> {
        Self::new("", "", Some(live))
    }

    pub fn live(&self) -> Option<Arc<LiveApp>> {
        self.live.borrow().clone()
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
    /// An agent's own, which holds where it is stricter than the app's.
    pub(crate) policy: Policy,
}

impl Access {
    pub fn new(caller: Arc<Caller>, app: Arc<Served>) -> Self {
        Self {
            caller,
            app,
            policy: Policy::OPEN,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Denied {
    #[error("This server needs a token, sent in the header Authorization: Bearer TOKEN.")]
    NoToken,
    #[error("The token is not valid. It may have expired or been revoked.")]
    BadToken,
    #[error("The token is for another app or agent.")]
    OtherApp,
    #[error("You may not use this app. An admin can give you access.")]
    NotAMember,
    #[error(
        "This agent has no published app that you may use. A service agent may use only apps with a shared credential or no sign-in."
    )]
    NoUsableApp,
    #[error("There is no published app or agent at this address.")]
    NoSuchApp,
    #[error("The server cannot reach its database. Try again in a moment.")]
    Unavailable,
}

/// Decides who may use which app.
pub trait Admission: Send + Sync + 'static {
    /// Whether clients can get a token by OAuth.
    const HAS_OAUTH: bool = false;

    /// `app` is what follows `/mcp/` in the address.
    fn admit(
        &self,
        app: &str,
        token: Option<&str>,
    ) -> impl Future<Output = Result<Admitted, Denied>> + Send;
}

/// One app behind one token, or behind none.
pub struct OneApp {
    access: Access,
    token_hash: Option<[u8; 32]>,
}

impl OneApp {
    pub fn new(access: Access, token: Option<&str>) -> Self {
        Self {
            access,
            token_hash: token.map(hash_token),
        }
    }
}

impl Admission for OneApp {
    async fn admit(&self, app: &str, token: Option<&str>) -> Result<Admitted, Denied> {
        if let Some(expected) = &self.token_hash
            && !bool::from(hash_token(token.ok_or(Denied::NoToken)?).ct_eq(expected))
        {
            return Err(Denied::BadToken);
        }
        if app.is_empty() {
            Ok(Admitted::App(self.access.clone()))
        } else {
            Err(Denied::NoSuchApp)
        }
    }
}
