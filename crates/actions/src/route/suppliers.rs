//! Which look-up gives the id that an operation needs.

use footbridge_api::Place;
use rustc_hash::FxHashMap;

use super::{Kind, Route, thing};
use crate::inputs::Input;
use crate::words::{self, is_in};

pub(crate) struct Suppliers<'r> {
    routes: &'r [Route],
    /// For each thing, the operations that list or search it.
    lists: FxHashMap<String, Vec<usize>>,
    /// A search over everything.
    search: Option<usize>,
    /// The signed-in user's own record.
    me: Option<usize>,
}

impl<'r> Suppliers<'r> {
    /// `usable` gives the positions of the reads that agents can call.
    pub fn new(routes: &'r [Route], usable: impl Iterator<Item = usize>) -> Self {
        let mut found = Self { routes, lists: FxHashMap::default(), search: None, me: None };
        for (at, route) in usable.filter_map(|at| Some((at, routes.get(at)?))) {
            let own = route.thing();
            match route.kind {
                Kind::Search if own.is_empty() => found.search = found.search.or(Some(at)),
                Kind::List | Kind::Search => found.lists.entry(own).or_default().push(at),
                Kind::Get if route.is_mine && own == "user" && route.input_words.is_empty() => {
                    found.me = found.me.or(Some(at))
                }
                _ => {}
            }
        }
        found
    }

    /// The look-ups for the operation at `at`, the one for its innermost id first.
    pub fn of(&self, at: usize, inputs: &[Input]) -> Vec<usize> {
        let Some(route) = self.routes.get(at) else { return Vec::new() };
        let in_path = route.steps.iter().enumerate().rev().filter(|(_, step)| !step.inputs.is_empty());
        let in_path = in_path.filter_map(|(depth, step)| self.best(&step.thing(), route, depth));
        let elsewhere = inputs.iter().filter(|input| input.place != Place::Path).filter_map(|input| {
            let mut name = words::split(&input.wire);
            let is_id = name.last().is_some_and(|last| is_in("id ids sid uri uris", last));
            name.truncate(name.len() - usize::from(is_id));
            let named = if name.is_empty() { route.thing() } else { thing(&name) };
            ((input.required || (is_id && route.kind == Kind::Create && self.lists.contains_key(&named)))
                && (is_id || self.lists.contains_key(&named)))
            .then(|| self.best(&named, route, 0))?
        });
        let mut found: Vec<usize> = Vec::new();
        for supplier in in_path.chain(elsewhere) {
            if supplier != at && !found.contains(&supplier) {
                found.push(supplier);
            }
        }
        found
    }

    /// `depth` is how many of `needing`'s steps come before the thing, and so have ids that are known.
    fn best(&self, thing: &str, needing: &Route, depth: usize) -> Option<usize> {
        if thing == "user" && self.me.is_some() && !self.lists.contains_key(thing) {
            return self.me;
        }
        let known: Vec<_> = needing.steps.iter().take(depth).map(super::Step::thing).collect();
        let candidates = self.lists.get(thing).into_iter().flatten().filter_map(|at| {
            let route = self.routes.get(*at)?;
            let parents: Vec<_> =
                route.steps.iter().filter(|step| !step.inputs.is_empty()).map(super::Step::thing).collect();
            let is_reachable = parents.iter().all(|parent| known.contains(parent));
            // What a user has saved is only some of a thing; a search over everything finds the rest.
            let is_partial =
                route.is_mine && self.search.is_some() && route.steps.len() > 1 && !self.can_create(thing);
            (is_reachable && !is_partial).then_some((
                (std::cmp::Reverse(parents.len()), route.kind == Kind::Search, route.steps.len()),
                *at,
            ))
        });
        candidates.min().map(|(_, at)| at).or(self.search)
    }

    fn can_create(&self, thing: &str) -> bool {
        self.routes.iter().any(|route| route.kind == Kind::Create && route.thing() == thing)
    }
}
