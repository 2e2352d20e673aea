//! The way to the `Models` service, and forwarders to it.

use footbridge_assist::{ModelError, Speaker};

use super::Workspace;
use crate::Error;
pub use crate::models::ModelSettings;
use crate::models::{ModelFailure, Models};

impl Workspace {
    pub fn models_service(&self) -> Models {
        Models::new(self.store.clone())
    }

    pub async fn models(&self) -> Result<ModelSettings, Error> {
        Ok(self.models_service().read_settings().await?)
    }

    pub async fn speaker(&self, name: Option<&str>) -> Result<Speaker, Error> {
        Ok(self.models_service().speaker(name).await?)
    }
}

pub fn failed(speaker: &Speaker, error: ModelError) -> Error {
    Error::Typed(ModelFailure::new(speaker, error).into())
}
