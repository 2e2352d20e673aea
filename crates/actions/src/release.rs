//! An app as agents see it: fixed, shared, and with each part worked out on first use.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use serde_json::json;

use crate::search::Index;
use crate::sign_in::CredentialInputs;
use crate::{Action, App, Compiled, Decision, Level, Tool, ToolMode, inputs, words};

pub const REQUEST_CAPABILITY: &str = "request_capability";
pub const SEARCH_ACTIONS: &str = "search_actions";
pub const RUN_READ_ACTION: &str = "run_read_action";
pub const RUN_ACTION: &str = "run_action";
pub(crate) const BUILT_IN_TOOLS: [&str; 4] =
    [REQUEST_CAPABILITY, SEARCH_ACTIONS, RUN_READ_ACTION, RUN_ACTION];

/// With more actions on, search replaces the list.
const MAX_LISTED: usize = 40;
/// What twenty actions may take of a list of 40,000 characters, also as a client prints it with spaces.
pub(crate) const LIST_ROOM: usize = 36_000;

pub struct Release {
    app: Arc<App>,
    /// The actions that are on and not blocked.
    callable: FxHashMap<String, usize>,
    compiled: Vec<OnceLock<Box<Compiled>>>,
    credentials: CredentialInputs,
    tools: OnceLock<Vec<Tool>>,
    needed: OnceLock<Vec<String>>,
    index: OnceLock<Index>,
}

impl Release {
    pub fn new(app: App) -> Self {
        let is_callable = |action: &Action| {
            action.settings.is_on() && app.settings.policy.decide(action.settings.level) != Decision::Block
        };
        let callable = app.actions.iter().enumerate().filter(|(_, action)| is_callable(action));
        Self {
            callable: callable.map(|(at, action)| (action.settings.name.clone(), at)).collect(),
            compiled: app.actions.iter().map(|_| OnceLock::new()).collect(),
            credentials: CredentialInputs::new(
                &app.settings.auth,
                &app.schemes,
                app.actions.iter().map(|action| &action.operation),
            ),
            tools: OnceLock::new(),
            needed: OnceLock::new(),
            index: OnceLock::new(),
            app: Arc::new(app),
        }
    }

    /// With one tool for each action, however many there are.
    pub fn listed(mut app: App) -> Self {
        app.settings.tools = ToolMode::List;
        Self::new(app)
    }

    pub fn app(&self) -> &App {
        &self.app
    }

    /// The action of this name, if agents may call it.
    pub fn action(&self, name: &str) -> Option<&Compiled> {
        self.compiled(*self.callable.get(name)?)
    }

    /// For the owner: why an action of this name exists and cannot be called.
    pub fn why_not_callable(&self, name: &str) -> Option<String> {
        let settings = &self
            .app
            .actions
            .iter()
            .find(|action| action.settings.name == name && self.action(name).is_none())?
            .settings;
        Some(match &settings.left_out {
            Some(left_out) => format!("{name} is switched off. {}", left_out.detail),
            None => format!("{name} is blocked by the app's policy for the level {}.", settings.level),
        })
    }

    /// Any action by its position, on or not.
    pub fn compiled(&self, at: usize) -> Option<&Compiled> {
        let action = self.app.actions.get(at)?;
        Some(
            self.compiled
                .get(at)?
                .get_or_init(|| Box::new(Compiled::new(&self.app, action, &self.credentials))),
        )
    }

    /// The actions that agents may call, with their positions, in the source's order.
    pub fn callable(&self) -> impl Iterator<Item = (usize, &Action)> + Clone {
        self.app
            .actions
            .iter()
            .enumerate()
            .filter(|(at, action)| self.callable.get(&action.settings.name) == Some(at))
    }

    pub fn uses_search(&self) -> bool {
        match self.app.settings.tools {
            ToolMode::Auto => self.app.actions_on().nth(MAX_LISTED).is_some(),
            ToolMode::List => false,
            ToolMode::Search => true,
        }
    }

    pub fn tools(&self) -> &[Tool] {
        self.tools.get_or_init(|| {
            let mut tools = if self.uses_search() { self.search_tools() } else { self.listed_actions() };
            tools.push(request_capability());
            tools
        })
    }

