//! How much each thing matters to an API's everyday user, from how much of the API is about it.

use footbridge_api::words::{self, any_in, is_in};
use footbridge_api::{Place, SchemaId, Schemas};
use footbridge_app::Action;
use footbridge_app::inputs::{Input, Inputs};
use footbridge_app::paging::list_in;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::route::{Kind, Route, Step, thing};

/// What people ask an assistant about, however deep in an API it is.
const EVERYDAY: &str = "message comment reply history issue ticket task todo note document content contact customer \
    order product invoice payment project repository article conversation channel playlist lead deal booking \
    appointment question answer pull commit branch employee item";
/// The same where an API is built around them. Deeper down, these words name minor things.
const EVERYDAY_AT_THE_TOP: &str = "page file folder event meeting post card board list email thread draft subscription \
    site deploy book review call charge refund payment_intent price track";
const DISCUSSION: &str = "comment reply message note";
/// What keeps a product running, and few people ask about.
pub const PLUMBING: &str = "setting config configuration preference pref key token secret credential log metric \
    version template permission role policy runner variable quota limit schema migration backup certificate license \
    session avatar icon thumbnail badge protection mirror cache stat statistic type option meta metadata rule scope \
    proxy watch status test helper legacy beta mapping action snapshot cluster shard country currency language locale timezone";

/// An action that no rule has left out.
#[derive(Clone, Copy)]
pub struct Candidate<'c> {
    /// Its position in the app.
    pub at: usize,
    pub action: &'c Action,
    pub route: &'c Route,
    pub inputs: &'c Inputs<'c>,
}

#[derive(Default)]
struct Evidence {
    /// Operations on the thing or beneath it, or that take it as an input.
    uses: usize,
    tagged: usize,
    /// What can be done to it, and how many ids must be known first.
    ways: FxHashSet<(Kind, usize)>,
    records: FxHashSet<SchemaId>,
    parents: FxHashSet<String>,
    children: FxHashSet<String>,
}

pub struct Weights {
    things: FxHashMap<String, f64>,
    pub heaviest: f64,
}

