//! Several apps' actions as one list, under names that cannot clash.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use footbridge_api::words;
use footbridge_app::{ActionRef, BUILT_IN_TOOLS, Decision, Policy, short_hash};
use footbridge_search::MAX_RESULTS;
use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};

use crate::listing::{self, Catalog, MAX_LISTED, MAX_REQUEST_LENGTH};
use crate::{CompiledAction, Release, Tool, ToolResult};

/// With `_` and an action's name of 40, a tool's name stays within 64 characters.
const LONGEST_PREFIX: usize = 23;
/// What such a prefix has left for the app's name, beside `app-` and a hash.
const HASHED_STEM_LENGTH: usize = 12;
/// The names of all apps stand in the search tools' descriptions, which have a limit.
const MAX_TITLES_LENGTH: usize = 600;
/// A match counts half in an app that the request does not name.
const UNNAMED_APP_WEIGHT: f64 = 0.5;

/// What an agent has of one app.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct AgentApp {
    pub app: String,
    /// Starts its tools' names. It holds no `_`, so a name splits in only one way.
    pub prefix: String,
    /// `None` for all of them, those of later releases too.
    pub actions: Option<Vec<ActionRef>>,
    /// At each level, the stricter of this and the app's own holds.
    pub policy: Policy,
}

/// A prefix for an app that joins those with the prefixes `taken`.
pub fn free_prefix(app: &str, taken: &[&str]) -> String {
    let plain = app.replace('_', "-");
    let starts_tool = |tool: &&str| tool.split('_').next() == Some(&plain);
    let is_free = plain.len() <= LONGEST_PREFIX
        && plain.starts_with(char::is_alphabetic)
        && !taken.contains(&plain.as_str())
        && !BUILT_IN_TOOLS.iter().any(starts_tool);
    if is_free {
        return plain;
    }
    format!("app-{plain:.HASHED_STEM_LENGTH$}-{}", short_hash(app))
}

impl AgentApp {
    fn tool_name(&self, action: &str) -> String {
        format!("{}_{action}", self.prefix)
    }

    /// Whether a request's words have the app's short name, or the first word of its title.
    fn is_named_in(&self, asked: &[String], release: &Release) -> bool {
        let short_name = words::split(&self.app);
        let title = words::split(&release.app().settings.name);
        short_name.iter().all(|word| asked.contains(word))
            || title.first().is_some_and(|word| asked.contains(word))
    }

    /// The positions of the actions that can be called through it.
    pub fn offered(&self, release: &Release) -> BTreeSet<usize> {
        let chosen: Option<BTreeSet<_>> = self.actions.as_ref().map(|actions| {
            actions
                .iter()
                .filter_map(|action| release.app().referred_to(action))
                .collect()
        });
        let callable = release
            .callable()
            .filter(|(_, action)| self.policy.decide(action.settings.level) != Decision::Block);
        callable
            .map(|(at, _)| at)
            .filter(|at| chosen.as_ref().is_none_or(|chosen| chosen.contains(at)))
            .collect()
    }
}

pub struct AgentCatalog<R> {
    apps: Vec<(AgentApp, R)>,
    /// The positions of each tool's app, and of its action there.
    names: IndexMap<String, (usize, usize)>,
    tools: OnceLock<Vec<Tool>>,
}

impl<R: AsRef<Release>> AgentCatalog<R> {
    pub fn new(apps: Vec<(AgentApp, R)>) -> Self {
        let mut names = IndexMap::new();
        for (app, (agent_app, release)) in apps.iter().enumerate() {
            let release = release.as_ref();
            let offered = agent_app.offered(release);
            for (at, action) in release.callable().filter(|(at, _)| offered.contains(at)) {
                names.insert(agent_app.tool_name(&action.settings.name), (app, at));
            }
        }
        Self {
            apps,
            names,
            tools: OnceLock::new(),
        }
    }

    pub fn apps(&self) -> &[(AgentApp, R)] {
        &self.apps
    }

    fn release(&self, app: usize) -> Option<&Release> {
        let (_, release) = self.apps.get(app)?;
        Some(release.as_ref())
    }

