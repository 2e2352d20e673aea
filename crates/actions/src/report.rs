//! Everything about an app, as `inspect` and `show` give it.

use footbridge_api::Warning;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::{Advice, LeftOut, Level, Paging, Policy, Release, Tool};

#[derive(Debug, Serialize)]
pub struct Report<'r> {
    pub name: &'r str,
    pub format: &'r str,
    pub base_url: Option<&'r str>,
    pub auth: String,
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
    pub left_out: Option<&'r LeftOut>,
}

impl Release {
    pub fn tool_list(&self) -> ToolList {
        ToolList {
            search: self.uses_search(),
            tools: self.tools().len(),
            characters: self.tools().iter().map(Tool::size).sum(),
        }
    }

    pub fn report(&self) -> Report<'_> {
        let app = self.app();
        let listed: rustc_hash::FxHashMap<_, _> =
            self.tools().iter().map(|tool| (tool.name.as_str(), tool)).collect();
        let action = |at: usize| {
            let compiled = self.compiled(at)?;
            let crate::Action { operation, settings } = compiled.action();
            let tool = listed.get(compiled.name()).map_or_else(|| compiled.tool(), |tool| (*tool).clone());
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
                left_out: settings.left_out.as_ref(),
            })
        };
        Report {
            name: &app.settings.name,
            format: &app.format,
            base_url: app.settings.base_url.as_deref(),
            auth: app.settings.auth.to_string(),
            policy: app.settings.policy,
            tool_list: self.tool_list(),
            actions: (0..app.actions.len()).filter_map(action).collect(),
            warnings: &app.warnings,
            advice: self.advice(),
        }
    }
}
