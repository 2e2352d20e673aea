//! An app as one row of a list.

use footbridge_domain::AppRecord;
use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct AppListing {
    pub name: String,
    pub title: String,
    pub base_url: Option<String>,
    pub actions_on: usize,
    pub operations: usize,
    /// The number of the live release.
    pub live: Option<i64>,
    pub unpublished_changes: bool,
}

impl From<&AppRecord> for AppListing {
    fn from(record: &AppRecord) -> Self {
        Self {
            name: record.name.clone(),
            title: record.draft.title.clone(),
            base_url: record.draft.base_url.clone(),
            actions_on: record.draft.actions_on(),
            operations: record.draft.operations,
            live: record.live_number(),
            unpublished_changes: record.has_unpublished_changes(),
        }
    }
}
