//! The operator's models, which are used for what, and the monthly allowance.

use std::collections::BTreeMap;
use std::time::Duration;

use footbridge_assist::{Model, ModelError, Speaker};
use footbridge_store::{Owner, Ticket, now};
use secrecy::ExposeSecret;
use serde::{Deserialize, Serialize};

use super::{Workspace, time};
use crate::Error;

const MODELS: &str = "models";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Work {
    Drafts,
    TestRuns,
    WrittenSets,
}

impl Work {
    pub const ALL: [Self; 3] = [Self::Drafts, Self::TestRuns, Self::WrittenSets];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Drafts => "drafts",
            Self::TestRuns => "test runs",
            Self::WrittenSets => "written sets",
        }
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ModelSettings {
    /// In the order in which they were added.
    pub models: Vec<Model>,
    /// The one that writes and chats where none is named. Without it, the first does.
    pub usual: Option<String>,
    pub test_models: Vec<String>,
    /// For each UTC month.
    pub caps: BTreeMap<Work, u32>,
    /// For one app, in place of 40.
    pub most_tests: Option<usize>,
}

impl ModelSettings {
    /// The named one, or else the usual one.
    pub fn model(&self, name: Option<&str>) -> Result<&Model, Error> {
        let name = name.or(self.usual.as_deref());
        self.models.iter().find(|model| name.is_none_or(|name| name == model.name)).ok_or_else(|| {
            Error::NotFound(format!(
                "there is no model{:.80}. Add one with footbridge model add, or on the console's Models page",
                name.map(|name| format!(" {name}")).unwrap_or_default()
            ))
        })
    }

    /// Where none are set: two, from different makers if there are such.
    pub fn testers(&self) -> Vec<String> {
        let Some((first, others)) = self
            .models
            .split_first()
            .filter(|_| self.test_models.is_empty())
        else {
            return self.test_models.clone();
        };
        let second = others
            .iter()
            .find(|other| other.maker() != first.maker())
            .or(others.first());
        [first]
            .into_iter()
            .chain(second)
            .map(|model| model.name.clone())
            .collect()
    }
}

pub(crate) fn failed(speaker: &Speaker, error: ModelError) -> Error {
    Error::Invalid(format!("the model {} failed: {error}", speaker.name))
}

fn month() -> String {
    format!("{:.7}", time(now()))
}

fn key_name(model: &str) -> String {
    format!("model/{model}")
}

impl Workspace {
    pub async fn models(&self) -> Result<ModelSettings, Error> {
        Ok(self
            .store
            .ticket(MODELS, "")
            .await?
            .map(|ticket| ticket.value)
            .unwrap_or_default())
    }

    pub async fn change_models(
        &self,
        what: &str,
        change: impl Fn(&mut ModelSettings) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let checked = |settings: &mut ModelSettings| {
            change(settings)?;
            settings
                .usual
                .iter()
                .chain(&settings.test_models)
                .try_for_each(|name| settings.model(Some(name)).map(drop))
        };
        self.store
            .change_ticket(
                MODELS,
                &Ticket::new("", Duration::MAX, ModelSettings::default()),
                checked,
            )
            .await?;
        self.record(what).await;
        Ok(())
    }

    /// A model is never changed, so that its key cannot be pointed at another address.
    pub async fn add_model(&self, model: Model, key: Option<&str>) -> Result<(), Error> {
        let is_name = (1..=60).contains(&model.name.len())
            && model
                .name
                .chars()
                .all(|letter| letter.is_ascii_alphanumeric() || "._-".contains(letter));
        if !is_name || model.id.trim().is_empty() {
            return Err(Error::Invalid(
                "a model needs an id, and a name of up to 60 letters, digits and . _ -".into(),
            ));
        }
        Speaker::new(&model, None)
            .map_err(|error| Error::Invalid(format!("the model's address {error}")))?;
        self.store.check_key().await?;
        let add = |settings: &mut ModelSettings| match settings.model(Some(&model.name)) {
            Ok(_) => Err(Error::Invalid(format!(
                "the model {} exists already. Remove it first",
                model.name
            ))),
            Err(_) => {
                settings.models.push(model.clone());
                Ok(())
            }
        };
        self.change_models(&format!("added the model {}", model.name), add)
            .await?;
        if let Some(key) = key {
            self.store
                .put_secret(
                    &key_name(&model.name),
                    Owner::default(),
                    &key.trim().into(),
                    &[],
                )
                .await?;
        }
        Ok(())
    }

    pub async fn remove_model(&self, name: &str) -> Result<(), Error> {
        self.models().await?.model(Some(name))?;
        let users: Vec<_> = self
            .store
            .agents()
            .await?
            .into_iter()
            .filter(|one| one.agent.model.as_deref() == Some(name))
            .map(|one| one.name)
            .collect();
        if !users.is_empty() {
            return Err(Error::Invalid(format!(
                "the model cannot be removed while agents use it. First choose another for: {}",
                users.join(", ")
            )));
        }
        self.store.remove_secret(&key_name(name)).await?;
        let remove = |settings: &mut ModelSettings| {
            settings.models.retain(|model| model.name != name);
            settings.test_models.retain(|own| own != name);
            settings.usual.take_if(|own| own == name);
            Ok(())
        };
        self.change_models(&format!("removed the model {name}"), remove)
            .await
    }

    pub(crate) async fn speaker(&self, name: Option<&str>) -> Result<Speaker, Error> {
        let settings = self.models().await?;
        let model = settings.model(name)?;
        let key = match model
            .key_env
            .as_ref()
            .and_then(|name| std::env::var(name).ok())
            .filter(|key| !key.trim().is_empty())
        {
            Some(key) => Some(key.trim().into()),
            None => self.store.secret(&key_name(&model.name)).await?,
        };
        if let (None, Some(variable)) = (&key, &model.key_env) {
            return Err(Error::Invalid(format!(
                "the model {} has no key: {variable} is not set",
                model.name
            )));
        }
        Speaker::new(model, key.as_ref().map(|key| key.expose_secret())).map_err(|error| {
            Error::Invalid(format!("the model {} cannot be used: {error}", model.name))
        })
    }

    /// This month's use of each kind, with its cap.
    pub async fn allowance(&self) -> Result<Vec<(Work, i64, Option<u32>)>, Error> {
        let (caps, mut all) = (self.models().await?.caps, Vec::new());
        for work in Work::ALL {
            all.push((
                work,
                self.store.spent(&month(), work.as_str()).await?,
                caps.get(&work).copied(),
            ));
        }
        Ok(all)
    }

    /// Does the work within the allowance. It is free where it fails, or `is_usable` says no.
    pub(super) async fn metered<T>(
        &self,
        kind: Work,
        work: impl Future<Output = Result<T, Error>>,
        is_usable: fn(&T) -> bool,
    ) -> Result<T, Error> {
        let (month, cap) = (month(), self.models().await?.caps.get(&kind).copied());
        if !self.store.spend(&month, kind.as_str(), cap).await? {
            return Err(Error::Invalid(format!(
                "this month's allowance of {} ({}) is used up",
                kind.as_str(),
                cap.unwrap_or(0)
            )));
        }
        let outcome = work.await;
        if !outcome.as_ref().is_ok_and(is_usable) {
            self.store.refund(&month, kind.as_str()).await?;
        }
        outcome
    }
}
