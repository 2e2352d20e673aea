//! An app as agents see it: fixed, shared, and with each part worked out on first use.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use footbridge_api::{Place, words};
use footbridge_app::inputs::{Inputs, SharedBodies};
use footbridge_app::preview::{can_preview, lacks_preview};
use footbridge_app::{Action, App, Decision, Level, ToolMode};
use footbridge_search::Index;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::bind::Rivals;
use crate::listing::{self, Catalog, MAX_LISTED};
use crate::sign_in::CredentialInputs;
use crate::{CompiledAction, Tool, ToolResult};

#[derive(Debug, Serialize)]
pub struct ToolList {
    pub search: bool,
    pub tools: usize,
    pub characters: usize,
}

pub struct Release {
    app: Arc<App>,
    /// The actions that are on and not blocked.
    callable: FxHashMap<String, usize>,
    compiled: Vec<OnceLock<Box<CompiledAction>>>,
    credentials: CredentialInputs,
    rivals: Arc<OnceLock<Rivals>>,
    bodies: SharedBodies,
    /// The position of the first read at each path.
    reads: OnceLock<FxHashMap<String, usize>>,
    tools: OnceLock<Vec<Tool>>,
    needed: OnceLock<Vec<String>>,
    index: OnceLock<Index>,
}

impl Release {
    pub fn new(app: App) -> Self {
        let is_callable = |action: &Action| {
            action.settings.is_on()
                && app.settings.policy.decide(action.settings.level) != Decision::Block
        };
        let callable = app
            .actions
            .iter()
            .enumerate()
            .filter(|(_, action)| is_callable(action));
        Self {
            callable: callable
                .map(|(at, action)| (action.settings.name.clone(), at))
                .collect(),
            compiled: app.actions.iter().map(|_| OnceLock::new()).collect(),
            credentials: CredentialInputs::new(
                &app.settings.auth,
                &app.schemes,
                app.actions.iter().map(|action| &action.operation),
            ),
            rivals: Arc::default(),
            bodies: SharedBodies::default(),
            reads: OnceLock::new(),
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
    pub fn action(&self, name: &str) -> Option<&CompiledAction> {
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
            None => format!(
                "{name} is blocked by the app's policy for the level {}.",
                settings.level
            ),
        })
    }

    /// Any action by its position, on or not.
    pub fn compiled(&self, at: usize) -> Option<&CompiledAction> {
        let action = self.app.actions.get(at)?;
        Some(
            self.compiled
                .get(at)?
                .get_or_init(|| Box::new(self.compile(action))),
        )
    }

