use footbridge_actions::CredentialError;
use footbridge_egress::Refused;
use footbridge_error::{Cause, ErrorKind, Remedy};
use footbridge_import::ImportError;

/// Why a use case could not be done. Each message is for the person who asked.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {source_name}: {cause}")]
    Unreadable { source_name: String, cause: String },
    #[error("cannot import {source_name}: {cause}")]
    Import {
        source_name: String,
        cause: ImportError,
    },
    #[error("the API's address {0}")]
    Address(Refused),
    #[error("the source does not say where the API is{0}. Give its address with --base-url URL")]
    NoAddress(String),
    #[error(transparent)]
    Credential(#[from] CredentialError),
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    NotFound(String),
    #[error("{source_name}, line {line}: {problem}")]
    InFile {
        source_name: String,
        line: usize,
        problem: String,
    },
    #[error(transparent)]
    Store(#[from] footbridge_store::StoreError),
    #[error(transparent)]
    Typed(#[from] footbridge_error::Error),
}

impl Cause for Error {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::NotFound(_) => ErrorKind::NotFound,
            Self::Store(error) => error.kind(),
            Self::Typed(error) => error.kind(),
            _ => ErrorKind::Invalid,
        }
    }

    fn remedy(&self) -> Option<Remedy> {
        match self {
            Self::Address(refused) => refused.remedy(),
            Self::Import { cause, .. } => cause.remedy(),
            Self::Store(error) => error.remedy(),
            Self::Typed(error) => error.remedy(),
            _ => None,
        }
    }
}

impl From<footbridge_domain::NoRandomness> for Error {
    fn from(error: footbridge_domain::NoRandomness) -> Self {
        Self::Typed(error.into())
    }
}

impl From<Refused> for Error {
    fn from(refused: Refused) -> Self {
        Self::Address(refused)
    }
}
