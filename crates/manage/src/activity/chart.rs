//! An app's calls over time.

use footbridge_domain::Ending;
use footbridge_error::Result;
use footbridge_store::{CallFilter, DAY, Store, now};
use serde::Serialize;

const HOUR: i64 = DAY / 24;
/// A bar's median is that of this many of its latest calls, so that a busy app costs no more.
const TIMED_CALLS: u32 = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Period {
    Day,
    Week,
    Month,
}

/// The calls in one stretch of time.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Bar {
    /// In microseconds since 1970.
    pub start: i64,
    pub calls: i64,
    pub errors: i64,
    /// The median time of the latest successful calls.
    pub milliseconds: u64,
}

impl Period {
    fn length(self) -> i64 {
        match self {
            Self::Day => DAY,
            Self::Week => 7 * DAY,
            Self::Month => 30 * DAY,
        }
    }

    /// Each width gives 24 to 30 bars.
    fn bar_width(self) -> i64 {
        match self {
            Self::Day => HOUR,
            Self::Week => 6 * HOUR,
            Self::Month => DAY,
        }
    }
}

pub(super) async fn bars(store: &Store, app_id: &str, period: Period) -> Result<Vec<Bar>> {
    let width = period.bar_width();
    let end = (now() / width + 1) * width;
    let since = end - period.length();
    let buckets = store.buckets(app_id, since, width).await?;

    let mut bars = Vec::new();
    for index in 0..period.length() / width {
        let start = since + index * width;
        let mut bar = Bar {
            start,
            ..Bar::default()
        };
        if let Some(bucket) = buckets.iter().find(|bucket| bucket.start == start) {
            bar.calls = bucket.calls;
            bar.errors = bucket.errors;
            bar.milliseconds = median_milliseconds(store, app_id, start, start + width).await?;
        }
        bars.push(bar);
    }
    Ok(bars)
}

async fn median_milliseconds(store: &Store, app_id: &str, start: i64, end: i64) -> Result<u64> {
    let filter = CallFilter {
        outcome: Some(Ending::Ok),
        since: Some(start),
        before: Some(end),
        ..CallFilter::default()
    };
    let mut calls = store.calls(app_id, &filter, TIMED_CALLS).await?;
    calls.retain(|call| call.outcome != Ending::Damaged);
    calls.sort_by_key(|call| call.details.milliseconds);
    let middle = calls.get(calls.len() / 2);
    Ok(middle.map_or(0, |call| call.details.milliseconds))
}
