//! An app as agents see it: fixed, shared, and with each part worked out on first use.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use footbridge_api::{Place, words};
use footbridge_app::inputs::{Inputs, SharedBodies};
use footbridge_app::preview::{can_preview, lacks_preview};
use footbridge_app::text::first_bytes;
use footbridge_app::{Action, App, Decision, Level, ToolMode};
use footbridge_search::{Index, MAX_RESULTS};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::conflicting_routes::ConflictingRoutes;
use crate::listing::{self, Catalog, MAX_LISTED, MAX_REQUEST_LENGTH};
use crate::sign_in::CredentialInputs;
use crate::slot::Slot;
use crate::{CompiledAction, Tool, ToolResult};

/// A read with one of these in its name is about whoever is signed in.
const ABOUT_USER: &str = "me my current whoami self account profile";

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
    conflicting_routes: Arc<OnceLock<ConflictingRoutes>>,
    bodies: SharedBodies,
    /// The position of the first read at each path.
    reads: OnceLock<FxHashMap<String, usize>>,
    tools: OnceLock<Vec<Tool>>,
    needed: OnceLock<Vec<String>>,
    index: OnceLock<Index>,
}

impl Release {
    pub fn new(app: App) -> Self {
        let mut callable = FxHashMap::default();
        for (position, Action { settings, .. }) in app.actions.iter().enumerate() {
            if settings.is_on() && app.settings.policy.decide(settings.level) != Decision::Block {
                callable.insert(settings.name.clone(), position);
            }
        }
        Self {
            callable,
            compiled: app.actions.iter().map(|_| OnceLock::new()).collect(),
            credentials: CredentialInputs::new(
                &app.settings.auth,
                &app.schemes,
                app.actions.iter().map(|action| &action.operation),
            ),
            conflicting_routes: Arc::default(),
            bodies: SharedBodies::default(),
            reads: OnceLock::new(),
            tools: OnceLock::new(),
            needed: OnceLock::new(),
            index: OnceLock::new(),
            app: Arc::new(app),
        }
    }

    /// A release with one tool for each action, however many there are.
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
        if self.callable.contains_key(name) {
            return None;
        }
        let mut all_settings = self.app.actions.iter().map(|action| &action.settings);
        let settings = all_settings.find(|settings| settings.name == name)?;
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
        let compiled = self.compiled.get(at)?;
        Some(compiled.get_or_init(|| Box::new(self.compile(action))))
    }

    /// Compiles an action without keeping it, for a walk over all of an app's actions.
    pub fn compile(&self, action: &Action) -> CompiledAction {
        CompiledAction::new(
            &self.app,
            action,
            &self.credentials,
            self.conflicting_routes.clone(),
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
            let mut tools = if self.uses_search() {
                let levels = self.callable().map(|(_, action)| action.settings.level);
                listing::search_tools(&self.app.settings.name, levels)
            } else {
                let positions: Vec<_> = self.callable().map(|(at, _)| at).collect();
                let compiled = positions.into_par_iter().filter_map(|at| self.compiled(at));
                listing::list(&compiled.collect::<Vec<_>>())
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

    /// A read that takes no input. One that needs a sign-in, and is about the user, shows most of a
    /// credential.
    pub fn plain_read(&self) -> Option<&CompiledAction> {
        let reads = self
            .callable()
            .filter(|(_, action)| action.settings.level == Level::Read)
            .filter_map(|(at, _)| self.compiled(at));
        let plain_reads = reads.filter(|read| !read.slots.iter().any(Slot::is_required));
        plain_reads.min_by_key(|read| {
            let is_public = !App::needs_sign_in(&read.action().operation);
            let is_about_user = words::any_in(ABOUT_USER, &words::split(read.name()));
            (is_public, !is_about_user, read.slots.len())
        })
    }

    /// The action's tool as it is in the list, where it may have given up detail.
    pub fn shown_tool(&self, action: &CompiledAction) -> Tool {
        self.listed_tool(action.name())
            .map_or_else(|| action.tool(), Tool::clone)
    }

    /// The list is in the order of the actions.
    fn listed_tool(&self, name: &str) -> Option<&Tool> {
        let wanted = self.callable.get(name)?;
        let tools = self.tools();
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
        if !lacks_preview(change) {
            return None;
        }
        let reads = self.reads.get_or_init(|| first_reads(&self.app));
        let read = self.app.actions.get(*reads.get(&change.operation.path)?)?;
        Some(&read.settings.name)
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
        let about = format!("Actions for {}. {}", settings.name, settings.description);
        let mut parts = vec![about.trim().to_owned()];
        if !settings.notes.is_empty() {
            parts.push(settings.notes.clone());
        }
        if self.uses_search() {
            parts.push(listing::how_to_search());
        }
        parts.join("\n\n")
    }
}

impl Catalog for Release {
    fn uses_search(&self) -> bool {
        self.uses_search()
    }

    fn search(&self, request: &str, limit: usize) -> ToolResult {
        let found = self.find(request, limit.min(MAX_RESULTS));
        let actions: Vec<_> = found.iter().filter_map(|at| self.compiled(*at)).collect();
        listing::search_result(&actions, limit, |_, tool| tool)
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
    /// The positions of the callable actions that best fit a request. An action's exact name comes
    /// first.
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
        let request = first_bytes(request, MAX_REQUEST_LENGTH);
        let as_name = words::split(request).join("_");
        let mut found = self.index().find(request, limit, is_offered);
        if let Some(&named) = self.callable.get(&as_name)
            && is_offered(named)
        {
            found.retain(|(at, _)| *at != named);
            found.insert(0, (named, f64::MAX));
            found.truncate(limit);
        }
        found
    }
}

/// The position of the first read at each path.
fn first_reads(app: &App) -> FxHashMap<String, usize> {
    let mut reads = FxHashMap::default();
    for (position, action) in app.actions.iter().enumerate() {
        if can_preview(action) {
            reads
                .entry(action.operation.path.clone())
                .or_insert(position);
        }
    }
    reads
}
