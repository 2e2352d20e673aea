//! A call's record, as it grows along the call path.

use std::sync::Arc;
use std::time::{Duration, Instant};

use footbridge_api::Json;
use footbridge_domain::Ending;
use footbridge_engine::{Credential, without_secrets};
use footbridge_store::{CallDetails, CallKey, CallRecord};

use super::outcome::MAX_ARGUMENT_BYTES;
use crate::access::Access;
use crate::live::LiveApp;

/// The log keeps no more of a call's arguments.
const MAX_LOGGED_BYTES: usize = 4_000;

pub(super) struct CallRecordBuilder<'c> {
    pub outcome: Ending,
    pub details: CallDetails,
    /// The credential that the call used, which must not reach the log by way of an argument.
    pub credential: Option<Arc<Credential>>,
    /// Arguments that the action lacks. One may be a secret under a misspelt name.
    pub unknown_arguments: Vec<String>,
    /// Set once a change may have been recorded, so that its outcome takes that row's place.
    pub key: Option<CallKey>,
    /// Whether the change surely was recorded, so that it could be sent.
    pub is_recorded: bool,
    arguments: std::borrow::Cow<'c, str>,
    started: Instant,
}

/// How a call got past the policy, in the log's words.
#[derive(Clone, Copy)]
pub(super) enum Approval {
    NotNeeded,
    Approved,
    Always,
    Denied,
}

impl<'c> CallRecordBuilder<'c> {
    pub fn new(access: &Access, live: &LiveApp, tool: &str, arguments: &'c str) -> Self {
        Self {
            outcome: Ending::Refused,
            details: CallDetails {
                who: access.caller.name.clone(),
                action: format!("{tool:.64}"),
                release: live.number,
                ..CallDetails::default()
            },
            credential: None,
            unknown_arguments: Vec::new(),
            key: None,
            is_recorded: false,
            arguments: arguments.into(),
            started: Instant::now(),
        }
    }

    /// For a call through `run_action`, which is logged as a call of the action itself.
    pub fn set_action(&mut self, name: &str, arguments: &Json<'_>) {
        self.details.action = name.to_owned();
        self.arguments = arguments.to_text().into();
    }

    pub fn set_approval(&mut self, approval: Approval) {
        let word = match approval {
            Approval::NotNeeded => "not_needed",
            Approval::Approved => "approved",
            Approval::Always => "always",
            Approval::Denied => "denied",
        };
        self.details.approval = Some(word.into());
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn build(&self, key: CallKey, outcome: Ending) -> CallRecord {
        let details = CallDetails {
            arguments: self.loggable_arguments(),
            milliseconds: self.elapsed().as_millis() as u64,
            ..self.details.clone()
        };
        CallRecord {
            key,
            outcome,
            details,
        }
    }

    fn loggable_arguments(&self) -> String {
        let written = Some(&*self.arguments).filter(|text| text.len() <= MAX_ARGUMENT_BYTES);
        let Some(mut value) = written.and_then(|text| Json::parse(text).ok()) else {
            return "(not readable)".into();
        };
        without_secrets(&mut value, self.credential.as_deref());
        for name in &self.unknown_arguments {
            if let Some(unknown) = value.get_mut(name) {
                *unknown = Json::string("…");
            }
        }
        let mut text = value.to_text();
        if text.len() > MAX_LOGGED_BYTES {
            text.truncate(text.floor_char_boundary(MAX_LOGGED_BYTES));
            text.push('…');
        }
        text
    }
}
