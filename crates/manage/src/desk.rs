//! Calls that wait for a person on a web page.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use footbridge_actions::{Level, Previewed};
use serde::{Deserialize, Serialize};

use crate::approval::LIFETIME;
use crate::new_token;

/// For one person. More would only be an agent in a loop.
pub(crate) const MAX_WAITING: usize = 50;

/// A question, as a client's form or a page shows it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ApprovalRequest {
    /// Tells this asking from an earlier one about the same request.
    pub serial: String,
    pub caller: String,
    pub app: String,
    pub action: String,
    pub level: Level,
    /// What is at stake, and any warning.
    pub stakes: String,
    pub request: String,
    pub preview: Option<Previewed>,
    /// What "always allow" is remembered under, where that may be chosen.
    pub habit: Option<String>,
    pub is_approved: Option<bool>,
}

impl ApprovalRequest {
    pub(crate) fn as_text(&self) -> String {
        let row = |row: &footbridge_actions::PreviewRow| {
            format!(
                "\n{}: {}{}",
                row.field,
                row.now,
                row.new
                    .as_ref()
                    .map(|new| format!(" -> {new}"))
                    .unwrap_or_default()
            )
        };
        let preview = self.preview.as_ref().map(|preview| {
            format!(
                "\n\nAs it is now:{}",
                preview.rows.iter().map(row).collect::<String>()
            )
        });
        let preview = footbridge_actions::escape_invisible(&preview.unwrap_or_default());
        format!(
            "Allow {} in {}? {} This exact request will be sent:\n\n{}{preview}",
            self.action, self.app, self.stakes, self.request
        )
    }
}

struct Entry {
    /// The secret in the page's address.
    page: String,
    since: Instant,
    waiting: ApprovalRequest,
}

/// For a process with no console: its pages open in the browser of the person who started it.
pub struct LocalApprovals {
    entries: Mutex<HashMap<String, Entry>>,
    /// Given a page's secret, opens it, and says whether that worked.
    open: Box<dyn Fn(&str) -> bool + Send + Sync>,
}

impl LocalApprovals {
    pub fn new(open: impl Fn(&str) -> bool + Send + Sync + 'static) -> Self {
        Self {
            entries: Mutex::default(),
            open: Box::new(open),
        }
    }

    fn entries(&self) -> MutexGuard<'_, HashMap<String, Entry>> {
        let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        entries.retain(|_, entry| entry.since.elapsed() < LIFETIME);
        entries
    }

    pub fn page(&self, page: &str) -> Option<ApprovalRequest> {
        self.entries()
            .values()
            .find(|entry| entry.page == page)
            .map(|entry| entry.waiting.clone())
    }

    pub fn answer(&self, page: &str, is_approved: bool) {
        if let Some(entry) = self
            .entries()
            .values_mut()
            .find(|entry| entry.page == page && entry.waiting.is_approved.is_none())
        {
            (entry.waiting.is_approved, entry.since) = (Some(is_approved), Instant::now());
        }
    }

    /// An answer is given out once.
    pub(crate) fn collect(&self, key: &str) -> Option<ApprovalRequest> {
        let mut entries = self.entries();
        let waiting = entries.get(key)?.waiting.clone();
        waiting
            .is_approved
            .into_iter()
            .for_each(|_| drop(entries.remove(key)));
        Some(waiting)
    }

    /// Gives whether the page is open.
    pub(crate) fn post(&self, key: &str, waiting: ApprovalRequest) -> bool {
        let mut entries = self.entries();
        let page = new_token().ok().filter(|page| {
            entries.len() < MAX_WAITING && !entries.contains_key(key) && (self.open)(page)
        });
        entries.extend(page.map(|page| {
            (
                key.to_owned(),
                Entry {
                    page,
                    since: Instant::now(),
                    waiting,
                },
            )
        }));
        entries.contains_key(key)
    }
}
