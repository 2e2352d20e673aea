//! What one action keeps from agents.

use footbridge_api::{Json, Template};
use footbridge_app::inputs::Input;
use footbridge_app::{Action, App};
use footbridge_redact::{
    ANCHOR, Documented, FieldSet, Redactor, documented, is_endpoint_for_secrets, split_list,
    without_anchor,
};

use super::selectors;
use crate::outline::{self, FieldNode};
use crate::{CompiledAction, Credential, Payload, Request, fields};

/// The fields in which APIs wrap a record or a list, often without a word in their docs.
const ENVELOPES: [&str; 8] = [
    "data", "items", "results", "result", "records", "value", "rows", "entries",
];

pub(crate) struct Hiding {
    pub hidden: FieldSet,
    pub shown: FieldSet,
    /// The endpoint is about tokens or keys, so that even a field named `value` holds one.
    pub is_about_secrets: bool,
    /// The keys of the inputs that filter by a hidden field.
    pub(super) withheld: Vec<String>,
}

impl Hiding {
    pub fn new(app: &App, action: &Action, template: &Template) -> Self {
        let documented = documented(&action.operation, &app.schemas);
        let mut paths = hidden_paths(app, action);
        paths.extend(documented.iter().filter_map(Documented::marked).cloned());
        let mut hiding = Self {
            hidden: FieldSet::new(&paths),
            shown: FieldSet::new(app.shown_in(&action.settings)),
            is_about_secrets: is_endpoint_for_secrets(template),
            withheld: Vec::new(),
        };
        hiding.withheld = selectors::filters_on_hidden(app, action, &hiding, &documented);
        hiding
    }

    /// Whether agents must not have the input, because a hidden value could be guessed with it.
    pub fn withholds(&self, input: &Input) -> bool {
        !input.required && self.is_filter(input)
    }

    pub(super) fn is_filter(&self, input: &Input) -> bool {
        !self.withheld.is_empty() && self.withheld.contains(&input.key())
    }
}

/// The owner's entries, with the other places where the field of an anchored one can turn up.
fn hidden_paths(app: &App, action: &Action) -> Vec<String> {
    let mut paths = Vec::new();
    for entry in app.hidden_in(&action.settings) {
        // An app's file can hold several names in one entry.
        paths.extend(
            split_list(entry)
                .filter(|part| part != entry)
                .map(str::to_owned),
        );
        paths.push(entry.clone());
    }
    let anchored: Vec<_> = paths
        .iter()
        .filter_map(|path| path.strip_prefix(ANCHOR))
        .map(str::to_owned)
        .collect();
    if anchored.is_empty() {
        return paths;
    }
    let tree = outline::documented_fields(&action.operation, &app.schemas);
    let nodes = FieldNode::flattened(&tree);
    let is_documented = |path: &str| {
        nodes
            .iter()
            .any(|node| node.path.eq_ignore_ascii_case(path))
    };
    let list = action
        .settings
        .paging
        .as_ref()
        .and_then(|paging| paging.items.as_deref());
    for path in &anchored {
        for envelope in ENVELOPES.into_iter().chain(list) {
            if !is_documented(envelope) || !is_documented(path) {
                paths.push(format!("{ANCHOR}{envelope}.{path}"));
            }
        }
        // The tree shows a record inside its own kind only once, so one box stands for every depth.
        for node in &nodes {
            let rest = node
                .repeats
                .as_ref()
                .and_then(|above| path.strip_prefix(above.as_str()));
            paths.extend(rest.map(|rest| format!("{}.{rest}", node.name)));
        }
    }
    paths
}

/// For logs: the value without anything that looks like a secret.
pub fn without_secrets(value: &mut Json<'_>, credential: Option<&Credential>) {
    let nothing = FieldSet::default();
    let text = value.to_text();
    let echoes = credential.map(|credential| &credential.echoes);
    Redactor::new(&nothing, &nothing, echoes).redact_json(value, &text);
}

impl CompiledAction {
    /// The hidden fields that `request` would wipe: it replaces a whole record, which the agent saw without them.
    pub fn lost_fields(&self, request: &Request) -> Vec<String> {
        let (own, graph) = (&self.action().operation, &self.app.schemas);
        let Payload::Json { value, .. } = &request.payload else {
            return Vec::new();
        };
        let is_same_record =
            |other: &&Action| own.method == "PUT" && other.operation.path == own.path;
        let mut lost = Vec::new();
        for Action {
            operation,
            settings,
        } in self.app.actions.iter().filter(is_same_record)
        {
            let secrets = documented(operation, graph)
                .into_iter()
                .map(|secret| secret.path);
            lost.extend(
                self.app
                    .hidden_in(settings)
                    .map(|field| without_anchor(field).to_owned())
                    .chain(secrets)
                    .filter(|field| {
                        self.app
                            .shown_in(settings)
                            .all(|own| without_anchor(own) != field)
                    }),
            );
        }
        let is_read_only = |field: &str| {
            own.body
                .as_ref()
                .and_then(|body| graph.combined(body.schema).property(field))
                .is_some_and(|property| property.is_read_only())
        };
        lost.retain(|field| !fields::exists(value, field) && !is_read_only(field));
        lost.sort();
        lost.dedup();
        lost
    }

    /// The fields that the docs describe and that are removed from answers.
    pub fn hidden_fields(&self) -> Vec<String> {
        let documented = documented(&self.action().operation, &self.app.schemas)
            .into_iter()
            .map(|secret| secret.path);
        let own: Vec<_> = self
            .app
            .hidden_in(&self.action().settings)
            .cloned()
            .collect();
        let documented: Vec<_> = documented
            .filter(|path| !self.hiding.shown.has_path(path) && !own.contains(path))
            .collect();
        [own, documented].concat()
    }
}
