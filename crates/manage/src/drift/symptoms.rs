//! What real calls show of an API's changes, whatever its docs say.

use std::collections::BTreeSet;

use footbridge_api::Json;
use footbridge_domain::{Draft, Ending};
use footbridge_error::Result;
use footbridge_store::{CallDetails, CallFilter, CallRecord, Store};
use http::StatusCode;
use serde::Serialize;

/// Fewer failures in a row are an agent's wrong ids or values.
const IN_A_ROW: usize = 5;
/// This many failures in a row are enough where no argument can be to blame.
const IN_A_ROW_IF_BLAMELESS: usize = 3;
/// How many of an app's latest errors are looked at.
const RECENT_ERRORS: u32 = 1_000;
/// How many of an action's latest successes show what it used to accept.
const RECENT_SUCCESSES: u32 = 50;

/// What an API answers at an endpoint that it has dropped.
const MISSING: [StatusCode; 3] = [
    StatusCode::NOT_FOUND,
    StatusCode::METHOD_NOT_ALLOWED,
    StatusCode::GONE,
];
/// What an API answers to inputs that it does not take.
const REJECTED: [StatusCode; 2] = [StatusCode::BAD_REQUEST, StatusCode::UNPROCESSABLE_ENTITY];

#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Symptom {
    pub action: String,
    pub kind: SymptomKind,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SymptomKind {
    EndpointMissing,
    InputsRejected,
}

pub(super) async fn find(store: &Store, draft: &Draft) -> Result<Vec<Symptom>> {
    let app_id = &draft.record.id;
    let failed = CallFilter {
        outcome: Some(Ending::ApiError),
        ..CallFilter::default()
    };
    let all_errors = store.calls(app_id, &failed, RECENT_ERRORS).await?;

    let mut symptoms = Vec::new();
    for action in draft.app.actions_on() {
        let name = &action.settings.name;
        let errors: Vec<_> = all_errors
            .iter()
            .filter(|call| call.details.action == *name)
            .collect();
        if errors.len() < IN_A_ROW_IF_BLAMELESS {
            continue;
        }
        let succeeded = CallFilter {
            outcome: Some(Ending::Ok),
            action: Some(name.clone()),
            ..CallFilter::default()
        };
        let mut successes = store.calls(app_id, &succeeded, RECENT_SUCCESSES).await?;
        successes.retain(|call| call.outcome != Ending::Damaged);

        let history = History {
            action: name,
            errors,
            successes,
        };
        let symptom = history.missing_endpoint();
        if let Some(symptom) = symptom.or_else(|| history.rejected_inputs()) {
            symptoms.push(symptom);
        }
    }
    Ok(symptoms)
}

/// One action's latest calls, the newest first.
struct History<'c> {
    action: &'c str,
    errors: Vec<&'c CallRecord>,
    successes: Vec<CallRecord>,
}

impl History<'_> {
    fn missing_endpoint(&self) -> Option<Symptom> {
        let streak = self.streak(&MISSING);
        // A 404 to a call with arguments may only mean that an id was wrong.
        let may_be_wrong_ids = streak
            .iter()
            .any(|call| has_status(call, StatusCode::NOT_FOUND) && !input_names(call).is_empty());
        let needed = if may_be_wrong_ids {
            IN_A_ROW
        } else {
            IN_A_ROW_IF_BLAMELESS
        };
        let count = streak.len();
        if count < needed {
            return None;
        }
        let status = streak.first()?.status?;
        Some(Symptom {
            action: self.action.to_owned(),
            kind: SymptomKind::EndpointMissing,
            message: format!("Its last {count} calls all ended in {status}."),
        })
    }

    fn rejected_inputs(&self) -> Option<Symptom> {
        let streak = self.streak(&REJECTED);
        let same_values = self.count_once_accepted(&streak, |call| call.arguments.clone());
        let same_names = self.count_once_accepted(&streak, input_names);
        if same_values < IN_A_ROW_IF_BLAMELESS && same_names < IN_A_ROW {
            return None;
        }
        let count = streak.len();
        let status = streak.first()?.status?;
        Some(Symptom {
            action: self.action.to_owned(),
            kind: SymptomKind::InputsRejected,
            message: format!(
                "Its last {count} calls were rejected with {status}, with inputs that it used to \
                 accept."
            ),
        })
    }

    /// The latest errors, as far back as each has one of these statuses and no success is later.
    fn streak(&self, statuses: &[StatusCode]) -> Vec<&CallDetails> {
        let last_success = self.successes.first().map_or(0, |call| call.key.at);
        let mut streak = Vec::new();
        for error in &self.errors {
            let details = &error.details;
            let is_alike = statuses.iter().any(|status| has_status(details, *status));
            if error.key.at <= last_success || !is_alike {
                break;
            }
            streak.push(details);
        }
        streak
    }

    /// How many of the rejected calls have the same `feature` as some call that succeeded.
    fn count_once_accepted<T: Ord>(
        &self,
        rejected: &[&CallDetails],
        feature: impl Fn(&CallDetails) -> T,
    ) -> usize {
        let successes = self.successes.iter();
        let accepted: BTreeSet<T> = successes.map(|call| feature(&call.details)).collect();
        rejected
            .iter()
            .filter(|call| accepted.contains(&feature(call)))
            .count()
    }
}

fn has_status(call: &CallDetails, status: StatusCode) -> bool {
    call.status == Some(status.as_u16())
}

fn input_names(call: &CallDetails) -> BTreeSet<String> {
    let arguments = Json::parse(&call.arguments).unwrap_or_default();
    let members = arguments.members().iter();
    members.map(|(name, _)| name.to_string()).collect()
}