    /// A read that takes no input. One that needs a sign-in, and is about the user, shows most of a credential.
    pub fn plain_read(&self) -> Option<&Compiled> {
        let reads = self
            .callable()
            .filter(|(_, action)| action.settings.level == Level::Read)
            .filter_map(|(at, _)| self.compiled(at));
        let is_about_user = |read: &Compiled| {
            words::any_in("me my current whoami self account profile", &words::split(read.name()))
        };
        reads
            .filter(|read| read.slots.iter().all(|slot| slot.argument().is_none() || !slot.input.required))
            .min_by_key(|read| {
                (!App::needs_sign_in(&read.action().operation), !is_about_user(read), read.slots.len())
            })
    }

    /// As it is in the list, where it may have given up detail.
    pub fn shown_tool(&self, action: &Compiled) -> Tool {
        self.listed_tool(action.name()).map_or_else(|| action.tool(), Tool::clone)
    }

    /// The list is in the order of the actions.
    fn listed_tool(&self, name: &str) -> Option<&Tool> {
        let (wanted, tools) = (self.callable.get(name)?, self.tools());
        let found = tools.binary_search_by_key(wanted, |tool| {
            self.callable.get(&tool.name).copied().unwrap_or(usize::MAX)
        });
        tools.get(found.ok()?)
    }

    /// The required inputs of the callable actions, without case or separators.
    pub fn needed(&self) -> &[String] {
        self.needed.get_or_init(|| {
            let inputs =
                self.callable().flat_map(|(_, action)| inputs::of(&action.operation, &self.app.schemas));
            let is_reference = |input: &inputs::Input| {
                input.place == footbridge_api::Place::Path || words::squash(&input.wire).ends_with("id")
            };
            let mut names: Vec<_> = inputs
                .filter(|input| input.required && is_reference(input))
                .map(|input| words::squash(&input.wire))
                .collect();
            names.sort();
            names.dedup();
            names
        })
    }

    pub(crate) fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::new(self))
    }

    /// What an agent is told when it connects.
    pub fn instructions(&self) -> String {
        let settings = &self.app.settings;
        let how = self.uses_search().then(|| {
            format!(
                "Find an action with {SEARCH_ACTIONS}, then run it with {RUN_READ_ACTION} or {RUN_ACTION}."
            )
        });
        let parts = [
            format!("Actions for {}. {}", settings.name, settings.description).trim().to_owned(),
            settings.notes.clone(),
        ];
        parts.into_iter().chain(how).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
    }

    /// Where the list is over its room, the largest tools give up detail first.
    fn listed_actions(&self) -> Vec<Tool> {
        let actions: Vec<_> = self.callable().filter_map(|(at, _)| self.compiled(at)).collect();
        let room = LIST_ROOM * actions.len().max(20) / 20;
        let mut tools: Vec<_> = actions.iter().map(|action| action.tool()).collect();
        for aim in [3_500, 2_500, 1_800, 1_200, 0] {
            if tools.iter().map(Tool::size).sum::<usize>() <= room {
                break;
            }
            for (tool, action) in tools.iter_mut().zip(&actions).filter(|(tool, _)| tool.size() > aim) {
                *tool = action.tool_within(aim);
            }
        }
        tools
    }

    fn search_tools(&self) -> Vec<Tool> {
        let (name, count) = (&self.app.settings.name, self.callable.len());
        let search = json!({"type": "object", "required": ["query"], "properties": {
            "query": {"type": "string", "description": "What you want to do, in a few plain words."},
            "limit": {"type": "integer", "minimum": 1, "maximum": crate::search::MAX_RESULTS, "description": "How many actions to give, from 1 to 20. Default 5"},
        }});
        let run = json!({"type": "object", "required": ["name"], "properties": {
            "name": {"type": "string", "description": format!("An action's name, from {SEARCH_ACTIONS}.")},
            "arguments": {"type": "object", "description": "The action's arguments, as its input_schema describes them."},
        }});
        let highest = self.callable().map(|(_, action)| action.settings.level).max().unwrap_or(Level::Read);
        let mut run_action = Tool::new(
            RUN_ACTION,
            &format!("Runs an action of {name} that changes something. The user may be asked to approve it."),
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
}

fn request_capability() -> Tool {
    let schema = json!({"type": "object", "required": ["request"], "properties": {
        "request": {"type": "string", "description": "What the user wanted to do, in a sentence, with no private details."},
    }});
    let description = "Tells this app's owner that the user wanted something that no action does. It does not do that thing.";
    let mut tool = Tool::new(REQUEST_CAPABILITY, description, schema, Level::Write);
    tool.annotations.open_world_hint = false;
    tool
}
