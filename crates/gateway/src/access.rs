//! Who is calling, and which app they have reached.

use std::sync::Arc;

use base64::Engine;
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;
use tokio::sync::{Semaphore, watch};

use crate::{Error, LiveApp};

pub(crate) const MAX_CALLS_AT_ONCE: usize = 256;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Caller {
    /// What approvals, page tokens and the rate limit are bound to.
    pub id: String,
}

impl Caller {
    /// Whoever started the process, or was given its token.
    pub fn operator() -> Self {
        Self { id: "operator".into() }
    }
}

/// An app under its name, through all of its releases.
pub struct Served {
    pub name: String,
    live: watch::Sender<Option<Arc<LiveApp>>>,
    pub(crate) permits: Semaphore,
}

impl Served {
    pub fn new(name: &str, live: LiveApp) -> Arc<Self> {
        Arc::new(Self {
            name: name.to_owned(),
            live: watch::Sender::new(Some(Arc::new(live))),
            permits: Semaphore::new(MAX_CALLS_AT_ONCE),
        })
    }

    pub fn live(&self) -> Option<Arc<LiveApp>> {
        self.live.borrow().clone()
    }
}

/// Proof that a caller may use an app.
#[derive(Clone)]
pub struct Access {
    pub caller: Arc<Caller>,
    pub app: Arc<Served>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Denied {
    #[error("This server needs a token, sent in the header Authorization: Bearer TOKEN.")]
    NoToken,
    #[error("The token is not valid.")]
    BadToken,
    #[error("There is no app at this address.")]
    NoSuchApp,
}

/// Decides who may use which app.
pub trait Admission: Send + Sync + 'static {
    /// `app` is what follows `/mcp/` in the address.
    fn admit(&self, app: &str, token: Option<&str>) -> impl Future<Output = Result<Access, Denied>> + Send;
}

/// One app behind one token, or behind none.
pub struct OneApp {
    access: Access,
    token_hash: Option<[u8; 32]>,
}

impl OneApp {
    pub fn new(access: Access, token: Option<&str>) -> Self {
        Self { access, token_hash: token.map(hash_token) }
    }
}

impl Admission for OneApp {
    async fn admit(&self, app: &str, token: Option<&str>) -> Result<Access, Denied> {
        if let Some(expected) = &self.token_hash
            && !bool::from(hash_token(token.ok_or(Denied::NoToken)?).ct_eq(expected))
        {
            return Err(Denied::BadToken);
        }
        if app.is_empty() { Ok(self.access.clone()) } else { Err(Denied::NoSuchApp) }
    }
}

fn hash_token(token: &str) -> [u8; 32] {
    Sha256::digest(token).into()
}

/// The prefix lets secret scanners, and people, tell what it is.
pub fn new_token() -> Result<String, Error> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes)?;
    Ok(format!("fb_{}", base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(bytes)))
}
