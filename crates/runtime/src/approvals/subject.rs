//! What an approval is bound to.

use footbridge_app::Action;
use footbridge_domain::hashed;
use footbridge_engine::Request;
use footbridge_engine::stable_text::{quoted, quoted_option};

use super::request::ApprovalRequest;
use crate::access::Access;
use crate::seal::digest;

/// One caller's request, or their ordered list of requests.
pub(crate) struct Subject<'s> {
    /// For a batch, that of its first call that asks.
    pub access: &'s Access,
    pub fingerprint: [u8; 32],
    only_request: Option<&'s Request>,
}

impl<'s> Subject<'s> {
    pub fn of_call(access: &'s Access, request: &'s Request) -> Self {
        Self {
            access,
            fingerprint: request.fingerprint(),
            only_request: Some(request),
        }
    }

    /// Two apps can send the same request with different credentials, so each call's app counts.
    pub fn of_batch(access: &'s Access, calls: &[(&Access, &Request)]) -> Self {
        let parts: Vec<_> = calls
            .iter()
            .map(|(access, request)| digest(&[access.app.id.as_bytes(), &request.fingerprint()]))
            .collect();
        Self {
            access,
            fingerprint: digest(&[b"batch", parts.as_flattened()]),
            only_request: None,
        }
    }

    /// The same for every asking about these requests by this caller.
    pub(super) fn binding(&self) -> [u8; 32] {
        digest(&[
            self.access.caller.id.as_bytes(),
            self.access.app.id.as_bytes(),
            &self.fingerprint,
        ])
    }

    pub(super) fn is_asked_by(&self, question: &ApprovalRequest) -> bool {
        match question.fingerprint {
            Some(fingerprint) => fingerprint == self.fingerprint,
            None => self
                .only_request
                .is_some_and(|request| request.describe() == question.request),
        }
    }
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
