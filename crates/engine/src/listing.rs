//! The tool list and search results, for one app's actions or several apps'.

use footbridge_app::{Level, REQUEST_CAPABILITY, RUN_ACTION, RUN_READ_ACTION, SEARCH_ACTIONS};
use rayon::prelude::*;
use serde_json::json;

use crate::{CompiledAction, Tool, ToolResult};

/// With more actions on, search replaces the list.
pub(crate) const MAX_LISTED: usize = 40;
/// What twenty actions may take of a list of 40,000 characters, also as a client prints it with spaces.
pub const LIST_ROOM: usize = 36_000;
/// What the schemas of one search result may take together, where they can be made that small.
const RESULT_ROOM: usize = 10_000;

/// The actions behind one address.
pub trait Catalog {
    fn uses_search(&self) -> bool;
    fn search(&self, request: &str, limit: usize) -> ToolResult;
    /// With the position of its app.
    fn look_up(&self, name: &str) -> Option<(usize, &CompiledAction)>;
    fn names(&self) -> impl Iterator<Item = &str> + Clone;
}

pub(crate) fn how_to_search() -> String {
    format!(
        "Find an action with {SEARCH_ACTIONS}, then run it with {RUN_READ_ACTION} or {RUN_ACTION}."
    )
}

/// Where the list is over its room, the largest tools give up detail first.
pub(crate) fn list(actions: &[&CompiledAction]) -> Vec<Tool> {
    let room = LIST_ROOM * actions.len().max(20) / 20;
    let mut tools: Vec<_> = actions.par_iter().map(|action| action.tool()).collect();
    for aim in [3_500, 2_500, 1_800, 1_200, 0] {
        if tools.iter().map(Tool::size).sum::<usize>() <= room {
            break;
        }
        let too_large = tools
            .par_iter_mut()
            .zip(actions)
            .filter(|(tool, _)| tool.size() > aim);
        too_large.for_each(|(tool, action)| *tool = action.tool_within(aim));
    }
    tools
}

/// `show` is given each tool with its place in `found`.
pub(crate) fn search_result(
    found: &[&CompiledAction],
    limit: usize,
    show: impl Fn(usize, Tool) -> Tool,
) -> ToolResult {
    let mut room = crate::MAX_RESULT_CHARS - 1_000;
    let described = found.iter().enumerate().map_while(|(place, action)| {
        let tool = show(place, if place == 0 { action.tool() } else { action.tool_within(RESULT_ROOM / found.len()) });
        room = room.checked_sub(tool.size())?;
        Some(json!({"name": tool.name, "description": tool.description, "level": action.level(), "input_schema": tool.input_schema}))
    });
    let actions: Vec<_> = described.collect();
    let note = match actions.len() {
        0 => Some(format!(
            "No action matches. Try other words, or report the need with {REQUEST_CAPABILITY}."
        )),
        shown
            if shown < found.len()
                || (shown == footbridge_search::MAX_RESULTS && limit > shown) =>
        {
            Some(format!(
                "Only the best {shown} fit in one result. Search with more exact words for others."
            ))
        }
        _ => None,
    };
    ToolResult {
        note,
        ..ToolResult::text(json!({"actions": actions}).to_string())
    }
}

/// `levels` are those of the actions.
pub(crate) fn search_tools(name: &str, levels: impl Iterator<Item = Level> + Clone) -> Vec<Tool> {
    let (count, highest) = (levels.clone().count(), levels.max().unwrap_or(Level::Read));
    let search = json!({"type": "object", "required": ["query"], "properties": {
        "query": {"type": "string", "description": "What you want to do, in a few plain words."},
        "limit": {"type": "integer", "minimum": 1, "maximum": footbridge_search::MAX_RESULTS, "description": "How many actions to give, from 1 to 20. Default 5"},
    }});
    let run = json!({"type": "object", "required": ["name"], "properties": {
        "name": {"type": "string", "description": format!("An action's name, from {SEARCH_ACTIONS}.")},
        "arguments": {"type": "object", "description": "The action's arguments, as its input_schema describes them."},
    }});
    let mut run_action = Tool::new(
        RUN_ACTION,
        &format!(
            "Runs an action of {name} that changes something. The user may be asked to approve it."
        ),
        run.clone(),
        highest.max(Level::Write),
    );
    run_action.annotations.destructive_hint = true;
    vec![
        Tool::new(
            SEARCH_ACTIONS,
            &format!(
                "Finds which of the {count} actions of {name} can do a task, and gives their arguments. Start here."
            ),
            search,
            Level::Read,
        ),
        Tool::new(
            RUN_READ_ACTION,
            &format!("Runs an action of {name} whose level is read. It changes nothing."),
            run,
            Level::Read,
        ),
        run_action,
    ]
}

pub(crate) fn request_capability() -> Tool {
    let schema = json!({"type": "object", "required": ["request"], "properties": {
        "request": {"type": "string", "description": "What the user wanted to do, in a sentence, with no private details."},
    }});
    let description = "Tells this app's owner that the user wanted something that no action does. It does not do that thing.";
    let mut tool = Tool::new(REQUEST_CAPABILITY, description, schema, Level::Write);
    tool.annotations.open_world_hint = false;
    tool
}
