//! Names the fields that an action hides, for those who review it or approve a call.

use footbridge_api::Operation;
use footbridge_app::Action;
use footbridge_redact::{Flagged, documented, flagged, without_anchor};

use crate::compiled::CompiledAction;
use crate::fields;
use crate::request::{Payload, Request};

impl CompiledAction {
    /// The fields that the docs describe and that are removed from answers.
    pub fn hidden_fields(&self) -> Vec<String> {
        let action = self.action();
        let mut fields: Vec<_> = self.app.hidden_in(&action.settings).cloned().collect();
        for secret in documented(&action.operation, &self.app.schemas) {
            if !self.hiding.shown.has_path(&secret.path) && !fields.contains(&secret.path) {
                fields.push(secret.path);
            }
        }
        for Flagged { path, flag } in flagged(&action.operation, &self.app.schemas) {
            let is_settled = self.hiding.is_shown(&path) || self.hiding.hidden.has_path(&path);
            let entry = format!("{path} (where {flag} is true)");
            if !is_settled && !fields.contains(&entry) {
                fields.push(entry);
            }
        }
        fields
    }

    /// The hidden fields that `request` would wipe: it replaces a whole record, which the agent saw
    /// without them.
    pub fn lost_fields(&self, request: &Request) -> Vec<String> {
        let operation = &self.action().operation;
        let Payload::Json { value, .. } = &request.payload else {
            return Vec::new();
        };
        if operation.method != "PUT" {
            return Vec::new();
        }
        let mut lost = Vec::new();
        for other in &self.app.actions {
            if other.operation.path == operation.path {
                lost.extend(self.unseen_in(other));
            }
        }
        lost.retain(|field| !fields::exists(value, field) && !self.is_read_only(operation, field));
        lost.sort();
        lost.dedup();
        lost
    }

    /// The fields that an agent did not see, if it got the record from this action.
    fn unseen_in(&self, action: &Action) -> Vec<String> {
        let hidden = self.app.hidden_in(&action.settings);
        let mut unseen: Vec<_> = hidden
            .map(|field| without_anchor(field).to_owned())
            .collect();
        for secret in documented(&action.operation, &self.app.schemas) {
            unseen.push(secret.path);
        }
        for shown in self.app.shown_in(&action.settings) {
            unseen.retain(|field| field != without_anchor(shown));
        }
        unseen
    }

    fn is_read_only(&self, operation: &Operation, field: &str) -> bool {
        let Some(body) = &operation.body else {
            return false;
        };
        let property = self.app.schemas.combined(body.schema).property(field);
        property.is_some_and(|property| property.is_read_only())
    }
}