    /// Keeps nothing, for a walk over all of an app's actions.
    pub fn compile(&self, action: &Action) -> CompiledAction {
        CompiledAction::new(&self.app, action, &self.credentials, self.rivals.clone())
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
            let mut tools = match self.uses_search() {
                true => listing::search_tools(
                    &self.app.settings.name,
                    self.callable().map(|(_, action)| action.settings.level),
                ),
                false => {
                    let places: Vec<_> = self.callable().map(|(at, _)| at).collect();
                    listing::list(
                        &places
                            .into_par_iter()
                            .filter_map(|at| self.compiled(at))
                            .collect::<Vec<_>>(),
                    )
                }
            };
            tools.push(listing::request_capability());
            tools
        })
    }

    pub fn tool_list(&self) -> ToolList {
        ToolList {
            search: self.uses_search(),
            tools: self.tools().len(),
            characters: self.tools().iter().map(Tool::size).sum(),
        }
    }

    /// A read that takes no input. One that needs a sign-in, and is about the user, shows most of a credential.
    pub fn plain_read(&self) -> Option<&CompiledAction> {
        let reads = self
            .callable()
            .filter(|(_, action)| action.settings.level == Level::Read)
            .filter_map(|(at, _)| self.compiled(at));
        let is_about_user = |read: &CompiledAction| {
            words::any_in(
                "me my current whoami self account profile",
                &words::split(read.name()),
            )
        };
        reads
            .filter(|read| read.slots.iter().all(|slot| !slot.is_required()))
            .min_by_key(|read| {
                (
                    !App::needs_sign_in(&read.action().operation),
                    !is_about_user(read),
                    read.slots.len(),
                )
            })
    }

    /// As it is in the list, where it may have given up detail.
    pub fn shown_tool(&self, action: &CompiledAction) -> Tool {
        self.listed_tool(action.name())
            .map_or_else(|| action.tool(), Tool::clone)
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
            let mut names = BTreeSet::new();
            for (_, action) in self.callable() {
                let inputs = self.inputs(action);
                let references = inputs.passing(|input, _| {
                    input.required
                        && (input.place == Place::Path
                            || words::squash(&input.wire).ends_with("id"))
                });
                names.extend(references.map(|input| words::squash(&input.wire)));
            }
            names.into_iter().collect()
        })
    }

    pub fn inputs<'r>(&'r self, action: &'r Action) -> Inputs<'r> {
        self.bodies.inputs(&action.operation, &self.app.schemas)
    }

    /// As [`App::suggested_preview`], for a walk over all actions.
    pub fn suggested_preview(&self, change: &Action) -> Option<&str> {
        let reads = self.reads.get_or_init(|| {
            let reads = self
                .app
                .actions
                .iter()
                .enumerate()
                .filter(|(_, action)| can_preview(action));
            reads
                .rev()
                .map(|(at, read)| (read.operation.path.clone(), at))
                .collect()
        });
        let at = reads
            .get(&change.operation.path)
            .filter(|_| lacks_preview(change))?;
        Some(&self.app.actions.get(*at)?.settings.name)
    }

    pub(crate) fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let callable: Vec<_> = self.callable().collect();
            Index::new(&self.app, &callable, &self.bodies)
        })
    }

    /// What an agent is told when it connects.
    pub fn instructions(&self) -> String {
        let settings = &self.app.settings;
        let how = self.uses_search().then(listing::how_to_search);
        let parts = [
            format!("Actions for {}. {}", settings.name, settings.description)
                .trim()
                .to_owned(),
            settings.notes.clone(),
        ];
        parts
            .into_iter()
            .chain(how)
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join("\n\n")
    }
}

impl Catalog for Release {
    fn uses_search(&self) -> bool {
        self.uses_search()
    }

    fn search(&self, request: &str, limit: usize) -> ToolResult {
        let found = self.find(request, limit.min(footbridge_search::MAX_RESULTS));
        listing::search_result(
            &found
                .iter()
                .filter_map(|at| self.compiled(*at))
                .collect::<Vec<_>>(),
            limit,
            |_, tool| tool,
        )
    }

    fn look_up(&self, name: &str) -> Option<(usize, &CompiledAction)> {
        Some((0, self.action(name)?))
    }

    fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.callable()
            .map(|(_, action)| action.settings.name.as_str())
    }
}

impl Release {
    /// The positions of the callable actions that best fit a request. An action's exact name comes first.
    pub fn find(&self, request: &str, limit: usize) -> Vec<usize> {
        self.find_among(request, limit, &|_| true)
            .into_iter()
            .map(|(at, _)| at)
            .collect()
    }

    pub(crate) fn find_among(
        &self,
        request: &str,
        limit: usize,
        is_offered: &dyn Fn(usize) -> bool,
    ) -> Vec<(usize, f64)> {
        let request = request
            .get(..request.floor_char_boundary(2_000))
            .unwrap_or_default();
        let as_name = words::split(request).join("_");
        let mut found = self.index().find(request, limit, is_offered);
        if let Some((named, _)) = self
            .callable()
            .find(|(at, action)| action.settings.name == as_name && is_offered(*at))
        {
            found.retain(|(at, _)| *at != named);
            found.insert(0, (named, f64::MAX));
            found.truncate(limit);
        }
        found
    }
}
