//! Why a node cannot do all of its work.

use footbridge_store::{Fault, StoreError};

/// Why a node is not ready. Strangers may read this, so it names no path, host or user.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum NotReady {
    #[error("the database does not answer")]
    Away,
    #[error("the database cannot be used: {0}")]
    Fault(Fault),
    #[error("the database takes no writes: it is locked or overloaded")]
    Slow,
    #[error("the database takes no writes. The server's log says why")]
    Unwritable,
    #[error("this node's key is missing, or is not the database's. The server's log says more")]
    WrongKey,
}

impl NotReady {
    pub(crate) fn of_poll(error: &StoreError) -> Self {
        match error {
            StoreError::Database(Fault::Silent | Fault::Other(_)) => Self::Away,
            StoreError::Database(fault) => Self::Fault(fault.clone()),
            _ => Self::Away,
        }
    }

    pub(crate) fn of_write(error: &StoreError) -> Self {
        match error {
            StoreError::Database(Fault::Silent) => Self::Slow,
            StoreError::Database(Fault::Other(_)) => Self::Unwritable,
            StoreError::Database(fault) => Self::Fault(fault.clone()),
            _ => Self::Unwritable,
        }
    }
}
