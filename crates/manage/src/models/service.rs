//! The service itself, with reading the settings and readying a model. The files beside it add the
//! rest.

use footbridge_assist::{Model, Speaker};
use footbridge_domain::Actor;
use footbridge_error::Result;
use footbridge_store::Store;
use secrecy::{ExposeSecret, SecretString};

use super::error::ModelsError;
use super::settings::ModelSettings;

/// Keeps the models that draft, run evals and chat, with their keys and their allowance.
#[derive(Clone)]
pub struct Models {
    pub(super) store: Store,
}

impl Models {
    pub fn new(store: Store) -> Self {
        Self { store }
    }

    pub async fn settings(&self, actor: &Actor) -> Result<ModelSettings> {
        actor.require_admin()?;
        self.read_settings().await
    }

    /// Whether there is any model. Anyone may know that, since chat needs one.
    pub async fn has_any(&self) -> Result<bool> {
        Ok(!self.read_settings().await?.models.is_empty())
    }

    /// Readies the model with this name or, with no name, the usual one. This is for another
    /// service, which has checked the actor's right itself.
    pub async fn speaker(&self, name: Option<&str>) -> Result<Speaker> {
        let settings = self.read_settings().await?;
        let model = settings.model(name)?;
        let key = self.key_of(model).await?;
        let speaker = Speaker::new(model, key.as_ref().map(|key| key.expose_secret()));
        Ok(speaker.map_err(|cause| ModelsError::Unusable {
            model: model.name.clone(),
            cause,
        })?)
    }

    /// Like [`Self::settings`], for another service that has checked the actor's right itself.
    pub(crate) async fn read_settings(&self) -> Result<ModelSettings> {
        Ok(self.store.model_settings().await?)
    }

    /// The key in the model's variable, or else the sealed copy. A model that names no variable may
    /// need no key.
    async fn key_of(&self, model: &Model) -> Result<Option<SecretString>> {
        let Some(variable) = &model.key_env else {
            return Ok(self.store.model_key(&model.name).await?);
        };
        let value = std::env::var(variable).unwrap_or_default();
        if !value.trim().is_empty() {
            return Ok(Some(value.trim().into()));
        }
        let sealed_copy = self.store.model_key(&model.name).await?;
        if sealed_copy.is_none() {
            let error = ModelsError::NoKey {
                model: model.name.clone(),
                variable: variable.clone(),
            };
            return Err(error.into());
        }
        Ok(sealed_copy)
    }
}
