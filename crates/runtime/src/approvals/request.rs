//! A question to a person about one call.

use std::time::Duration;

use footbridge_app::{Action, Level};
use footbridge_domain::{hashed, hex};
use footbridge_engine::stable_text::{quoted, quoted_option};
use footbridge_engine::{Previewed, Request, escape_invisible};
use serde::{Deserialize, Serialize};

use crate::access::Access;
use crate::seal::digest;

/// For how long a question waits, and for how long an answer does.
pub(crate) const LIFETIME: Duration = Duration::from_secs(600);
/// For one person. More would only be an agent in a loop.
pub(super) const MAX_WAITING: usize = 50;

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
    /// The whole request as the person reads it.
    pub request: String,
    /// Of the request's very bytes, which are all that an answer is good for. Two requests can read
    /// alike, as with either kind of line break. A question stored in format 5 has none.
    #[serde(default)]
    pub(crate) fingerprint: Option<[u8; 32]>,
    pub preview: Option<Previewed>,
    /// What "always allow" is remembered under, where that may be chosen.
    #[serde(rename = "habit")]
    pub standing_key: Option<String>,
    pub is_approved: Option<bool>,
}

impl ApprovalRequest {
    pub(super) fn is_about(&self, request: &Request) -> bool {
        match self.fingerprint {
            Some(fingerprint) => fingerprint == request.fingerprint(),
            None => self.request == request.describe(),
        }
    }

    pub(crate) fn as_text(&self) -> String {
        let mut preview = String::new();
        if let Some(previewed) = &self.preview {
            preview.push_str("\n\nAs it is now:");
            for row in &previewed.rows {
                preview.push_str(&format!("\n{}: {}", row.field, row.now));
                if let Some(new) = &row.new {
                    preview.push_str(&format!(" -> {new}"));
                }
            }
        }
        let Self {
            action,
            app,
            stakes,
            request,
            ..
        } = self;
        let preview = escape_invisible(&preview);
        format!(
            "Allow {action} in {app}? {stakes} This exact request will be sent:\n\n\
             {request}{preview}"
        )
    }
}

/// The same for every asking about one request by one caller.
pub(super) fn page_key(access: &Access, fingerprint: &[u8; 32]) -> String {
    let parts = [
        access.caller.id.as_bytes(),
        access.app.id.as_bytes(),
        fingerprint,
    ];
    format!("{:.32}", hex(&digest(&parts)))
}

/// What a standing approval is stored under. A change to this loses people's choices.
pub(crate) fn standing_key(caller_id: &str, app_id: &str, action: &Action) -> String {
    let operation = &action.operation;
    let operation_id = quoted_option(operation.id.as_deref());
    // Of several actions at one endpoint, each has an approval of its own.
    let endpoint = match operation.id {
        Some(_) => quoted(&operation.identity()),
        None => quoted(action.id.as_str()),
    };
    hashed(&format!(
        "({}, {}, {endpoint}, {operation_id})",
        quoted(caller_id),
        quoted(app_id)
    ))
}
