//! Counting model work against the operator's monthly caps.

use footbridge_domain::{Actor, rfc_3339};
use footbridge_error::Result;
use footbridge_store::now;
use serde::Serialize;

use super::error::ModelsError;
use super::service::Models;
use super::work::Work;

/// How much of one kind of work was done this month.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Usage {
    pub kind: Work,
    pub used: i64,
    pub cap: Option<u32>,
}

/// The UTC month, such as `2026-03`.
fn this_month() -> String {
    let mut time = rfc_3339(now());
    time.truncate("YYYY-MM".len());
    time
}

impl Models {
    pub async fn allowance(&self, actor: &Actor) -> Result<Vec<Usage>> {
        let caps = self.settings(actor).await?.caps;
        let month = this_month();
        let mut allowance = Vec::new();
        for kind in Work::ALL {
            allowance.push(Usage {
                kind,
                used: self.store.spent(&month, kind.as_str()).await?,
                cap: caps.get(&kind).copied(),
            });
        }
        Ok(allowance)
    }

    /// Does the work if the allowance has room for it. Work that fails is free.
    pub(crate) async fn metered<T>(
        &self,
        kind: Work,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        self.metered_if(kind, work, |_| true).await
    }

    /// Like [`Self::metered`], but the work is also free unless its outcome `is_usable`.
    pub(crate) async fn metered_if<T>(
        &self,
        kind: Work,
        work: impl Future<Output = Result<T>>,
        is_usable: fn(&T) -> bool,
    ) -> Result<T> {
        // The work can outlast the month, and a refund belongs to the month that was charged.
        let month = this_month();
        let cap = self.read_settings().await?.caps.get(&kind).copied();
        if !self.store.spend(&month, kind.as_str(), cap).await? {
            let cap = cap.unwrap_or(0);
            return Err(ModelsError::UsedUp { work: kind, cap }.into());
        }
        let outcome = work.await;
        if !outcome.as_ref().is_ok_and(is_usable) {
            self.store.refund(&month, kind.as_str()).await?;
        }
        outcome
    }
}
