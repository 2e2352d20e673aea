//! What real calls show of an API's changes, whatever its docs say.

use std::collections::BTreeSet;

use footbridge_api::Json;
use footbridge_store::{CallDetails, CallFilter, Draft, Ending};
use serde::Serialize;

use super::Workspace;
use crate::Error;

/// Fewer failures in a row are an agent's wrong ids or values.
const IN_A_ROW: usize = 5;
/// Enough where no argument can be to blame.
const IN_A_ROW_IF_PLAIN: usize = 3;
const RECENT_ERRORS: u32 = 1_000;

#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Symptom {
    pub action: String,
    /// `endpoint_missing` or `inputs_rejected`.
    pub kind: &'static str,
    pub message: String,
}

fn names(call: &CallDetails) -> BTreeSet<String> {
    Json::parse(&call.arguments)
        .unwrap_or_default()
        .members()
        .iter()
        .map(|(name, _)| name.to_string())
        .collect()
}

impl Workspace {
    pub(super) async fn symptoms(
        &self,
        Draft { record, app }: &Draft,
    ) -> Result<Vec<Symptom>, Error> {
        let filter = |outcome, action: Option<&String>| CallFilter {
            outcome: Some(outcome),
            action: action.cloned(),
            ..CallFilter::default()
        };
        let errors = self
            .store
            .calls(&record.id, &filter(Ending::ApiError, None), RECENT_ERRORS)
            .await?;
        let mut symptoms = Vec::new();
        for name in app.actions_on().map(|action| &action.settings.name) {
            let own: Vec<_> = errors
                .iter()
                .filter(|call| call.details.action == *name)
                .collect();
            if own.len() < IN_A_ROW_IF_PLAIN {
                continue;
            }
            let mut accepted = self
                .store
                .calls(&record.id, &filter(Ending::Ok, Some(name)), 50)
                .await?;
            accepted.retain(|call| call.outcome != Ending::Damaged);
            let since = accepted.first().map_or(0, |last| last.key.at);
            let streak = |statuses: &'static [u16]| {
                let failures = own.iter().take_while(move |call| {
                    call.key.at > since
                        && call
                            .details
                            .status
                            .is_some_and(|status| statuses.contains(&status))
                });
                failures.map(|call| &call.details).collect::<Vec<_>>()
            };
            let (missing, rejected) = (streak(&[404, 405, 410]), streak(&[400, 422]));
            let is_plain = missing
                .iter()
                .all(|call| call.status != Some(404) || names(call).is_empty());
            let worked = |is_alike: fn(&CallDetails, &CallDetails) -> bool| {
                rejected
                    .iter()
                    .filter(|call| {
                        accepted
                            .iter()
                            .any(|earlier| is_alike(call, &earlier.details))
                    })
                    .count()
            };
            let status = own
                .first()
                .and_then(|call| call.details.status)
                .unwrap_or_default();
            if missing.len()
                >= if is_plain {
                    IN_A_ROW_IF_PLAIN
                } else {
                    IN_A_ROW
                }
            {
                symptoms.push(Symptom {
                    action: name.clone(),
                    kind: "endpoint_missing",
                    message: format!("Its last {} calls all ended in {status}.", missing.len()),
                });
            } else if worked(|one, other| one.arguments == other.arguments) >= IN_A_ROW_IF_PLAIN
                || worked(|one, other| names(one) == names(other)) >= IN_A_ROW
            {
                let message = format!(
                    "Its last {} calls were rejected with {status}, with inputs that it used to accept.",
                    rejected.len()
                );
                symptoms.push(Symptom {
                    action: name.clone(),
                    kind: "inputs_rejected",
                    message,
                });
            }
        }
        Ok(symptoms)
    }
}
