//! The tool list and search results, for one app's actions or several apps'.

use footbridge_app::{Level, REQUEST_CAPABILITY, RUN_ACTION, RUN_READ_ACTION, SEARCH_ACTIONS};
use footbridge_search::{DEFAULT_RESULTS, MAX_RESULTS};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::{CompiledAction, MAX_RESULT_CHARS, Tool, ToolResult};

/// A search reads this much of a request, which is far more than anyone needs to say.
pub(crate) const MAX_REQUEST_LENGTH: usize = 2_000;
/// With more actions on, search replaces the list.
pub(crate) const MAX_LISTED: usize = 40;
/// What twenty actions may take of a list of 40,000 characters, also as a client prints it with
/// spaces.
pub const LIST_ROOM: usize = 36_000;
const ACTIONS_IN_LIST_ROOM: usize = 20;
/// The sizes that the largest tools are cut to, one after the other, until the list fits.
const SHRINKING_AIMS: [usize; 5] = [3_500, 2_500, 1_800, 1_200, 0];
/// What the schemas of one search result may take together, where they can be made that small.
const RESULT_ROOM: usize = 10_000;
/// What a search result keeps free for its note and the JSON around its tools.
const ROOM_FOR_NOTE: usize = 1_000;

/// The actions behind one address.
pub trait Catalog {
    fn uses_search(&self) -> bool;
    fn search(&self, request: &str, limit: usize) -> ToolResult;
    /// The action with this tool name, and the position of its app.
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
    let room = LIST_ROOM * actions.len().max(ACTIONS_IN_LIST_ROOM) / ACTIONS_IN_LIST_ROOM;
    let mut tools: Vec<_> = actions.par_iter().map(|action| action.tool()).collect();
    for aim in SHRINKING_AIMS {
        if tools.iter().map(Tool::size).sum::<usize>() <= room {
            break;
        }
        tools
            .par_iter_mut()
            .zip(actions)
            .for_each(|(tool, action)| {
                if tool.size() > aim {
                    *tool = action.tool_within(aim);
                }
            });
    }
    tools
}

/// The best match has its whole schema. `show` is given each tool with its place in `found`.
pub(crate) fn search_result(
    found: &[&CompiledAction],
    limit: usize,
    show: impl Fn(usize, Tool) -> Tool,
) -> ToolResult {
    let mut room = MAX_RESULT_CHARS - ROOM_FOR_NOTE;
    let mut actions = Vec::new();
    for (place, action) in found.iter().enumerate() {
        let tool = match place {
            0 => action.tool(),
            _ => action.tool_within(RESULT_ROOM / found.len()),
        };
        let tool = show(place, tool);
        let Some(left) = room.checked_sub(tool.size()) else {
            break;
        };
        room = left;
        actions.push(json!({
            "name": tool.name,
            "description": tool.description,
            "level": action.level(),
            "input_schema": tool.input_schema,
        }));
    }

    let shown = actions.len();
    let mut result = ToolResult::text(json!({"actions": actions}).to_string());
    if shown == 0 {
        result.note = Some(format!(
            "No action matches. Try other words, or report the need with {REQUEST_CAPABILITY}."
        ));
    } else if shown < found.len() || (shown == MAX_RESULTS && limit > shown) {
        result.note = Some(format!(
            "Only the best {shown} fit in one result. Search with more exact words for others."
        ));
    }
    result
}

/// The tools that stand in for the list. `levels` are those of the actions.
pub(crate) fn search_tools(name: &str, levels: impl Iterator<Item = Level> + Clone) -> Vec<Tool> {
    let count = levels.clone().count();
    let highest = levels.max().unwrap_or(Level::Read);

    let description = format!(
        "Finds which of the {count} actions of {name} can do a task, and gives their arguments. \
        Start here."
    );
    let search = Tool::new(SEARCH_ACTIONS, &description, search_schema(), Level::Read);

    let description = format!("Runs an action of {name} whose level is read. It changes nothing.");
    let read = Tool::new(RUN_READ_ACTION, &description, run_schema(), Level::Read);

    let description = format!(
        "Runs an action of {name} that changes something. The user may be asked to approve it."
    );
    let level = highest.max(Level::Write);
    let mut change = Tool::new(RUN_ACTION, &description, run_schema(), level);
    change.annotations.destructive_hint = true;

    vec![search, read, change]
}

fn search_schema() -> Value {
    let about_limit =
        format!("How many actions to give, from 1 to {MAX_RESULTS}. Default {DEFAULT_RESULTS}");
    json!({
        "type": "object",
        "required": ["query"],
        "properties": {
            "query": {
                "type": "string",
                "description": "What you want to do, in a few plain words.",
            },
            "limit": {
                "type": "integer",
                "minimum": 1,
                "maximum": MAX_RESULTS,
                "description": about_limit,
            },
        },
    })
}

fn run_schema() -> Value {
    json!({
        "type": "object",
        "required": ["name"],
        "properties": {
            "name": {
                "type": "string",
                "description": format!("An action's name, from {SEARCH_ACTIONS}."),
            },
            "arguments": {
                "type": "object",
                "description": "The action's arguments, as its input_schema describes them.",
            },
        },
    })
}

pub(crate) fn request_capability() -> Tool {
    let about_request = "What the user wanted to do, in a sentence, with no private details.";
    let schema = json!({
        "type": "object",
        "required": ["request"],
        "properties": {"request": {"type": "string", "description": about_request}},
    });
    let description = "Tells this app's owner that the user wanted something that no action does. \
        It does not do that thing.";
    let mut tool = Tool::new(REQUEST_CAPABILITY, description, schema, Level::Write);
    tool.annotations.open_world_hint = false;
    tool
}