impl Weights {
    pub fn new(candidates: &[Candidate<'_>], graph: &Schemas, about: &str) -> Self {
        let mut references = FxHashMap::<SchemaId, usize>::default();
        graph
            .iter()
            .flat_map(|(_, schema)| schema.children())
            .for_each(|id| *references.entry(id).or_default() += 1);
        let things = gather(candidates, graph);
        let depths = things
            .values()
            .filter(|one| one.ways.len() > 1)
            .flat_map(|one| &one.ways)
            .map(|(_, depth)| *depth);
        let mut uses_of_depth = FxHashMap::<usize, usize>::default();
        depths.for_each(|depth| *uses_of_depth.entry(depth).or_default() += 1);
        // Where nearly everything is under an account, the top is the level below it.
        let all: usize = uses_of_depth.values().sum();
        let top = uses_of_depth
            .iter()
            .filter(|(_, uses)| **uses * 10 >= all)
            .map(|(depth, _)| *depth)
            .min()
            .unwrap_or(0);
        let about = words::split(
            about
                .get(..about.floor_char_boundary(1_000))
                .unwrap_or_default(),
        );
        let log = |count: usize| (1.0 + count as f64).ln();
        let own_weight = |name: &String, evidence: &Evidence| {
            let referred = evidence
                .records
                .iter()
                .filter_map(|id| references.get(id))
                .max()
                .copied()
                .unwrap_or(0);
            let has = |kind: &&Kind| evidence.ways.iter().any(|(own, _)| own == *kind);
            let usual = [Kind::List, Kind::Get, Kind::Create, Kind::Update]
                .iter()
                .filter(has)
                .count();
            let earned = 1.0
                + log(evidence.uses)
                + 0.3 * log(evidence.tagged)
                + 0.3 * log(referred)
                + 0.25 * usual as f64
                + if any_in(name, &about) { 0.5 } else { 0.0 };
            let is_at_the_top = evidence
                .ways
                .iter()
                .filter(|(_, depth)| *depth <= top)
                .count()
                > 1;
            let familiarity = match () {
                () if is_in(EVERYDAY, name) => 1.6,
                () if is_at_the_top && is_in(EVERYDAY_AT_THE_TOP, name) => 1.4,
                () if any_in(PLUMBING, &words::split(name)) => 0.5,
                () if name.contains('_') => 0.9,
                () => 1.0,
            };
            let depth = evidence
                .ways
                .iter()
                .map(|(_, depth)| *depth)
                .min()
                .unwrap_or(0);
            earned * familiarity * 0.9_f64.powi(depth.saturating_sub(top).min(9) as i32)
        };
        let own: FxHashMap<_, _> = things
            .iter()
            .map(|(name, evidence)| (name, own_weight(name, evidence)))
            .collect();
        // A heavy thing's few parts matter; the dozens of parts of a very large one mostly do not.
        let share = |parent: &String| {
            Some(
                own.get(parent)? * 0.45 / (things.get(parent)?.children.len().max(3) as f64).sqrt(),
            )
        };
        let weight = |(name, evidence): (&String, &Evidence)| {
            let is_only_a_part = evidence.ways.iter().all(|(_, depth)| *depth > top)
                && !any_in(PLUMBING, &words::split(name));
            let inherited = evidence
                .parents
                .iter()
                .filter(|_| is_only_a_part)
                .filter_map(share)
                .fold(0.0, f64::max);
            // Discussing a thing is among the first things that people do with it.
            let discussed = evidence
                .parents
                .iter()
                .filter(|parent| is_in(DISCUSSION, name) && is_in(EVERYDAY, parent))
                .filter_map(|parent| own.get(parent));
            let floor = discussed.fold(0.0, |most, parent| f64::max(most, 0.9 * parent));
            Some((name.clone(), f64::max(own.get(name)? + inherited, floor)))
                .filter(|_| !evidence.ways.is_empty())
        };
        let things: FxHashMap<_, _> = things.iter().filter_map(weight).collect();
        Self {
            heaviest: things.values().copied().fold(1.0, f64::max),
            things,
        }
    }

    pub fn of(&self, thing: &str) -> f64 {
        self.things.get(thing).copied().unwrap_or(1.0)
    }
}

fn count_uses(candidates: &[Candidate<'_>], things: &mut FxHashMap<String, Evidence>) {
    let asked_for = |inputs: &[Input]| -> FxHashSet<String> {
        let sent = inputs
            .iter()
            .filter(|input| matches!(input.place, Place::Query | Place::Body));
        sent.map(|input| {
            thing(&words::split(&input.wire))
                .trim_end_matches("_id")
                .to_owned()
        })
        .collect()
    };
    // For each body, the things that it names and the number of operations that share it.
    let mut bodies = FxHashMap::default();
    for Candidate { route, inputs, .. } in candidates {
        let (in_body, sharing) = bodies
            .entry(inputs.fields().as_ptr())
            .or_insert_with(|| (asked_for(inputs.fields()), 0));
        *sharing += 1;
        let mut used = asked_for(inputs.own());
        used.extend(route.steps.iter().map(Step::thing).chain([route.thing()]));
        for one in used.into_iter().filter(|one| !in_body.contains(one)) {
            things.entry(one).or_default().uses += 1;
        }
    }
    for (in_body, sharing) in bodies.into_values() {
        for one in in_body {
            things.entry(one).or_default().uses += sharing;
        }
    }
}

fn gather(candidates: &[Candidate<'_>], graph: &Schemas) -> FxHashMap<String, Evidence> {
    let mut things = FxHashMap::<String, Evidence>::default();
    count_uses(candidates, &mut things);
    for Candidate { action, route, .. } in candidates {
        let own = route.thing();
        action
            .operation
            .tags
            .iter()
            .for_each(|tag| things.entry(thing(&words::split(tag))).or_default().tagged += 1);

        let parent = parents(route).next().map(Step::thing);
        if let Some(parent) = &parent {
            things
                .entry(parent.clone())
                .or_default()
                .children
                .insert(own.clone());
        }
        let answer = action
            .operation
            .response
            .as_ref()
            .and_then(|response| response.schema);
        let answer = answer
            .filter(|_| matches!(route.kind, Kind::List | Kind::Get))
            .map(|id| graph.combined(id));
        let record = answer.map(|answer| list_in(&answer).map_or(answer, |(_, list)| list.items()));
        let evidence = things.entry(own).or_default();
        evidence.parents.extend(parent);
        evidence.ways.insert((route.kind, parents(route).count()));
        evidence.records.extend(record.and_then(|record| {
            record
                .ids()
                .iter()
                .find(|id| graph[**id].name.is_some())
                .copied()
        }));
    }
    things
}

/// What a route's thing is inside of, the nearest first. The signed-in user is no such thing.
pub fn parents(route: &Route) -> impl Iterator<Item = &Step> {
    let names_thing = route.action.len() > 1
        && route
            .steps
            .last()
            .is_none_or(|last| last.thing() != route.thing());
    let above = route.steps.iter().rev().skip(usize::from(!names_thing));
    above.filter(|step| !(route.is_mine && step.is_me()))
}
