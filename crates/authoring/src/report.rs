//! Everything about an app, as `inspect` and `show` give it.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::OnceLock;

use footbridge_api::{SourceFormat, Warning};
use footbridge_app::{
    Action, CredentialMode, InputSettings, LeftOut, Level, Paging, Policy, ShownPreview,
};
use footbridge_engine::{Release, ToolList};
use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use crate::Advice;
use crate::advice::advice;

#[derive(Serialize)]
pub struct Report<'r> {
    pub name: &'r str,
    pub format: &'r SourceFormat,
    pub base_url: Option<&'r str>,
    pub auth: String,
    pub description: &'r str,
    pub notes: &'r str,
    pub hosts: &'r [String],
    pub credentials: CredentialMode,
    pub timeout_seconds: u32,
    pub needs_review: bool,
    pub policy: Policy,
    pub scripts: bool,
    pub tool_list: ToolList,
    pub actions: Vec<ActionReport<'r>>,
    pub warnings: &'r [Warning],
    pub advice: Vec<Advice>,
}

/// Its details are worked out on first use: a summary of thousands of actions shows none of them.
pub struct ActionReport<'r> {
    pub name: &'r str,
    pub method: &'r str,
    pub path: &'r str,
    pub on: bool,
    /// Whether it is a tool of its own in the list.
    pub listed: bool,
    pub level: Level,
    pub left_out: Option<&'r LeftOut>,
    /// For written docs: where the endpoint was read.
    pub line: Option<usize>,
    release: &'r Release,
    action: &'r Action,
    details: OnceLock<Box<ActionDetails<'r>>>,
}

#[derive(Debug, Serialize)]
pub struct ActionDetails<'r> {
    pub description: String,
    #[serde(skip_serializing_if = "<[String]>::is_empty")]
    pub phrases: &'r [String],
    pub input_schema: Map<String, Value>,
    pub hidden: Vec<String>,
    pub untrusted: &'r [String],
    pub paging: Option<&'r Paging>,
    /// The owner's edits, by each input's key.
    pub inputs: &'r BTreeMap<String, InputSettings>,
    pub preview: Option<ShownPreview<'r>>,
    /// A read at the same path, for a change that has no preview.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggested_preview: Option<&'r str>,
    /// For written docs: where each argument was read.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub input_lines: BTreeMap<String, usize>,
}

impl<'r> Deref for ActionReport<'r> {
    type Target = ActionDetails<'r>;

    fn deref(&self) -> &Self::Target {
        self.details
            .get_or_init(|| Box::new(action_details(self.release, self.action)))
    }
}

/// An action's report as JSON has it. The order of the fields is the order of the keys.
#[derive(Serialize)]
struct WrittenAction<'r> {
    name: &'r str,
    method: &'r str,
    path: &'r str,
    on: bool,
    listed: bool,
    level: Level,
    #[serde(flatten)]
    details: ActionDetails<'r>,
    left_out: Option<&'r LeftOut>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
}

/// Keeps no details, so that writing many actions holds those of only one.
impl Serialize for ActionReport<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let written = WrittenAction {
            name: self.name,
            method: self.method,
            path: self.path,
            on: self.on,
            listed: self.listed,
            level: self.level,
            details: action_details(self.release, self.action),
            left_out: self.left_out,
            line: self.line,
        };
        written.serialize(serializer)
    }
}

/// `at` is the action's position in the app.
pub fn action_report(release: &Release, at: usize) -> Option<ActionReport<'_>> {
    let action = release.app().actions.get(at)?;
    let Action {
        operation,
        settings,
        ..
    } = action;
    Some(ActionReport {
        name: &settings.name,
        method: &operation.method,
        path: &operation.path,
        on: settings.is_on(),
        listed: release.is_listed(action),
        level: settings.level,
        left_out: settings.left_out.as_ref(),
        line: operation.line,
        release,
        action,
        details: OnceLock::new(),
    })
}

fn action_details<'r>(release: &'r Release, action: &'r Action) -> ActionDetails<'r> {
    let Action {
        operation,
        settings,
        ..
    } = action;
    let compiled = release.compile(action);
    let tool = release.shown_tool(&compiled);
    let mut input_lines = BTreeMap::new();
    for (argument, key) in compiled.argument_keys() {
        if let Some(line) = operation.input_lines.get(&key) {
            input_lines.insert(argument.to_owned(), *line);
        }
    }
    let preview = settings.preview.as_ref();
    ActionDetails {
        description: tool.description,
        phrases: &settings.phrases,
        input_schema: tool.input_schema,
        hidden: compiled.hidden_fields(),
        untrusted: &settings.untrusted,
        paging: settings.paging.as_ref(),
        inputs: &settings.inputs,
        preview: preview.map(|preview| release.app().shown_preview(preview)),
        suggested_preview: release.suggested_preview(action),
        input_lines,
    }
}

pub fn report(release: &Release) -> Report<'_> {
    let app = release.app();
    Report {
        name: &app.settings.name,
        format: &app.source.format,
        base_url: app.settings.base_url.as_deref(),
        auth: app.settings.auth.to_string(),
        description: &app.settings.description,
        notes: &app.settings.notes,
        hosts: &app.settings.hosts,
        credentials: app.settings.credentials,
        timeout_seconds: app.settings.timeout_seconds,
        needs_review: app.settings.needs_review,
        policy: app.settings.policy,
        scripts: app.settings.scripts,
        tool_list: release.tool_list(),
        actions: (0..app.actions.len())
            .filter_map(|at| action_report(release, at))
            .collect(),
        warnings: &app.warnings,
        advice: advice(release),
    }
}
