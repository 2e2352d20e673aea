//! Forwards to [`crate::drift::Drift`].

use footbridge_domain::{Actor, AppRecord, Draft};
use url::Url;

use super::Workspace;
use crate::Error;
use crate::drift::{Checked, FindingCount};

impl Workspace {
    pub async fn open_findings(&self, draft: &Draft) -> Result<Checked, Error> {
        Ok(self.drift().open_findings(&Actor::Operator, draft).await?)
    }

    pub async fn tally(&self, app: &AppRecord) -> Result<FindingCount, Error> {
        Ok(self.drift().count_findings(&Actor::Operator, app).await?)
    }

    pub async fn start_from(
        &self,
        name: &str,
        link: Option<&Url>,
        host: Option<String>,
    ) -> Result<(), Error> {
        let app = self.app(name).await?;
        let drift = self.drift();
        Ok(drift.start_from(&Actor::Operator, &app, link, host).await?)
    }
}
