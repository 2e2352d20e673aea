//! Several apps' actions as one list, under names that cannot clash.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use footbridge_api::words;
use footbridge_app::{ActionRef, BUILT_IN_TOOLS, Decision, Policy};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::listing::{self, Catalog, MAX_LISTED};
use crate::{CompiledAction, Release, Tool, ToolResult};

/// With `_` and an action's name of 40, a tool's name stays within 64 characters.
const LONGEST_PREFIX: usize = 23;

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

/// For an app that joins those with the prefixes `taken`.
pub fn free_prefix(app: &str, taken: &[&str]) -> String {
    let plain = app.replace('_', "-");
    let is_free = plain.len() <= LONGEST_PREFIX
        && plain.starts_with(char::is_alphabetic)
        && !taken.contains(&&*plain)
        && BUILT_IN_TOOLS
            .iter()
            .all(|tool| tool.split('_').next() != Some(&plain));
    if is_free {
        return plain;
    }
    let hash: String = Sha256::digest(app)
        .iter()
        .take(3)
        .map(|byte| format!("{byte:02x}"))
        .collect();
    format!("app-{plain:.12}-{hash}")
}

impl AgentApp {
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
        for (app, (share, release)) in apps.iter().enumerate() {
            let offered = share.offered(release.as_ref());
            let actions = release
                .as_ref()
                .callable()
                .filter(|(at, _)| offered.contains(at));
            names.extend(actions.map(|(at, action)| {
                (
                    format!("{}_{}", share.prefix, action.settings.name),
                    (app, at),
                )
            }));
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

    fn compiled(&self, (app, at): (usize, usize)) -> Option<&CompiledAction> {
        self.apps.get(app)?.1.as_ref().compiled(at)
    }

    fn shown(&self, app: usize, tool: Tool) -> Tool {
        let Some((share, release)) = self.apps.get(app) else {
            return tool;
        };
        let name = format!("{}_{}", share.prefix, tool.name);
        tool.of_app(&name, &release.as_ref().app().settings.name)
    }

    pub fn tools(&self) -> &[Tool] {
        self.tools.get_or_init(|| {
            let mut tools = if self.uses_search() {
                let titles: Vec<_> = self
                    .apps
                    .iter()
                    .map(|(_, release)| &*release.as_ref().app().settings.name)
                    .collect();
                let level = |(app, at): &(usize, usize)| {
                    Some(
                        self.apps
                            .get(*app)?
                            .1
                            .as_ref()
                            .app()
                            .actions
                            .get(*at)?
                            .settings
                            .level,
                    )
                };
                listing::search_tools(
                    &format!("{:.600}", titles.join(", ")),
                    self.names.values().filter_map(level),
                )
            } else {
                let listed = listing::list(
                    &self
                        .names
                        .values()
                        .filter_map(|place| self.compiled(*place))
                        .collect::<Vec<_>>(),
                );
                listed
                    .into_iter()
                    .zip(self.names.values())
                    .map(|(tool, (app, _))| self.shown(*app, tool))
                    .collect()
            };
            tools.push(listing::request_capability());
            tools
        })
    }

    pub fn instructions(&self) -> String {
        let about = |(share, release): &(AgentApp, R)| {
            let settings = &release.as_ref().app().settings;
            format!(
                "Actions whose names start with {}_ are for {}. {} {}",
                share.prefix, settings.name, settings.description, settings.notes
            )
            .trim()
            .to_owned()
        };
        self.apps
            .iter()
            .map(about)
            .chain(self.uses_search().then(listing::how_to_search))
            .collect::<Vec<_>>()
            .join("\n\n")
    }

    /// The positions of the best matches' apps and actions. An app that the request names counts double.
    pub fn find(&self, request: &str, limit: usize) -> Vec<(usize, usize)> {
        let asked = words::split(&format!("{request:.2000}"));
        let mut found: Vec<_> = self
            .names
            .get(request.trim())
            .map(|place| (*place, f64::INFINITY))
            .into_iter()
            .collect();
        for (app, (share, release)) in self.apps.iter().enumerate() {
            let (release, own) = (release.as_ref(), words::split(&share.app));
            let is_named = own.iter().all(|word| asked.contains(word))
                || words::split(&release.app().settings.name)
                    .first()
                    .is_some_and(|word| asked.contains(word));
            let offered = share.offered(release);
            let matches = release.find_among(request, limit, &|at| offered.contains(&at));
            found.extend(
                matches
                    .into_iter()
                    .map(|(at, score)| ((app, at), if is_named { score } else { score / 2.0 })),
            );
        }
        found.sort_by(|one, other| other.1.total_cmp(&one.1));
        found
            .into_iter()
            .map(|(place, _)| place)
            .collect::<indexmap::IndexSet<_>>()
            .into_iter()
            .take(limit)
            .collect()
    }
}

impl<R: AsRef<Release>> Catalog for AgentCatalog<R> {
    fn uses_search(&self) -> bool {
        self.names.len() > MAX_LISTED
    }

    fn search(&self, request: &str, limit: usize) -> ToolResult {
        let found = self.find(request, limit.min(footbridge_search::MAX_RESULTS));
        let actions: Vec<_> = found
            .iter()
            .filter_map(|place| self.compiled(*place))
            .collect();
        listing::search_result(&actions, limit, |place, tool| {
            self.shown(found.get(place).map_or(usize::MAX, |(app, _)| *app), tool)
        })
    }

    fn look_up(&self, name: &str) -> Option<(usize, &CompiledAction)> {
        let place = *self.names.get(name)?;
        Some((place.0, self.compiled(place)?))
    }

    fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.names.keys().map(String::as_str)
    }
}
