//! For a process with no console: questions that wait on a page in the browser of the person who
//! started it.

use std::collections::HashMap;
use std::time::Instant;

use footbridge_domain::new_token;
use footbridge_engine::Request;
use parking_lot::{Mutex, MutexGuard};

use super::request::{ApprovalRequest, LIFETIME, MAX_WAITING, page_key};
use crate::access::Access;

struct Entry {
    /// The secret in the page's address.
    page: String,
    since: Instant,
    request: ApprovalRequest,
}

pub struct LocalApprovals {
    entries: Mutex<HashMap<String, Entry>>,
    /// Given a page's secret, opens the page, and says whether that worked.
    open: Box<dyn Fn(&str) -> bool + Send + Sync>,
}

impl LocalApprovals {
    pub fn new(open: impl Fn(&str) -> bool + Send + Sync + 'static) -> Self {
        Self {
            entries: Mutex::default(),
            open: Box::new(open),
        }
    }

    /// The question on the page with this secret.
    pub fn page(&self, page: &str) -> Option<ApprovalRequest> {
        let entries = self.unexpired();
        let entry = entries.values().find(|entry| entry.page == page)?;
        Some(entry.request.clone())
    }

    /// Only the first answer counts.
    pub fn answer(&self, page: &str, is_approved: bool) {
        let mut entries = self.unexpired();
        if let Some(entry) = entries.values_mut().find(|entry| entry.page == page)
            && entry.request.is_approved.is_none()
        {
            entry.request.is_approved = Some(is_approved);
            entry.since = Instant::now();
        }
    }

    /// The question about this request, if there is one. An answer is given out once.
    pub(crate) fn collect(&self, access: &Access, request: &Request) -> Option<ApprovalRequest> {
        let key = page_key(access, &request.fingerprint());
        let mut entries = self.unexpired();
        let question = entries.get(&key)?.request.clone();
        if question.is_approved.is_some() {
            entries.remove(&key);
        }
        Some(question)
    }

    /// Opens a page for the question, and gives whether one is open.
    pub(crate) fn post(
        &self,
        access: &Access,
        request: &Request,
        question: ApprovalRequest,
    ) -> bool {
        let key = page_key(access, &request.fingerprint());
        let mut entries = self.unexpired();
        if entries.contains_key(&key) {
            return true;
        }
        let Ok(page) = new_token() else { return false };
        if entries.len() >= MAX_WAITING || !(self.open)(&page) {
            return false;
        }
        entries.insert(
            key,
            Entry {
                page,
                since: Instant::now(),
                request: question,
            },
        );
        true
    }

    fn unexpired(&self) -> MutexGuard<'_, HashMap<String, Entry>> {
        let mut entries = self.entries.lock();
        entries.retain(|_, entry| entry.since.elapsed() < LIFETIME);
        entries
    }
}
