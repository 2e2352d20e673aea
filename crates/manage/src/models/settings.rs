//! What is stored of the models, and which one is meant where none is named.

use std::collections::BTreeMap;

use footbridge_assist::Model;
use footbridge_error::Result;
use serde::{Deserialize, Serialize};

use super::error::ModelsError;
use super::work::Work;

/// Every eval goes to every model in each run, so their number bounds the cost of a run.
const USUAL_EVALS_PER_APP: usize = 40;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ModelSettings {
    /// In the order in which they were added.
    pub models: Vec<Model>,
    /// The model that writes and chats where none is named. Without it, the first does.
    pub usual: Option<String>,
    /// The models that were chosen for evals.
    #[serde(rename = "test_models")]
    pub eval_models: Vec<String>,
    /// The most work of each kind in a UTC month.
    pub caps: BTreeMap<Work, u32>,
    #[serde(rename = "most_tests")]
    pub(super) evals_per_app: Option<usize>,
}

impl ModelSettings {
    /// The model with this name or, with no name, the usual one.
    pub fn model(&self, name: Option<&str>) -> Result<&Model> {
        let Some(name) = name.or(self.usual.as_deref()) else {
            return Ok(self.models.first().ok_or(ModelsError::NoModels)?);
        };
        let model = self.models.iter().find(|model| model.name == name);
        Ok(model.ok_or_else(|| ModelsError::NoSuchModel(name.to_owned()))?)
    }

    /// The models that evals go to. Where none were chosen they are two, from different makers if
    /// there are such, since one maker's models tend to make the same mistakes.
    pub fn models_for_evals(&self) -> Vec<String> {
        if !self.eval_models.is_empty() {
            return self.eval_models.clone();
        }
        let Some((first, others)) = self.models.split_first() else {
            return Vec::new();
        };
        let mut names = vec![first.name.clone()];
        let of_another_maker = others.iter().find(|other| other.maker() != first.maker());
        if let Some(second) = of_another_maker.or(others.first()) {
            names.push(second.name.clone());
        }
        names
    }

    /// How many evals one app may have saved.
    pub fn evals_per_app(&self) -> usize {
        self.evals_per_app.unwrap_or(USUAL_EVALS_PER_APP)
    }
}
