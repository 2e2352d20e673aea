//! What agents did with an app, and what they could not do.

use std::collections::BTreeMap;

use footbridge_api::Json;
use footbridge_store::{AppRecord, Bucket, CallFilter, CallRecord, Ending, now};
use serde::Serialize;

use super::{Workspace, time};
use crate::Error;

/// How many of the latest refusals are counted.
const COUNTED_REFUSALS: u32 = 2_000;
const LISTED: usize = 20;

#[derive(Debug, Serialize)]
pub struct Activity {
    pub calls: Vec<LoggedCall>,
    pub capability_requests: Vec<LoggedCall>,
    pub wrong_inputs: Vec<WrongInput>,
}

#[derive(Debug, Serialize)]
pub struct LoggedCall {
    #[serde(skip)]
    pub at: i64,
    pub time: String,
    pub who: String,
    pub action: String,
    pub release: Option<i64>,
    pub outcome: Ending,
    pub approval: Option<String>,
    pub status: Option<u16>,
    pub milliseconds: u64,
    pub bytes: usize,
    pub arguments: Json<'static>,
}

#[derive(Debug, Serialize)]
pub struct WrongInput {
    pub action: String,
    pub input: String,
    pub count: usize,
}

impl From<CallRecord> for LoggedCall {
    fn from(
        CallRecord {
            key,
            outcome,
            details,
        }: CallRecord,
    ) -> Self {
        Self {
            at: key.at,
            time: time(key.at),
            arguments: Json::parse(&details.arguments)
                .unwrap_or(Json::string(&details.arguments))
                .to_static(),
            who: details.who,
            action: details.action,
            release: details.release,
            outcome,
            approval: details.approval,
            status: details.status,
            milliseconds: details.milliseconds,
            bytes: details.bytes,
        }
    }
}

/// One bar of the charts.
#[derive(Debug, Clone, Copy, Default)]
pub struct Bar {
    pub bucket: Bucket,
    /// The median of its latest successful calls.
    pub milliseconds: u64,
}

impl Workspace {
    /// `count` bars of `width` microseconds, the last of which is now.
    pub async fn bars(&self, app: &AppRecord, count: i64, width: i64) -> Result<Vec<Bar>, Error> {
        let since = (now() / width + 1 - count) * width;
        let (known, mut bars) = (self.store.buckets(&app.id, since, width).await?, Vec::new());
        for start in (0..count).map(|index| since + index * width) {
            let bucket = known
                .iter()
                .find(|bucket| bucket.start == start)
                .copied()
                .unwrap_or(Bucket {
                    start,
                    ..Bucket::default()
                });
            let filter = CallFilter {
                outcome: Some(Ending::Ok),
                since: Some(start),
                before: Some(start + width),
                ..CallFilter::default()
            };
            let calls = if bucket.calls == 0 {
                Vec::new()
            } else {
                self.store.calls(&app.id, &filter, 200).await?
            };
            let mut times: Vec<_> = calls
                .iter()
                .filter(|call| call.outcome == Ending::Ok)
                .map(|call| call.details.milliseconds)
                .collect();
            times.sort();
            bars.push(Bar {
                bucket,
                milliseconds: times.get(times.len() / 2).copied().unwrap_or(0),
            });
        }
        Ok(bars)
    }

    /// `filter` and `limit` apply to the calls.
    pub async fn activity(
        &self,
        app: &AppRecord,
        filter: &CallFilter,
        limit: u32,
    ) -> Result<Activity, Error> {
        let only = |outcome| CallFilter {
            outcome: Some(outcome),
            ..CallFilter::default()
        };
        let mut counts = BTreeMap::<_, usize>::new();
        for CallRecord { details, .. } in self
            .store
            .calls(&app.id, &only(Ending::Invalid), COUNTED_REFUSALS)
            .await?
        {
            details
                .wrong_inputs
                .into_iter()
                .for_each(|input| *counts.entry((details.action.clone(), input)).or_default() += 1);
        }
        let mut wrong_inputs: Vec<_> = counts
            .into_iter()
            .map(|((action, input), count)| WrongInput {
                action,
                input,
                count,
            })
            .collect();
        wrong_inputs.sort_by_key(|wrong| std::cmp::Reverse(wrong.count));
        wrong_inputs.truncate(LISTED);
        let logged = |calls: Vec<CallRecord>| calls.into_iter().map(LoggedCall::from).collect();
        Ok(Activity {
            calls: logged(self.store.calls(&app.id, filter, limit).await?),
            capability_requests: logged(
                self.store
                    .calls(&app.id, &only(Ending::Requested), LISTED as u32)
                    .await?,
            ),
            wrong_inputs,
        })
    }
}
