//! What an API as a whole says about each of its things and actions.

use footbridge_search::role::Role;
use rustc_hash::{FxHashMap, FxHashSet};

use super::purpose::{Act, Purpose, offered_inputs};

/// The top of an API is the first depth that has at least one in this many of its actions.
const TOP_HAS_ONE_IN: usize = 10;
/// An input that one in this many actions take is a habit of the API, such as `fields`.
const HABIT_IS_ONE_IN: usize = 2;
/// Beyond this, more inputs show a wide record and no more care.
const MAX_COUNTED_INPUTS: usize = 12;
/// A thing with an unfamiliar name has this share of the standing that its size would give it.
const UNFAMILIAR_SHARE: f64 = 0.6;

pub(super) struct Survey<'p> {
    /// How many parents the main things have. Where nearly all is under an account, it is one.
    pub top: usize,
    things: FxHashMap<&'p str, Thing>,
    /// How many actions are on or beneath each thing, or take it as an input.
    uses: FxHashMap<&'p str, usize>,
    most_uses: usize,
    habits: FxHashSet<&'p str>,
    usual_breadth_of_reads: f64,
    usual_breadth_of_writes: f64,
    /// For each thing, the standing of the greatest thing that cannot be made without naming it.
    /// The names have no separators, since paths often run words together.
    needed_by: FxHashMap<String, f64>,
}

/// What the actions on one thing have in common.
#[derive(Clone, Copy)]
pub(super) struct Thing {
    pub fewest_parents: usize,
    pub greatest_breadth: f64,
}

impl<'p> Survey<'p> {
    pub fn new(purposes: &'p [Purpose<'_>]) -> Self {
        let uses = count_uses(purposes);
        let own_uses = purposes.iter().filter_map(|one| uses.get(&*one.thing));
        let mut survey = Self {
            top: top_depth(purposes),
            things: FxHashMap::default(),
            most_uses: own_uses.copied().max().unwrap_or(1),
            uses,
            habits: habits(purposes),
            usual_breadth_of_reads: 0.0,
            usual_breadth_of_writes: 0.0,
            needed_by: FxHashMap::default(),
        };
        let reads = purposes.iter().filter(|one| one.is_read());
        let writes = purposes.iter().filter(|one| !one.is_read());
        survey.usual_breadth_of_reads = survey.mean_log_of_inputs(reads);
        survey.usual_breadth_of_writes = survey.mean_log_of_inputs(writes);
        for purpose in purposes {
            survey.note_thing(purpose);
            survey.note_needs(purpose);
        }
        survey
    }

    pub fn thing(&self, name: &str) -> Option<Thing> {
        self.things.get(name).copied()
    }

    /// From 0 for a thing that nothing uses to 1 for the most used, on a logarithmic scale.
    pub fn size(&self, thing: &str) -> f64 {
        let uses = self.uses.get(thing).copied().unwrap_or(0);
        log(uses.min(self.most_uses)) / log(self.most_uses)
    }

    /// A thing's size, discounted where its name is not an everyday one.
    pub fn standing(&self, thing: &str) -> f64 {
        let role = Role::of(thing);
        if role.is_work() || role == Role::Container {
            self.size(thing)
        } else {
            UNFAMILIAR_SHARE * self.size(thing)
        }
    }

    /// How many more inputs the action has than is usual in this API, on a logarithmic scale.
    pub fn breadth(&self, purpose: &Purpose<'_>) -> f64 {
        let usual = if purpose.is_read() {
            self.usual_breadth_of_reads
        } else {
            self.usual_breadth_of_writes
        };
        log(self.count_inputs(purpose)) - usual
    }

    pub fn need_for(&self, thing: &str) -> f64 {
        let need = self.needed_by.get(&thing.replace('_', ""));
        need.copied().unwrap_or(0.0)
    }

    fn count_inputs(&self, purpose: &Purpose<'_>) -> usize {
        let inputs = purpose.candidate.inputs;
        let offered = offered_inputs(&purpose.candidate);
        let mut count = offered
            .filter(|input| !self.habits.contains(&*input.wire))
            .count();
        // A body with one field, such as `data`, has its real inputs inside that.
        if let [wrapper] = inputs.fields() {
            let schema = inputs.schema(wrapper);
            let inside = schema.members().map(|member| member.properties.len());
            count += inside.sum::<usize>();
        }
        count.min(MAX_COUNTED_INPUTS)
    }

    fn mean_log_of_inputs<'a>(&self, purposes: impl Iterator<Item = &'a Purpose<'a>>) -> f64 {
        let logs: Vec<f64> = purposes.map(|one| log(self.count_inputs(one))).collect();
        logs.iter().sum::<f64>() / logs.len().max(1) as f64
    }

    fn note_thing(&mut self, purpose: &'p Purpose<'_>) {
        let own = Thing {
            fewest_parents: purpose.parents.len(),
            greatest_breadth: self.breadth(purpose),
        };
        let known = self.things.entry(&purpose.thing).or_insert(own);
        known.fewest_parents = known.fewest_parents.min(own.fewest_parents);
        known.greatest_breadth = known.greatest_breadth.max(own.greatest_breadth);
    }

    fn note_needs(&mut self, purpose: &Purpose<'_>) {
        let makes_something = matches!(purpose.act, Act::Create | Act::EverydayVerb(_));
        if !makes_something || purpose.role == Role::Configuration {
            return;
        }
        let standing = self.standing(&purpose.thing);
        for referred in &purpose.references {
            if *referred != purpose.thing {
                let need = self.needed_by.entry(referred.replace('_', "")).or_default();
                *need = need.max(standing);
            }
        }
    }
}

/// A logarithm that is 0 for a count of 0.
pub(super) fn log(count: usize) -> f64 {
    (count as f64).ln_1p()
}

/// A thing's settings do not count for it, or a large family of them would make it a main one.
fn count_uses<'p>(purposes: &'p [Purpose<'_>]) -> FxHashMap<&'p str, usize> {
    let mut uses = FxHashMap::default();
    for purpose in purposes {
        let mut in_path = FxHashSet::default();
        if !purpose.is_housekeeping {
            in_path.extend(&purpose.path);
            in_path.insert(&purpose.thing);
        }
        let in_inputs: FxHashSet<&String> = purpose.references.iter().collect();
        for thing in in_path.into_iter().chain(in_inputs) {
            *uses.entry(thing.as_str()).or_default() += 1;
        }
    }
    uses
}

fn habits<'p>(purposes: &'p [Purpose<'_>]) -> FxHashSet<&'p str> {
    let mut takers = FxHashMap::<&str, usize>::default();
    for purpose in purposes {
        for input in offered_inputs(&purpose.candidate) {
            *takers.entry(&input.wire).or_default() += 1;
        }
    }
    takers.retain(|_, count| *count * HABIT_IS_ONE_IN >= purposes.len());
    takers.into_keys().collect()
}

fn top_depth(purposes: &[Purpose<'_>]) -> usize {
    let mut at_depth = FxHashMap::<usize, usize>::default();
    for purpose in purposes {
        *at_depth.entry(purpose.parents.len()).or_default() += 1;
    }
    at_depth.retain(|_, count| *count * TOP_HAS_ONE_IN >= purposes.len());
    at_depth.into_keys().min().unwrap_or(0)
}