    fn compiled(&self, (app, at): (usize, usize)) -> Option<&CompiledAction> {
        self.release(app)?.compiled(at)
    }

    fn shown(&self, app: usize, tool: Tool) -> Tool {
        let Some((agent_app, release)) = self.apps.get(app) else {
            return tool;
        };
        let name = agent_app.tool_name(&tool.name);
        tool.of_app(&name, &release.as_ref().app().settings.name)
    }

    pub fn tools(&self) -> &[Tool] {
        self.tools.get_or_init(|| {
            let mut tools = if self.uses_search() {
                self.search_tools()
            } else {
                self.action_tools()
            };
            tools.push(listing::request_capability());
            tools
        })
    }

    fn search_tools(&self) -> Vec<Tool> {
        let mut titles = Vec::new();
        for (_, release) in &self.apps {
            titles.push(release.as_ref().app().settings.name.as_str());
        }
        let titles = format!("{:.MAX_TITLES_LENGTH$}", titles.join(", "));
        let level = |&(app, at): &(usize, usize)| {
            let action = self.release(app)?.app().actions.get(at)?;
            Some(action.settings.level)
        };
        listing::search_tools(&titles, self.names.values().filter_map(level))
    }

    fn action_tools(&self) -> Vec<Tool> {
        let places = self.names.values();
        let actions: Vec<_> = places
            .clone()
            .filter_map(|place| self.compiled(*place))
            .collect();
        let tools = listing::list(&actions).into_iter().zip(places);
        tools
            .map(|(tool, (app, _))| self.shown(*app, tool))
            .collect()
    }

    pub fn instructions(&self) -> String {
        let mut parts = Vec::new();
        for (agent_app, release) in &self.apps {
            let settings = &release.as_ref().app().settings;
            let about = format!(
                "Actions whose names start with {}_ are for {}. {} {}",
                agent_app.prefix, settings.name, settings.description, settings.notes
            );
            parts.push(about.trim().to_owned());
        }
        if self.uses_search() {
            parts.push(listing::how_to_search());
        }
        parts.join("\n\n")
    }

    /// The positions of the best matches' apps and actions. A tool's exact name comes first.
    pub fn find(&self, request: &str, limit: usize) -> Vec<(usize, usize)> {
        let asked = words::split(&format!("{request:.MAX_REQUEST_LENGTH$}"));
        let mut found = Vec::new();
        if let Some(place) = self.names.get(request.trim()) {
            found.push((*place, f64::INFINITY));
        }
        for (app, (agent_app, release)) in self.apps.iter().enumerate() {
            let release = release.as_ref();
            let weight = if agent_app.is_named_in(&asked, release) {
                1.0
            } else {
                UNNAMED_APP_WEIGHT
            };
            let offered = agent_app.offered(release);
            for (at, score) in release.find_among(request, limit, &|at| offered.contains(&at)) {
                found.push(((app, at), score * weight));
            }
        }
        found.sort_by(|(_, one), (_, other)| other.total_cmp(one));
        let places: IndexSet<_> = found.into_iter().map(|(place, _)| place).collect();
        places.into_iter().take(limit).collect()
    }
}

impl<R: AsRef<Release>> Catalog for AgentCatalog<R> {
    fn uses_search(&self) -> bool {
        self.names.len() > MAX_LISTED
    }

    fn search(&self, request: &str, limit: usize) -> ToolResult {
        let found = self.find(request, limit.min(MAX_RESULTS));
        let actions: Vec<_> = found
            .iter()
            .filter_map(|place| self.compiled(*place))
            .collect();
        listing::search_result(&actions, limit, |place, tool| {
            self.shown(found.get(place).map_or(usize::MAX, |(app, _)| *app), tool)
        })
    }

    fn look_up(&self, name: &str) -> Option<(usize, &CompiledAction)> {
        let &(app, at) = self.names.get(name)?;
        Some((app, self.compiled((app, at))?))
    }

    fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.names.keys().map(String::as_str)
    }
}
