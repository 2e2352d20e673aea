//! The way to [`Releases`].

use footbridge_actions::Release;
use footbridge_domain::AppRecord;

use super::Workspace;
use crate::Error;
use crate::releases::{Published, Releases};

impl Workspace {
    pub fn releases(&self) -> Releases {
        Releases::new(self.store.clone())
    }

    pub async fn live_release(&self, record: &AppRecord) -> Result<Option<Release>, Error> {
        Ok(self.releases().find_live(record).await?)
    }

    pub async fn publish(&self, name: &str, reviewed: Option<i64>) -> Result<Published, Error> {
        Ok(self
            .releases()
            .publish(&self.admitted_actor(), name, reviewed)
            .await?)
    }
}
