//! The way to [`Releases`].

use super::Workspace;
use crate::Error;
use crate::releases::{Published, Releases};

impl Workspace {
    pub fn releases(&self) -> Releases {
        Releases::new(self.store.clone())
    }

    pub async fn publish(&self, name: &str, reviewed: Option<i64>) -> Result<Published, Error> {
        Ok(self
            .releases()
            .publish(&self.admitted_actor(), name, reviewed)
            .await?)
    }
}
