//! What a model's call stands for, whether it names a tool of the list or runs an action by name.

use footbridge_api::Json;
use footbridge_app::{RUN_ACTION, RUN_READ_ACTION};
use footbridge_engine::{Release, RunByName};

use crate::conversation::ToolCall;

pub(crate) struct Pick {
    /// The call as the model made it.
    pub call: ToolCall,
    /// The action, or else the tool.
    pub name: String,
    pub arguments: String,
    /// Why the action would not be run by the tool that was called.
    pub refusal: Option<String>,
}

impl Pick {
    pub fn new(release: &Release, call: ToolCall) -> Self {
        let mut pick = Self {
            name: call.name.clone(),
            arguments: call.arguments.clone(),
            refusal: None,
            call,
        };
        if release.uses_search()
            && let Some(run) = run_by_name(&pick.call)
        {
            if let Some(action) = release.action(&run.name) {
                pick.refusal = run.check_level(action.level()).err();
            }
            pick.arguments = run.arguments.to_text();
            pick.name = run.name;
        }
        pick
    }
}

fn run_by_name(call: &ToolCall) -> Option<RunByName<'_>> {
    if ![RUN_ACTION, RUN_READ_ACTION].contains(&call.name.as_str()) {
        return None;
    }
    RunByName::read(&call.name, Json::parse(&call.arguments).ok()?).ok()
}

impl ToolCall {
    /// The action that the call runs by name, if it goes through one of the tools for that.
    pub fn action_run(&self) -> Option<String> {
        Some(run_by_name(self)?.name)
    }
}
