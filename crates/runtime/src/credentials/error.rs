//! Why a credential could not be read, stored or renewed.

use footbridge_egress::oauth::{NotAWebAddress, NotGranted};
use footbridge_engine::CredentialError;
use footbridge_error::{Cause, ErrorKind, Remedy};
use footbridge_store::StoreError;

#[derive(Debug, thiserror::Error)]
pub enum VaultError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Credential(#[from] CredentialError),
    #[error(transparent)]
    TokenUrl(#[from] NotAWebAddress),
    #[error(transparent)]
    NotGranted(#[from] NotGranted),
}

impl Cause for VaultError {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::Store(error) => error.kind(),
            _ => ErrorKind::Invalid,
        }
    }

    fn remedy(&self) -> Option<Remedy> {
        match self {
            Self::Store(error) => error.remedy(),
            Self::NotGranted(error) => error.remedy(),
            Self::Credential(_) | Self::TokenUrl(_) => None,
        }
    }
}
