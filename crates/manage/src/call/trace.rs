//! A call's record, as it grows along the call path.

use std::sync::Arc;
use std::time::{Duration, Instant};

use footbridge_actions::Credential;
use footbridge_store::{CallDetails, CallKey, CallRecord, Ending};

use super::{Call, Stop, refuse};
use crate::journal::loggable;
use crate::{Access, LiveApp, Registry};

#[derive(Default)]
pub(super) struct Trace {
    pub started: Option<Instant>,
    /// Set once a change may have been recorded.
    pub key: Option<CallKey>,
    /// Whether it surely was, so that it could be sent.
    pub is_recorded: bool,
    pub outcome: Ending,
    pub details: CallDetails,
    pub credential: Option<Arc<Credential>>,
    /// The arguments of the action itself, where `run_action` held them.
    pub inner_arguments: Option<String>,
    pub is_preview: bool,
    /// Arguments that the action lacks. One may be a secret under a misspelt name.
    pub unknown: Vec<String>,
}

impl Trace {
    pub fn new(access: &Access, live: &LiveApp, tool: &str) -> Self {
        let details = CallDetails {
            who: access.caller.name.clone(),
            action: format!("{tool:.64}"),
            release: live.number,
            ..CallDetails::default()
        };
        Self {
            details,
            started: Some(Instant::now()),
            ..Self::default()
        }
    }

    pub fn record(&mut self, registry: &Registry, access: &Access, call: &Call<'_>) -> CallRecord {
        let arguments = loggable(
            self.inner_arguments.as_deref().unwrap_or(call.arguments),
            self.credential.as_deref(),
            &self.unknown,
        );
        let key = self
            .key
            .take()
            .unwrap_or_else(|| registry.journal.key(&access.app.id));
        CallRecord {
            key,
            outcome: self.outcome,
            details: CallDetails {
                arguments,
                milliseconds: self
                    .started
                    .map_or(0, |started| started.elapsed().as_millis() as u64),
                ..self.details.clone()
            },
        }
    }

    /// No change is sent that the log would not know of.
    pub async fn record_before_sending(
        &mut self,
        registry: &Registry,
        access: &Access,
        call: &Call<'_>,
        patience: Duration,
    ) -> Result<(), Stop> {
        let record = CallRecord {
            outcome: Ending::Unknown,
            ..self.record(registry, access, call)
        };
        // A write that seems to fail may have landed, and the refusal must then replace it.
        self.key = Some(record.key.clone());
        if registry.is_in_contact() {
            match registry.journal.write_now(&record, patience).await {
                Ok(()) => {
                    self.is_recorded = true;
                    return Ok(());
                }
                Err(error) => tracing::error!("{error}"),
            }
        }
        Err(refuse(format!(
            "{} was not run: the change could not be recorded, so nothing was sent. Try again later.",
            self.details.action
        )))
    }
}
