//! The actions without which a picked one is of little use.

use footbridge_search::route::{Route, Suppliers};
use rustc_hash::FxHashMap;

use super::purpose::{Act, Purpose};

/// Verbs that undo each other, beside those that differ by `un`. An agent that can do one should
/// be able to do the other.
const OPPOSITES: [(&str, &str); 9] = [
    ("pause", "resume"),
    ("pause", "play"),
    ("suspend", "resume"),
    ("start", "stop"),
    ("next", "previous"),
    ("enable", "disable"),
    ("activate", "deactivate"),
    ("close", "reopen"),
    ("archive", "restore"),
];

pub(super) struct Companions<'p> {
    best_first: Vec<&'p Purpose<'p>>,
    by_position: FxHashMap<usize, &'p Purpose<'p>>,
    suppliers: Suppliers<'p>,
}

impl<'p> Companions<'p> {
    pub fn new(best_first: &[&'p Purpose<'p>], routes: &'p [Route]) -> Self {
        let reads = best_first.iter().filter(|one| one.is_read());
        let positioned = best_first.iter().map(|one| (one.candidate.at, *one));
        Self {
            best_first: best_first.to_vec(),
            by_position: positioned.collect(),
            suppliers: Suppliers::preferring(routes, reads.map(|read| read.candidate.at)),
        }
    }

    /// Those of the action's companions whose job no picked action does.
    pub fn missing(&self, action: &Purpose<'_>, picked: &[&Purpose<'_>]) -> Vec<&'p Purpose<'p>> {
        let mut missing: Vec<&Purpose<'_>> = Vec::new();
        let companions = self
            .look_ups(action)
            .chain(self.choices(action))
            .chain(self.opposite(action));
        for companion in companions {
            let mut present = picked.iter().chain(&missing);
            if !present.any(|other| does_the_same(other, companion)) {
                missing.push(companion);
            }
        }
        missing
    }

    /// The lists and searches that give the ids which the action requires.
    fn look_ups(&self, action: &Purpose<'_>) -> impl Iterator<Item = &'p Purpose<'p>> {
        let candidate = action.candidate;
        let positions = self.suppliers.of_required(candidate.at, candidate.inputs);
        let suppliers = positions.into_iter();
        suppliers
            .filter_map(|at| self.by_position.get(&at).copied())
            .filter(|supplier| supplier.act.finds_many() && !supplier.thing.is_empty())
    }

    /// The list at a verb's own path says what the verb can be given, as with transitions.
    fn choices(&self, action: &Purpose<'_>) -> Option<&'p Purpose<'p>> {
        if !matches!(action.act, Act::EverydayVerb(_)) {
            return None;
        }
        let path = &action.candidate.action.operation.path;
        self.best(|other| other.act == Act::List && other.candidate.action.operation.path == *path)
    }

    fn opposite(&self, action: &Purpose<'_>) -> Option<&'p Purpose<'p>> {
        let verb = action.verb.as_deref()?;
        self.best(|other| {
            other.thing == action.thing
                && other.parents == action.parents
                && other
                    .verb
                    .as_deref()
                    .is_some_and(|own| are_opposites(verb, own))
        })
    }

    fn best(&self, test: impl Fn(&Purpose<'_>) -> bool) -> Option<&'p Purpose<'p>> {
        self.best_first.iter().copied().find(|other| test(other))
    }
}

fn are_opposites(one: &str, other: &str) -> bool {
    let undoes = |verb: &str, undone: &str| {
        verb.strip_prefix("un") == Some(undone) || OPPOSITES.contains(&(undone, verb))
    };
    undoes(one, other) || undoes(other, one)
}

fn does_the_same(picked: &Purpose<'_>, companion: &Purpose<'_>) -> bool {
    if companion.act.finds_many() {
        picked.act.finds_many() && picked.thing == companion.thing
    } else {
        picked.candidate.at == companion.candidate.at
    }
}
