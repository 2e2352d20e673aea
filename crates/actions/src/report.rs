//! Everything about an app, as `inspect` and `show` give it.

use std::collections::BTreeMap;

use footbridge_api::Warning;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::{Advice, CredentialMode, InputSettings, LeftOut, Level, Paging, Policy, Release, Tool};

#[derive(Debug, Serialize)]
pub struct Report<'r> {
    pub name: &'r str,
    pub format: &'r str,
    pub base_url: Option<&'r str>,
    pub auth: String,
    pub description: &'r str,
    pub notes: &'r str,
    pub hosts: &'r [String],
    pub credentials: CredentialMode,
    pub timeout_seconds: u32,
    pub needs_review: bool,
    pub policy: Policy,
    pub tool_list: ToolList,
    pub actions: Vec<ActionReport<'r>>,
    pub warnings: &'r [Warning],
    pub advice: Vec<Advice>,
}

#[derive(Debug, Serialize)]
pub struct ToolList {
    pub search: bool,
    pub tools: usize,
    pub characters: usize,
}

#[derive(Debug, Serialize)]
pub struct ActionReport<'r> {
    pub name: &'r str,
    pub method: &'r str,
    pub path: &'r str,
    pub on: bool,
    pub level: Level,
    pub description: String,
    pub input_schema: Map<String, Value>,
    pub hidden: Vec<String>,
    pub untrusted: &'r [String],
    pub paging: Option<&'r Paging>,
    /// The owner's edits, by each input's key.
    pub inputs: &'r BTreeMap<String, InputSettings>,
    pub preview: Option<&'r crate::Preview>,
    /// A read at the same path, for a change that has no preview.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggested_preview: Option<&'r str>,
    pub left_out: Option<&'r LeftOut>,
    /// For written docs: where the endpoint, and each argument, was read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub input_lines: BTreeMap<&'r str, usize>,
}

impl Release {
    pub fn tool_list(&self) -> ToolList {
        ToolList {
            search: self.uses_search(),
            tools: self.tools().len(),
            characters: self.tools().iter().map(Tool::size).sum(),
        }
    }

    pub fn action_report(&self, at: usize) -> Option<ActionReport<'_>> {
        let compiled = self.compiled(at)?;
        let crate::Action { operation, settings } = compiled.action();
        let tool = self.shown_tool(compiled);
        Some(ActionReport {
            name: &settings.name,
            method: &operation.method,
            path: &operation.path,
            on: settings.is_on(),
            level: settings.level,
            description: tool.description,
            input_schema: tool.input_schema,
            hidden: compiled.hidden_fields(),
            untrusted: &settings.untrusted,
            paging: settings.paging.as_ref(),
            inputs: &settings.inputs,
            preview: settings.preview.as_ref(),
            suggested_preview: self.app().suggested_preview(compiled.action()),
            left_out: settings.left_out.as_ref(),
            line: operation.line,
            input_lines: compiled
                .argument_keys()
                .filter_map(|(name, key)| Some((name, *operation.input_lines.get(&key)?)))
                .collect(),
        })
    }

    pub fn report(&self) -> Report<'_> {
        let app = self.app();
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
            tool_list: self.tool_list(),
            actions: (0..app.actions.len()).filter_map(|at| self.action_report(at)).collect(),
            warnings: &app.warnings,
            advice: self.advice(),
        }
    }
}
