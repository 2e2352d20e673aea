//! A draft against newer docs: findings, dismissing them, and updating.

use std::collections::BTreeSet;

use footbridge_actions::drift::{Drift, Finding, NewOperation, Offer};
use footbridge_actions::{App, Change};
use footbridge_api::Api;
use footbridge_egress::Grants;
use footbridge_store::{AppRecord, Draft, Tally};
use serde::Serialize;

use super::{Symptom, Workspace, time};
use crate::Error;

const MAX_DISPLAYED: usize = 200;

#[derive(Debug, Default, Serialize)]
pub struct Checked {
    pub findings: Vec<Finding>,
    pub new_operations: Vec<NewOperation>,
    /// Findings past the ones that are displayed.
    pub more: usize,
    pub dismissed: usize,
}

#[derive(Debug, Serialize)]
pub struct Findings {
    pub link: Option<String>,
    pub webhook: Option<String>,
    pub checked_at: Option<String>,
    pub error: Option<String>,
    #[serde(flatten)]
    pub checked: Checked,
    pub symptoms: Vec<Symptom>,
}

#[derive(Debug, Serialize)]
pub struct Updated {
    pub applied: Vec<Offer>,
    /// To the settings: levels, and actions that were added or switched off.
    pub changes: Vec<Change>,
    /// Why an action had to stay as it was.
    pub held: Vec<String>,
}

impl Checked {
    pub fn new(app: &App, docs: Api, dismissed: &BTreeSet<String>) -> Self {
        let drift = Drift::new(app, docs);
        let (hidden, findings): (Vec<_>, _) = drift
            .findings()
            .into_iter()
            .partition(|finding| dismissed.contains(&finding.id));
        Self {
            findings,
            new_operations: drift.new_operations(),
            more: 0,
            dismissed: hidden.len(),
        }
    }

    pub fn displayed(mut self) -> Self {
        self.more = self.findings.len().saturating_sub(MAX_DISPLAYED);
        self.findings.truncate(MAX_DISPLAYED);
        self
    }

    pub fn may_fail(&self) -> bool {
        self.findings.iter().any(|finding| finding.may_fail)
    }
}

impl Workspace {
    /// Against any docs. Saves nothing.
    pub async fn check(&self, draft: &Draft, docs: Api) -> Result<Checked, Error> {
        Ok(Checked::new(
            &draft.app,
            docs,
            &self.store.watch(&draft.record.id).await?.dismissed,
        ))
    }

    /// Against the docs as they were last read. It is worked out from the draft as it is now.
    pub async fn open_findings(&self, draft: &Draft) -> Result<Checked, Error> {
        match self.store.latest_docs(&draft.record.id).await? {
            Some(docs) => self.check(draft, docs).await,
            None => Ok(Checked::default()),
        }
    }

    pub async fn findings(&self, draft: &Draft) -> Result<Findings, Error> {
        let watch = self.store.watch(&draft.record.id).await?;
        Ok(Findings {
            link: watch.link,
            webhook: watch.webhook,
            checked_at: watch.checked_at.map(time),
            error: watch.error,
            checked: self.open_findings(draft).await?.displayed(),
            symptoms: self.symptoms(draft).await?,
        })
    }

    /// For lists of apps: it is counted once for each revision.
    pub async fn tally(&self, record: &AppRecord) -> Result<Tally, Error> {
        let watch = self.store.watch(&record.id).await?;
        if let Some(tally) = watch
            .tally
            .filter(|tally| tally.revision == record.revision)
            .or(watch.checked_at.is_none().then(Tally::default))
        {
            return Ok(tally);
        }
        let draft = self.draft(&record.name).await?;
        let findings = self.open_findings(&draft).await?.findings;
        let tally = Tally {
            revision: draft.record.revision,
            findings: findings.len(),
            may_fail: findings.iter().filter(|one| one.may_fail).count(),
        };
        self.store
            .change_watch(&record.id, None, |now| {
                now.tally = (*now == watch).then_some(tally)
            })
            .await?;
        Ok(tally)
    }

    /// Only a finding that is displayed can be dismissed.
    pub async fn dismiss(&self, draft: &Draft, ids: &[String]) -> Result<(), Error> {
        let displayed = self.open_findings(draft).await?.displayed().findings;
        if let Some(id) = ids
            .iter()
            .find(|id| displayed.iter().all(|finding| finding.id != **id))
        {
            return Err(Error::NotFound(format!(
                "{id:.40} is not among the findings that are displayed"
            )));
        }
        let dismiss = |watch: &mut footbridge_store::Watch| {
            watch.dismissed.extend(ids.iter().cloned());
            watch.tally = None;
        };
        Ok(self
            .store
            .change_watch(&draft.record.id, None, dismiss)
            .await?)
    }

    /// Makes the accepted offers, and adds new endpoints, in the draft that they were offered for.
    pub async fn update(
        &self,
        draft: &Draft,
        docs: &Api,
        accepted: &[String],
        added: &[String],
    ) -> Result<Updated, Error> {
        let drift = Drift::new(&draft.app, docs.clone());
        let mut applied: Vec<_> = drift
            .offers()
            .into_iter()
            .filter(|offer| accepted.contains(&offer.id))
            .collect();
        if applied.len() < accepted.iter().collect::<BTreeSet<_>>().len() {
            return Err(Error::Invalid(
                "the docs have changed since these updates were offered. Look at them again".into(),
            ));
        }
        let (app, held) = drift
            .updated(|offer| accepted.contains(&offer.id), added)
            .map_err(Error::Invalid)?;
        let replace = |draft: &mut App| {
            draft.clone_from(&app);
            Ok(())
        };
        let is_needed = !applied.is_empty() || !added.is_empty();
        let changes = if is_needed {
            self.edit(
                &draft.record.name,
                Some(draft.record.revision),
                &Grants::default(),
                replace,
            )
            .await?
            .1
        } else {
            Vec::new()
        };
        let is_held = |name: &String| held.iter().any(|why| why.split(' ').next() == Some(name));
        applied.retain(|offer| !offer.action.as_ref().is_some_and(is_held));
        Ok(Updated {
            applied,
            changes,
            held,
        })
    }
}
