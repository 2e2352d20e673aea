//! What owners do with the store: a module for each subject.

mod activity;
mod apps;
mod credentials;
mod drift;
mod people;
mod releases;
mod symptoms;
mod watching;

use footbridge_store::{Location, Store};

pub use activity::{Activity, LoggedCall, WrongInput};
pub use apps::{AppListing, Imported, check_app_name};
pub(crate) use credentials::StoredCredential;
pub use drift::{Checked, Findings, Updated};
pub use people::{NewToken, TokenListing};
pub(crate) use releases::with_command;
pub use releases::{Published, ReleaseListing};
pub use symptoms::Symptom;

use crate::Error;

#[derive(Clone)]
pub struct Workspace {
    pub store: Store,
    /// Whose changes these are.
    pub actor: String,
}

impl Workspace {
    pub async fn open(location: Location) -> Result<Self, Error> {
        Ok(Self { store: Store::open(location).await?, actor: "operator".into() })
    }
}

/// A stored time in RFC 3339's form, to the second.
pub fn time(microseconds: i64) -> String {
    jiff::Timestamp::from_second(microseconds / 1_000_000).map(|time| time.to_string()).unwrap_or_default()
}
