//! Reviewing, publishing, and taking back.

use std::collections::BTreeSet;
use std::time::Duration;

use footbridge_actions::{Change, Release};
use footbridge_store::{AppRecord, Draft, StoreError, Ticket};
use serde::Serialize;

use super::{Workspace, time};
use crate::{Error, LiveApp};

const ROLLED_BACK: &str = "rolled back";

#[derive(Debug, Serialize)]
pub struct Published {
    pub release: i64,
    /// False where the draft was live already.
    pub is_new: bool,
    pub changes: Vec<Change>,
}

#[derive(Debug, Serialize)]
pub struct ReleaseListing {
    pub release: i64,
    pub live: bool,
    pub published_at: String,
    pub published_by: String,
    pub actions_on: usize,
}

impl Workspace {
    pub async fn live_release(&self, record: &AppRecord) -> Result<Option<Release>, Error> {
        match &record.live {
            Some((number, _)) => Ok(Some(Release::new(
                self.store.release(&record.id, *number).await?,
            ))),
            None => Ok(None),
        }
    }

    /// What publishing the draft would change.
    pub async fn diff(&self, name: &str) -> Result<(AppRecord, Vec<Change>), Error> {
        let Draft { record, app } = self.draft(name).await?;
        let changes = footbridge_actions::changes_from(
            &Release::new(app),
            self.live_release(&record).await?.as_ref(),
        );
        Ok((record, changes))
    }

    /// `reviewed` is the revision that the owner looked at, if that must be the one.
    pub async fn publish(&self, name: &str, reviewed: Option<i64>) -> Result<Published, Error> {
        let Draft { record, app } = self.draft(name).await?;
        if reviewed.is_some_and(|revision| revision != record.revision) {
            return Err(StoreError::Conflict.into());
        }
        if let Some((release, _)) = record
            .live
            .as_ref()
            .filter(|(_, live)| live.hash == record.draft.hash)
        {
            return Ok(Published {
                release: *release,
                is_new: false,
                changes: Vec::new(),
            });
        }
        let live = LiveApp::new(app, &record.grants.clone().into(), None)
            .map_err(|error| with_command(error, name))?;
        live.check_addresses()
            .await
            .map_err(|error| with_command(error, name))?;
        let changes = footbridge_actions::changes_from(
            &live.release,
            self.live_release(&record).await?.as_ref(),
        );
        let release = self.store.publish(&record, &self.actor).await?;
        self.record(format!("published release {release} of {name}"))
            .await;
        Ok(Published {
            release,
            is_new: true,
            changes,
        })
    }

    /// Makes an earlier release live: the given one, or the last one before the live one that was never rolled back. The draft stays.
    pub async fn rollback(&self, name: &str, to: Option<i64>) -> Result<i64, Error> {
        let record = self.app(name).await?;
        let live = record.live.as_ref().map_or(i64::MAX, |(number, _)| *number);
        let mut numbers = self
            .store
            .releases(&record.id)
            .await?
            .into_iter()
            .map(|release| release.number);
        let blank = Ticket::new(&record.id, Duration::MAX, BTreeSet::new()).of_app(&record.id);
        let rejected = self
            .store
            .ticket(ROLLED_BACK, &record.id)
            .await?
            .unwrap_or(blank.clone())
            .value;
        let number = numbers.find(|number| to.map_or(*number < live && !rejected.contains(number), |to| to == *number)).ok_or_else(|| match to {
            Some(to) => Error::NotFound(format!("{name} has no release {to}")),
            None => Error::Invalid(format!("{name} has no earlier release to go back to. footbridge unpublish takes an app away from agents")),
        })?;
        self.store.make_live(&record.id, number).await?;
        let reject = |rejected: &mut BTreeSet<i64>| {
            rejected.extend(
                record
                    .live
                    .as_ref()
                    .map(|(live, _)| *live)
                    .filter(|live| *live > number),
            );
            rejected.remove(&number);
            Ok::<_, Error>(())
        };
        self.store
            .change_ticket(ROLLED_BACK, &blank, reject)
            .await?;
        self.record(format!("rolled {name} back to release {number}"))
            .await;
        Ok(number)
    }

    /// One app, or all. Gives the names of those that were published.
    pub async fn unpublish(&self, name: Option<&str>) -> Result<Vec<String>, Error> {
        let id = match name {
            Some(name) => Some(self.app(name).await?.id),
            None => None,
        };
        let names = self.store.unpublish(id.as_deref()).await?;
        self.record(format!("unpublished {}", names.join(", ")))
            .await;
        Ok(names)
    }

    pub async fn releases(&self, record: &AppRecord) -> Result<Vec<ReleaseListing>, Error> {
        let listing = |one: footbridge_store::ReleaseRecord| ReleaseListing {
            release: one.number,
            live: record
                .live
                .as_ref()
                .is_some_and(|(live, _)| *live == one.number),
            published_at: time(one.published_at),
            published_by: one.published_by,
            actions_on: one.summary.on.values().sum(),
        };
        Ok(self
            .store
            .releases(&record.id)
            .await?
            .into_iter()
            .map(listing)
            .collect())
    }
}

/// The flag that an address's error names belongs to another command.
pub(crate) fn with_command(error: Error, app: &str) -> Error {
    Error::Invalid(
        error
            .to_string()
            .replace("with --", &format!("with footbridge set {app} --")),
    )
}
