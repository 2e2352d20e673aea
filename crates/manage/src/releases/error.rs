//! Why a release could not be found or made live.

use footbridge_error::{Cause, ErrorKind, Remedy};

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReleaseError {
    #[error("{app} is not published")]
    NotPublished { app: String },
    #[error("{app} has no release {number}")]
    NoSuchRelease { app: String, number: i64 },
    #[error("{app} has no earlier release to go back to")]
    NoEarlierRelease { app: String },
}

impl Cause for ReleaseError {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::NotPublished { .. } | Self::NoSuchRelease { .. } => ErrorKind::NotFound,
            Self::NoEarlierRelease { .. } => ErrorKind::Invalid,
        }
    }

    fn remedy(&self) -> Option<Remedy> {
        match self {
            Self::NoEarlierRelease { .. } => Some(Remedy::Unpublish),
            Self::NotPublished { .. } | Self::NoSuchRelease { .. } => None,
        }
    }
}
