//! What one action keeps from agents.

use std::cell::LazyCell;

use footbridge_api::{Json, Place, Schemas, Template, words};
use footbridge_app::inputs::{self, Input};
use footbridge_app::{Action, App, Level};
use footbridge_redact::{
    ANCHOR, Documented, FieldSet, Redactor, Trail, documented, is_endpoint_for_secrets, last_step,
    split_list,
};

use super::likeness::{Likeness, compares, likeness};
use crate::field_tree::{FieldNode, documented_fields};
use crate::sign_in::Credential;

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
    pub withheld: Vec<String>,
}

impl Hiding {
    pub fn new(app: &App, action: &Action, template: &Template) -> Self {
        let secrets = documented(&action.operation, &app.schemas);
        let mut paths = hidden_paths(app, action);
        paths.extend(secrets.iter().filter_map(Documented::marked).cloned());
        let mut hiding = Self {
            hidden: FieldSet::new(&paths),
            shown: FieldSet::new(app.shown_in(&action.settings)),
            is_about_secrets: is_endpoint_for_secrets(template),
            withheld: Vec::new(),
        };
        hiding.withheld = hiding.filters(action, &app.schemas, &secrets);
        hiding
    }

    /// Whether agents must not have the input, because a hidden value could be guessed with it.
    pub fn withholds(&self, input: &Input) -> bool {
        !input.required && self.is_filter(input)
    }

    pub fn is_filter(&self, input: &Input) -> bool {
        !self.withheld.is_empty() && self.withheld.contains(&input.key())
    }

    /// The keys of the inputs whose name says that they filter by a hidden field or a secret.
    fn filters(&self, action: &Action, graph: &Schemas, secrets: &[Documented]) -> Vec<String> {
        let operation = &action.operation;
        let is_read = action.settings.level == Level::Read;
        let has_inputs = !operation.parameters.is_empty() || (is_read && operation.body.is_some());
        if !has_inputs || (self.hidden.is_empty() && secrets.is_empty()) {
            return Vec::new();
        }
        let tree = LazyCell::new(|| documented_fields(operation, graph));
        let paging = action.settings.paging.as_ref();
        let paging_key = paging.and_then(|paging| paging.input.as_ref());
        // Where a record is made or replaced, an input with the field's own name is its new value.
        let takes_data = !is_read && matches!(operation.method.as_str(), "POST" | "PUT");
        let mut keys = Vec::new();
        for input in inputs::of(operation, graph) {
            let can_filter = input.place == Place::Query || (is_read && input.place == Place::Body);
            if !can_filter || paging_key == Some(&input.key()) {
                continue;
            }
            let letters = words::squash(&input.wire);
            let is_on_field = |path: &str| {
                let name = words::squash(last_step(path));
                let is_new_value = takes_data && letters == name;
                letters.contains(&name)
                    && !is_new_value
                    && self.is_meant_by(&input.wire, path, &tree)
            };
            let is_on_secret = |secret: &Documented| {
                !input.required
                    && !self.shown.has_path(&secret.path)
                    && compares(&input.wire, secret)
            };
            if secrets.iter().any(is_on_secret) || self.hidden.paths().any(is_on_field) {
                keys.push(input.key());
            }
        }
        keys
    }

    pub fn is_shown(&self, path: &str) -> bool {
        let is_shown =
            |trail: &Trail<'_>| self.shown.has(trail) && !self.hidden.has_anchored(trail);
        Trail::along(path, None, |trail| trail.is_some_and(is_shown))
    }

    /// Whether `name` means the hidden field at `path`, and no field that agents may see.
    pub fn is_meant_by(&self, name: &str, path: &str, tree: &[FieldNode]) -> bool {
        if self.is_shown(path) {
            return false;
        }
        if path.contains('.') && likeness(name, last_two_steps(path)) >= Likeness::Nested {
            return true;
        }
        let mut visible = FieldNode::flattened(tree);
        visible.retain(|node| !self.hidden.has_path(&node.path) || self.is_shown(&node.path));
        let is_compared = |field: &str| likeness(name, field) == Likeness::Compared;
        let depth = |path: &str| path.matches('.').count();
        let means_visible = match likeness(name, last_step(path)) {
            Likeness::None => return false,
            Likeness::Begins => visible.iter().any(|node| is_compared(&node.name)),
            Likeness::Nested => visible
                .iter()
                .any(|node| node.path.contains('.') && is_compared(&node.path)),
            Likeness::Compared => visible
                .iter()
                .any(|node| is_compared(&node.name) && depth(&node.path) <= depth(path)),
        };
        !means_visible
    }
}

fn last_two_steps(path: &str) -> &str {
    match path.rmatch_indices('.').nth(1) {
        Some((dot, _)) => path.split_at(dot + 1).1,
        None => path,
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
    let tree = documented_fields(&action.operation, &app.schemas);
    let nodes = FieldNode::flattened(&tree);
    let is_documented = |path: &str| {
        nodes
            .iter()
            .any(|node| node.path.eq_ignore_ascii_case(path))
    };
    let paging = action.settings.paging.as_ref();
    let list = paging.and_then(|paging| paging.items.as_deref());
    for path in &anchored {
        for envelope in ENVELOPES.into_iter().chain(list) {
            if !is_documented(envelope) || !is_documented(path) {
                paths.push(format!("{ANCHOR}{envelope}.{path}"));
            }
        }
        // The tree shows a record inside its own kind only once, so one box stands for every depth.
        for node in &nodes {
            if let Some(above) = &node.repeats
                && let Some(rest) = path.strip_prefix(above.as_str())
            {
                paths.push(format!("{}.{rest}", node.name));
            }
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
