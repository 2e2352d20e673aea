//! An app's latest calls, with what agents asked for and got wrong.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use footbridge_api::Json;
use footbridge_domain::{Ending, rfc_3339};
use footbridge_error::Result;
use footbridge_store::{CallFilter, CallRecord, Store};
use serde::Serialize;

/// How many of the latest calls with wrong arguments are counted.
const COUNTED_REFUSALS: u32 = 2_000;
/// The requests and the wrong inputs are short lists beside the calls.
const LISTED: u32 = 20;
/// What the log holds as the approval of a call that asked no one.
const NO_APPROVAL_NEEDED: &str = "not_needed";

/// Which calls to list. Times are microseconds since 1970.
#[derive(Debug, Clone, Default)]
pub struct CallQuery {
    pub outcome: Option<Ending>,
    pub who: Option<String>,
    pub action: Option<String>,
    pub since: Option<i64>,
    pub before: Option<i64>,
    pub limit: u32,
}

#[derive(Debug, Serialize)]
pub struct CallLog {
    /// The calls that the query asks for, the newest first. The other lists do not depend on it.
    pub calls: Vec<LoggedCall>,
    pub capability_requests: Vec<LoggedCall>,
    /// The commonest first.
    pub wrong_inputs: Vec<WrongInput>,
}

#[derive(Debug, Serialize)]
pub struct LoggedCall {
    /// The exact time, from which a query for older calls goes on.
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

#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct WrongInput {
    pub action: String,
    pub input: String,
    pub count: usize,
}

impl LoggedCall {
    /// What the user answered, if they were asked.
    pub fn user_answer(&self) -> Option<&str> {
        let approval = self.approval.as_deref();
        approval.filter(|approval| *approval != NO_APPROVAL_NEEDED)
    }

    /// For a capability request: what the agent asked for.
    pub fn request(&self) -> &Json<'static> {
        self.arguments.get("request").unwrap_or(&self.arguments)
    }

    fn from_record(record: CallRecord) -> Self {
        let details = record.details;
        // Arguments that had to be cut are not JSON.
        let arguments = Json::parse(&details.arguments)
            .unwrap_or(Json::string(&details.arguments))
            .to_static();
        Self {
            at: record.key.at,
            time: rfc_3339(record.key.at),
            who: details.who,
            action: details.action,
            release: details.release,
            outcome: record.outcome,
            approval: details.approval,
            status: details.status,
            milliseconds: details.milliseconds,
            bytes: details.bytes,
            arguments,
        }
    }
}

pub(super) async fn read(store: &Store, app_id: &str, query: CallQuery) -> Result<CallLog> {
    let filter = CallFilter {
        outcome: query.outcome,
        who: query.who,
        action: query.action,
        since: query.since,
        before: query.before,
    };
    let calls = store.calls(app_id, &filter, query.limit).await?;
    let requests = store
        .calls(app_id, &ending_in(Ending::Requested), LISTED)
        .await?;
    let refusals = store
        .calls(app_id, &ending_in(Ending::Invalid), COUNTED_REFUSALS)
        .await?;
    Ok(CallLog {
        calls: calls.into_iter().map(LoggedCall::from_record).collect(),
        capability_requests: requests.into_iter().map(LoggedCall::from_record).collect(),
        wrong_inputs: commonest_wrong_inputs(refusals),
    })
}

fn ending_in(outcome: Ending) -> CallFilter {
    CallFilter {
        outcome: Some(outcome),
        ..CallFilter::default()
    }
}

fn commonest_wrong_inputs(refusals: Vec<CallRecord>) -> Vec<WrongInput> {
    let mut counts = BTreeMap::<(String, String), usize>::new();
    for refusal in refusals {
        for input in refusal.details.wrong_inputs {
            let action = refusal.details.action.clone();
            *counts.entry((action, input)).or_default() += 1;
        }
    }
    let mut wrong_inputs = Vec::new();
    for ((action, input), count) in counts {
        wrong_inputs.push(WrongInput {
            action,
            input,
            count,
        });
    }
    wrong_inputs.sort_by_key(|wrong| Reverse(wrong.count));
    wrong_inputs.truncate(LISTED as usize);
    wrong_inputs
}
