//! Which look-up gives the id that an operation needs.

use std::cmp::Reverse;

use footbridge_api::Place;
use footbridge_api::words::{self, is_in};
use footbridge_app::inputs::{Input, Inputs};
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::path::{Step, thing};
use super::reading::{Kind, Route};
use crate::role::Role;

/// Last words of the name of an input that refers to a thing.
const ID_WORDS: &str = "id ids sid uri uris";
/// A result has room for a few look-ups, so a wide body's later fields would add none.
const MAX_REFERENCES: usize = 64;

/// The best read for each list of things whose ids it needs, grouped by the last of those.
type LookUps = FxHashMap<Option<String>, FxHashMap<Vec<String>, Rank>>;

/// Of several look-ups for one thing, the least is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// The place in the caller's own order, if it has one.
    preference: usize,
    parents: Reverse<usize>,
    is_search: bool,
    steps: usize,
    at: usize,
}

pub struct Suppliers<'r> {
    routes: &'r [Route],
    /// For each thing, the operations that list or search it.
    lists: FxHashMap<String, LookUps>,
    /// A search over everything.
    search: Option<usize>,
    /// The signed-in user's own record.
    me: Option<usize>,
}

impl<'r> Suppliers<'r> {
    /// `usable` gives the positions of the reads that agents can call.
    pub fn new(routes: &'r [Route], usable: impl Iterator<Item = usize>) -> Self {
        Self::ranked_by(routes, usable.map(|at| (0, at)))
    }

    /// Of several look-ups for one thing, the earliest in `best_first` is given.
    pub fn preferring(routes: &'r [Route], best_first: impl Iterator<Item = usize>) -> Self {
        Self::ranked_by(routes, best_first.enumerate())
    }

    /// `usable` gives each read's preference and position.
    fn ranked_by(routes: &'r [Route], usable: impl Iterator<Item = (usize, usize)>) -> Self {
        let mut found = Self {
            routes,
            lists: FxHashMap::default(),
            search: None,
            me: None,
        };
        let mut lists = Vec::new();
        for (preference, at) in usable {
            let Some(route) = routes.get(at) else {
                continue;
            };
            let own = route.thing();
            match route.kind {
                Kind::Search if own.is_empty() => {
                    found.search.get_or_insert(at);
                }
                Kind::List | Kind::Search => lists.push((preference, at, route)),
                Kind::Get if route.is_mine && own == "user" && route.input_words.is_empty() => {
                    found.me.get_or_insert(at);
                }
                _ => {}
            }
        }
        let created: FxHashSet<_> = routes
            .iter()
            .filter(|route| route.kind == Kind::Create)
            .map(Route::thing)
            .collect();
        for (preference, at, route) in lists {
            // What a user has saved is only some of a thing; a search over everything finds the
            // rest.
            let is_partial = route.is_mine
                && found.search.is_some()
                && route.steps.len() > 1
                && !created.contains(&route.thing());
            let look_ups = found.lists.entry(route.thing()).or_default();
            if !is_partial {
                add_look_up(look_ups, preference, at, route);
            }
        }
        found
    }

    /// The look-ups for the operation at `at`, the one for its innermost id first.
    pub fn of(&self, at: usize, inputs: &Inputs<'_>) -> Vec<usize> {
        let references = inputs
            .passing(|input, _| input.place != Place::Path && (input.required || is_id(input)));
        self.of_path_and(at, references)
    }

    /// The same, but only for the ids without which the operation cannot be called.
    pub fn of_required(&self, at: usize, inputs: &Inputs<'_>) -> Vec<usize> {
        let references = inputs.passing(|input, _| {
            input.place != Place::Path && input.required && names_a_record(input)
        });
        self.of_path_and(at, references)
    }

    fn of_path_and<'i>(
        &self,
        at: usize,
        references: impl Iterator<Item = &'i Input>,
    ) -> Vec<usize> {
        let Some(route) = self.routes.get(at) else {
            return Vec::new();
        };
        let mut suppliers = IndexSet::new();
        for (depth, step) in route.steps.iter().enumerate().rev() {
            if !step.inputs.is_empty() {
                suppliers.extend(self.best(&step.thing(), route, depth));
            }
        }
        for input in references.take(MAX_REFERENCES) {
            suppliers.extend(self.of_input(input, route));
        }
        suppliers
            .into_iter()
            .filter(|supplier| *supplier != at)
            .collect()
    }

    /// The look-up for an input outside the path, such as `project_id` or a required `project`.
    fn of_input(&self, input: &Input, route: &Route) -> Option<usize> {
        let is_id = is_id(input);
        let mut name = words::split(&input.wire);
        if is_id {
            name.pop();
        }
        let referred = if name.is_empty() {
            route.thing()
        } else {
            thing(&name)
        };
        let is_listed = self.lists.contains_key(&referred);
        let needs_look_up = if input.required {
            is_id || is_listed
        } else {
            is_id && is_listed && route.kind == Kind::Create
        };
        if !needs_look_up {
            return None;
        }
        self.best(&referred, route, 0)
    }

    /// `depth` is how many of `needing`'s steps come before the thing, and so have ids that are
    /// known.
    fn best(&self, thing: &str, needing: &Route, depth: usize) -> Option<usize> {
        if thing == "user" && self.me.is_some() && !self.lists.contains_key(thing) {
            return self.me;
        }
        let Some(look_ups) = self.lists.get(thing) else {
            return self.search;
        };
        let known: Vec<_> = needing.steps.iter().take(depth).map(Step::thing).collect();
        let last_parents = known.iter().cloned().map(Some).chain([None]);
        let candidates = last_parents
            .filter_map(|parent| look_ups.get(&parent))
            .flatten();
        let reachable =
            candidates.filter(|(parents, _)| parents.iter().all(|parent| known.contains(parent)));
        reachable
            .map(|(_, rank)| rank)
            .min()
            .map(|rank| rank.at)
            .or(self.search)
    }
}

fn is_id(input: &Input) -> bool {
    words::split(&input.wire)
        .last()
        .is_some_and(|last| is_in(ID_WORDS, last))
}

/// A `project` is a record's id by another name, where a `path` or a `title` is only text.
fn names_a_record(input: &Input) -> bool {
    let role = Role::of(&thing(&words::split(&input.wire)));
    is_id(input) || !matches!(role, Role::Unknown | Role::Configuration)
}

fn add_look_up(look_ups: &mut LookUps, preference: usize, at: usize, route: &Route) {
    let parents: Vec<_> = route
        .steps
        .iter()
        .filter(|step| !step.inputs.is_empty())
        .map(Step::thing)
        .collect();
    let is_search = route.kind == Kind::Search;
    let rank = Rank {
        preference,
        parents: Reverse(parents.len()),
        is_search,
        steps: route.steps.len(),
        at,
    };
    let best = look_ups
        .entry(parents.last().cloned())
        .or_default()
        .entry(parents)
        .or_insert(rank);
    *best = rank.min(*best);
}
