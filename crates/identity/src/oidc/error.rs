//! Why a provider could not be set up, or a person not signed in through it.

use footbridge_egress::Refused;
use footbridge_egress::oauth::{FetchError, NotAWebAddress};
use footbridge_error::{Cause, ErrorKind, Remedy};

#[derive(Debug, thiserror::Error)]
pub enum OidcError {
    #[error("no sign-in provider is set up")]
    NoProvider,
    #[error("the issuer {0}")]
    IssuerMalformed(NotAWebAddress),
    #[error("the issuer {0}")]
    IssuerRefused(Refused),
    #[error("cannot read {url:.200}: {cause}")]
    Unreadable { url: String, cause: FetchError },
    #[error("the provider calls itself {found:.200}, not {expected}")]
    OtherIssuer { found: String, expected: String },
    #[error("this sign-in was not started in this browser, or took too long. Start again")]
    NotStarted,
    #[error("the provider's ID token is not valid for this sign-in")]
    InvalidIdToken,
    #[error("you have no account here. Ask an admin to add you under your verified email address")]
    NoAccount,
    #[error("another account at the provider is linked to this user")]
    LinkedToAnother,
}

impl Cause for OidcError {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::NoProvider => ErrorKind::NotFound,
            _ => ErrorKind::Invalid,
        }
    }

    fn remedy(&self) -> Option<Remedy> {
        match self {
            Self::IssuerRefused(refused) => refused.remedy(),
            Self::Unreadable { cause, .. } => cause.remedy(),
            _ => None,
        }
    }
}
