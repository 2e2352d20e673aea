//! Decides from a token who may use what is at an address.

use footbridge_domain::hash_token;
use footbridge_error::{Cause, ErrorKind};
use subtle::ConstantTimeEq;

use super::admitted::Admitted;
use super::served::Access;

/// Each message goes to an MCP client as it is.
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
        "This agent has no published app that you may use. A service agent may use only apps \
         with a shared credential or no sign-in."
    )]
    NoUsableApp,
    #[error("There is no published app or agent at this address.")]
    NoSuchApp,
    #[error("The server cannot reach its database. Try again in a moment.")]
    Unavailable,
}

impl Cause for Denied {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::NoUsableApp => ErrorKind::Invalid,
            Self::NoSuchApp => ErrorKind::NotFound,
            Self::Unavailable => ErrorKind::Unavailable,
            Self::NoToken | Self::BadToken | Self::OtherApp | Self::NotAMember => {
                ErrorKind::Forbidden
            }
        }
    }
}

pub trait Admission: Send + Sync + 'static {
    /// Whether clients can get a token by OAuth.
    const HAS_OAUTH: bool = false;

    /// `path` is what follows `/mcp/` in the address.
    fn admit(
        &self,
        path: &str,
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
    async fn admit(&self, path: &str, token: Option<&str>) -> Result<Admitted, Denied> {
        if let Some(expected) = &self.token_hash {
            let given = hash_token(token.ok_or(Denied::NoToken)?);
            if !bool::from(given.ct_eq(expected)) {
                return Err(Denied::BadToken);
            }
        }
        if !path.is_empty() {
            return Err(Denied::NoSuchApp);
        }
        Ok(Admitted::App(self.access.clone()))
    }
}
