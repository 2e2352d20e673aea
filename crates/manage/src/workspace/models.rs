//! The way to the `Models` service, and forwarders to it.

use super::Workspace;
use crate::Error;
pub use crate::models::ModelSettings;
use crate::models::Models;

impl Workspace {
    pub fn models_service(&self) -> Models {
        Models::new(self.store.clone())
    }

    pub async fn models(&self) -> Result<ModelSettings, Error> {
        Ok(self.models_service().read_settings().await?)
    }
}
