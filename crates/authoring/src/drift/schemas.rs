//! Compares two schema graphs. Each pair of nodes is looked at once, however many actions reach it.

use std::collections::VecDeque;

use footbridge_api::Schemas;
use rustc_hash::{FxHashMap, FxHashSet};

use super::difference::{Comparison, Difference, Use};
use super::view::{Forms, View};

/// Only graphs that are built to multiply have more.
const MAX_PAIRS: usize = 1_000_000;
/// For one input or answer, the shallowest first. In a large API nearly every record leads to every
/// other.
const MAX_DIFFERENCES: usize = 100;

/// The step from a list to its items, which a path leaves out.
const ITEMS: &str = "";
/// The step from a map to what is under any key.
const ANY_KEY: &str = "*";

/// An old node and the new one in its place. Pairs refer to each other by position.
#[derive(Default)]
struct Pair<'g> {
    differences: Vec<Difference<'g>>,
    children: Vec<(&'g str, usize)>,
    parents: Vec<usize>,
    /// It, or something that it leads to, differs.
    leads_to_difference: bool,
}

pub(super) struct Comparer<'g> {
    old: &'g Schemas,
    new: &'g Schemas,
    known: FxHashMap<(Forms, Forms, Use), usize>,
    pairs: Vec<Pair<'g>>,
}

/// A pair that has its position, and is still to be compared.
struct Unexplored {
    at: usize,
    old: Forms,
    new: Forms,
}

impl<'g> Comparer<'g> {
    pub fn new(old: &'g Schemas, new: &'g Schemas) -> Self {
        Self {
            old,
            new,
            known: FxHashMap::default(),
            pairs: Vec::new(),
        }
    }

    /// The differences at any depth, the shallowest first.
    pub fn compare(&mut self, old: Forms, new: Forms, used: Use) -> Vec<Difference<'g>> {
        let root = self.explore(old, new, used);
        let mut found = Vec::new();
        let mut seen = FxHashSet::from_iter([root]);
        let mut waiting = VecDeque::from([(root, Vec::new())]);
        while found.len() < MAX_DIFFERENCES
            && let Some((at, path)) = waiting.pop_front()
        {
            let Some(pair) = self.pairs.get(at) else {
                continue;
            };
            for difference in &pair.differences {
                found.push(difference.under(&path));
            }
            // Siblings of one type are each reported; a type that recurs deeper is not.
            let mut onward = pair.children.clone();
            onward.retain(|(_, child)| self.leads_to_difference(*child) && !seen.contains(child));
            for (step, child) in onward {
                seen.insert(child);
                let mut child_path = path.clone();
                if step != ITEMS {
                    child_path.push(step);
                }
                waiting.push_back((child, child_path));
            }
        }
        found
    }

    fn leads_to_difference(&self, at: usize) -> bool {
        self.pairs
            .get(at)
            .is_some_and(|pair| pair.leads_to_difference)
    }

    /// Compares this pair and every new one that it leads to, and gives its position.
    fn explore(&mut self, old: Forms, new: Forms, used: Use) -> usize {
        let mut unexplored = Vec::new();
        let mut differing = Vec::new();
        let root = self.position_of((old, new, used), &mut unexplored);
        while self.pairs.len() < MAX_PAIRS
            && let Some(next) = unexplored.pop()
        {
            let comparison = self.compare_pair(&next, used);
            let mut differs = !comparison.differences.is_empty();
            let mut children = Vec::new();
            for (step, old, new) in comparison.shared {
                let child_at = self.position_of((old, new, used), &mut unexplored);
                children.push((step, child_at));
                if let Some(child) = self.pairs.get_mut(child_at) {
                    child.parents.push(next.at);
                    differs |= child.leads_to_difference;
                }
            }
            if differs {
                differing.push(next.at);
            }
            if let Some(pair) = self.pairs.get_mut(next.at) {
                pair.differences = comparison.differences;
                pair.children = children;
            }
        }
        self.mark_with_ancestors(differing);
        root
    }

    fn compare_pair(&self, pair: &Unexplored, used: Use) -> Comparison<'g> {
        let old = View::new(self.old, &pair.old);
        let new = View::new(self.new, &pair.new);
        let mut comparison = Comparison::of(&old, &new, used);
        let contents = [
            (ITEMS, old.items(), new.items()),
            (ANY_KEY, old.values(), new.values()),
        ];
        for (step, old, new) in contents {
            if !old.is_empty() && !new.is_empty() {
                comparison.shared.push((step, old, new));
            }
        }
        comparison
    }

    /// Notes that these pairs, and all that lead to them, lead to a difference.
    fn mark_with_ancestors(&mut self, mut differing: Vec<usize>) {
        while let Some(at) = differing.pop() {
            if let Some(pair) = self.pairs.get_mut(at)
                && !pair.leads_to_difference
            {
                pair.leads_to_difference = true;
                differing.extend(&pair.parents);
            }
        }
    }

    /// A pair that is met for the first time is added to `unexplored`.
    fn position_of(&mut self, key: (Forms, Forms, Use), unexplored: &mut Vec<Unexplored>) -> usize {
        *self.known.entry(key).or_insert_with_key(|(old, new, _)| {
            let at = self.pairs.len();
            self.pairs.push(Pair::default());
            unexplored.push(Unexplored {
                at,
                old: old.clone(),
                new: new.clone(),
            });
            at
        })
    }
}
