//! How much each thing matters to an API's everyday user, from how much of the API is about it.

use footbridge_api::words::{self, any_in};
use footbridge_api::{SchemaId, Schemas};
use footbridge_app::text::first_bytes;
use rustc_hash::FxHashMap;

use crate::evidence::{self, Evidence};
use crate::role::{Role, is_discussion};
use crate::route::Kind;

pub use crate::evidence::Candidate;

/// What an API lets people do to each of its main things.
const USUAL_KINDS: [Kind; 4] = [Kind::List, Kind::Get, Kind::Create, Kind::Update];

// A thing starts with a weight of 1, and earns the logarithm of its uses. The rest is weaker
// evidence, since it follows the habits of whoever wrote the docs.
const PER_LOG_OF_TAGS: f64 = 0.3;
const PER_LOG_OF_REFERENCES: f64 = 0.3;
const PER_USUAL_KIND: f64 = 0.25;
const FOR_MENTION_IN_DESCRIPTION: f64 = 0.5;
/// An API's description names its main things at the start.
const DESCRIPTION_BYTES: usize = 1_000;

// What it has earned is multiplied by how likely people are to ask about it.
const EVERYDAY_FACTOR: f64 = 1.6;
const EVERYDAY_AT_THE_TOP_FACTOR: f64 = 1.4;
const PLUMBING_FACTOR: f64 = 0.5;
/// A name of several words is a special case of something else.
const COMPOUND_FACTOR: f64 = 0.9;
/// Each further id that must be known first makes a thing harder to reach.
const PER_LEVEL_FACTOR: f64 = 0.9;
const MAX_COUNTED_LEVELS: usize = 9;
/// The top of an API is the first depth that has at least one in this many of its ways.
const TOP_HAS_ONE_IN: usize = 10;

/// What a part inherits of its parent's weight, before that is spread over the parent's parts.
const INHERITED_SHARE: f64 = 0.45;
/// An only part inherits no more than one of this many would.
const FEWEST_COUNTED_PARTS: usize = 3;
/// The comments on an everyday thing come just after the thing itself.
const DISCUSSION_SHARE: f64 = 0.9;

pub struct Weights {
    things: FxHashMap<String, f64>,
    pub heaviest: f64,
}

impl Weights {
    /// `description` is that of the whole API.
    pub fn new(candidates: &[Candidate<'_>], graph: &Schemas, description: &str) -> Self {
        let evidence = evidence::gather(candidates, graph);
        let scale = Scale {
            top: top_depth(&evidence),
            references: count_references(graph),
            description: words::split(first_bytes(description, DESCRIPTION_BYTES)),
        };
        let mut weighed = FxHashMap::default();
        for (name, evidence) in &evidence {
            let weight = scale.own_weight(name, evidence);
            weighed.insert(name.as_str(), Weighed { evidence, weight });
        }
        let mut things = FxHashMap::default();
        for (name, thing) in &weighed {
            if !thing.evidence.ways.is_empty() {
                things.insert(
                    (*name).to_owned(),
                    scale.with_inheritance(name, thing, &weighed),
                );
            }
        }
        Self {
            heaviest: things.values().copied().fold(1.0, f64::max),
            things,
        }
    }

    pub fn of(&self, thing: &str) -> f64 {
        self.things.get(thing).copied().unwrap_or(1.0)
    }
}

/// A thing with the weight that it has by itself.
struct Weighed<'e> {
    evidence: &'e Evidence,
    weight: f64,
}

/// What is known of the API as a whole.
struct Scale {
    /// How many ids must be known to reach its main things.
    top: usize,
    /// How many schemas refer to each schema.
    references: FxHashMap<SchemaId, usize>,
    description: Vec<String>,
}

impl Scale {
    fn own_weight(&self, name: &str, evidence: &Evidence) -> f64 {
        let depth = evidence.depths().min().unwrap_or(0);
        let levels = depth.saturating_sub(self.top).min(MAX_COUNTED_LEVELS);
        self.earned(name, evidence)
            * self.familiarity(name, evidence)
            * PER_LEVEL_FACTOR.powi(levels as i32)
    }

    fn earned(&self, name: &str, evidence: &Evidence) -> f64 {
        let log = |count: usize| (1.0 + count as f64).ln();
        let references = evidence
            .records
            .iter()
            .filter_map(|id| self.references.get(id));
        let references = references.max().copied().unwrap_or(0);
        let usual_kinds = USUAL_KINDS.iter().filter(|kind| evidence.has_way(**kind));

        let mut earned = 1.0 + log(evidence.uses);
        earned += PER_LOG_OF_TAGS * log(evidence.tagged);
        earned += PER_LOG_OF_REFERENCES * log(references);
        earned += PER_USUAL_KIND * usual_kinds.count() as f64;
        if any_in(name, &self.description) {
            earned += FOR_MENTION_IN_DESCRIPTION;
        }
        earned
    }

    fn familiarity(&self, name: &str, evidence: &Evidence) -> f64 {
        let ways_at_the_top = evidence.depths().filter(|depth| *depth <= self.top).count();
        match Role::of(name) {
            Role::Work => EVERYDAY_FACTOR,
            Role::WorkAtTheTop | Role::Container if ways_at_the_top > 1 => {
                EVERYDAY_AT_THE_TOP_FACTOR
            }
            Role::Configuration => PLUMBING_FACTOR,
            _ if name.contains('_') => COMPOUND_FACTOR,
            _ => 1.0,
        }
    }

    fn with_inheritance(
        &self,
        name: &str,
        thing: &Weighed<'_>,
        all: &FxHashMap<&str, Weighed<'_>>,
    ) -> f64 {
        let is_only_a_part =
            thing.evidence.depths().all(|depth| depth > self.top) && !is_plumbing(name);
        let mut inherited = 0.0_f64;
        let mut floor = 0.0_f64;
        for parent_name in &thing.evidence.parents {
            let Some(parent) = all.get(parent_name.as_str()) else {
                continue;
            };
            if is_only_a_part {
                // A heavy thing's few parts matter; the dozens of parts of a very large one mostly
                // do not.
                let parts = parent.evidence.children.len().max(FEWEST_COUNTED_PARTS);
                inherited = inherited.max(parent.weight * INHERITED_SHARE / (parts as f64).sqrt());
            }
            if is_discussion(name) && Role::of(parent_name) == Role::Work {
                floor = floor.max(DISCUSSION_SHARE * parent.weight);
            }
        }
        floor.max(thing.weight + inherited)
    }
}

fn is_plumbing(name: &str) -> bool {
    Role::of(name) == Role::Configuration
}

fn count_references(graph: &Schemas) -> FxHashMap<SchemaId, usize> {
    let mut references = FxHashMap::default();
    for id in graph.iter().flat_map(|(_, schema)| schema.children()) {
        *references.entry(id).or_default() += 1;
    }
    references
}

/// Where nearly everything is under an account, the top is the level below it.
fn top_depth(things: &FxHashMap<String, Evidence>) -> usize {
    let mut ways_at_depth = FxHashMap::<usize, usize>::default();
    for evidence in things.values().filter(|evidence| evidence.ways.len() > 1) {
        for depth in evidence.depths() {
            *ways_at_depth.entry(depth).or_default() += 1;
        }
    }
    let all: usize = ways_at_depth.values().sum();
    ways_at_depth.retain(|_, ways| *ways * TOP_HAS_ONE_IN >= all);
    ways_at_depth.into_keys().min().unwrap_or(0)
}
