//! What one action keeps from agents.

use footbridge_api::Template;

use super::{Documented, documented, is_endpoint_for_secrets, is_filter_on};
use crate::fields::FieldSet;
use crate::inputs::Input;
use crate::{Action, App, Compiled, Payload, Request, secrets};

pub(crate) struct Hiding {
    pub hidden: FieldSet,
    pub shown: FieldSet,
    /// The endpoint is about tokens or keys, so that even a field named `value` holds one.
    pub is_about_secrets: bool,
    documented: Vec<Documented>,
}

impl Hiding {
    pub fn new(app: &App, action: &Action, template: &Template) -> Self {
        let documented = documented(&action.operation, &app.schemas);
        let marked = documented.iter().filter_map(Documented::marked);
        Self {
            hidden: FieldSet::new(app.hidden_in(&action.settings).chain(marked)),
            shown: FieldSet::new(app.shown_in(&action.settings)),
            is_about_secrets: is_endpoint_for_secrets(template),
            documented,
        }
    }

    /// Whether agents must not have the input, because a hidden value could be guessed with it.
    pub fn withholds(&self, input: &Input) -> bool {
        is_filter_on(input, &self.documented) && !self.shown.has_path(&input.wire)
    }
}

impl Compiled {
    /// The hidden fields that `request` would wipe: it replaces a whole record, which the agent saw without them.
    pub fn lost_fields(&self, request: &Request) -> Vec<String> {
        let (own, graph) = (&self.action().operation, &self.app.schemas);
        let Payload::Json { value, .. } = &request.payload else { return Vec::new() };
        let is_same_record = |other: &&Action| own.method == "PUT" && other.operation.path == own.path;
        let mut fields = Vec::new();
        for Action { operation, settings } in self.app.actions.iter().filter(is_same_record) {
            let secrets = secrets::documented(operation, graph).into_iter().map(|secret| secret.path);
            fields.extend(
                self.app
                    .hidden_in(settings)
                    .cloned()
                    .chain(secrets)
                    .filter(|field| self.app.shown_in(settings).all(|own| own != field)),
            );
        }
        let is_read_only = |field: &str| {
            own.body
                .as_ref()
                .and_then(|body| graph.combined(body.schema).property(field))
                .is_some_and(|property| property.is_read_only())
        };
        fields.retain(|field| !crate::fields::exists(value, field) && !is_read_only(field));
        fields.sort();
        fields.dedup();
        fields
    }

    /// The fields that the docs describe and that are removed from answers.
    pub fn hidden_fields(&self) -> Vec<String> {
        let documented = secrets::documented(&self.action().operation, &self.app.schemas)
            .into_iter()
            .map(|secret| secret.path);
        let own: Vec<_> = self.app.hidden_in(&self.action().settings).cloned().collect();
        let documented: Vec<_> =
            documented.filter(|path| !self.hiding.shown.has_path(path) && !own.contains(path)).collect();
        [own, documented].concat()
    }
}
