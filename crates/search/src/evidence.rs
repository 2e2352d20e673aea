//! Counts what an API's operations say of each thing in it.

use footbridge_api::{Place, SchemaId, Schemas, words};
use footbridge_app::Action;
use footbridge_app::inputs::{Input, Inputs};
use footbridge_app::paging::{answer_schema, list_in};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::route::{Kind, Route, Step, thing};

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
pub(crate) struct Evidence {
    /// Operations on the thing or beneath it, or that take it as an input.
    pub uses: usize,
    /// Operations that have it as a tag.
    pub tagged: usize,
    /// What can be done to it, and how many ids must be known first.
    pub ways: FxHashSet<(Kind, usize)>,
    /// The named schemas in which reads give it.
    pub records: FxHashSet<SchemaId>,
    pub parents: FxHashSet<String>,
    pub children: FxHashSet<String>,
}

impl Evidence {
    /// For each way, how many ids must be known first.
    pub fn depths(&self) -> impl Iterator<Item = usize> {
        self.ways.iter().map(|(_, depth)| *depth)
    }

    pub fn has_way(&self, kind: Kind) -> bool {
        self.ways.iter().any(|(own, _)| *own == kind)
    }
}

/// The evidence for each thing, by its name.
pub(crate) fn gather(candidates: &[Candidate<'_>], graph: &Schemas) -> FxHashMap<String, Evidence> {
    let mut things = FxHashMap::<String, Evidence>::default();
    count_uses(candidates, &mut things);
    for candidate in candidates {
        let route = candidate.route;
        for tag in &candidate.action.operation.tags {
            things.entry(thing(&words::split(tag))).or_default().tagged += 1;
        }
        let name = route.thing();
        let parent = route.parents().next().map(Step::thing);
        if let Some(parent) = &parent {
            let evidence = things.entry(parent.clone()).or_default();
            evidence.children.insert(name.clone());
        }
        let evidence = things.entry(name).or_default();
        evidence.parents.extend(parent);
        evidence.ways.insert((route.kind, route.parents().count()));
        evidence.records.extend(record_read_by(candidate, graph));
    }
    things
}

fn record_read_by(candidate: &Candidate<'_>, graph: &Schemas) -> Option<SchemaId> {
    if !matches!(candidate.route.kind, Kind::List | Kind::Get) {
        return None;
    }
    let answer = answer_schema(&candidate.action.operation, graph)?;
    let record = list_in(&answer).map_or(answer, |(_, list)| list.items());
    let mut ids = record.ids().iter().copied();
    ids.find(|id| graph[*id].name.is_some())
}

fn count_uses(candidates: &[Candidate<'_>], things: &mut FxHashMap<String, Evidence>) {
    // For each body, the things that it names and the number of operations that share it.
    let mut bodies = FxHashMap::default();
    for Candidate { route, inputs, .. } in candidates {
        let (in_body, sharing) = bodies
            .entry(inputs.fields().as_ptr())
            .or_insert_with(|| (things_named_by(inputs.fields()), 0));
        *sharing += 1;
        let mut used = things_named_by(inputs.own());
        used.extend(route.steps.iter().map(Step::thing));
        used.insert(route.thing());
        for name in used.into_iter().filter(|name| !in_body.contains(name)) {
            things.entry(name).or_default().uses += 1;
        }
    }
    for (in_body, sharing) in bodies.into_values() {
        for name in in_body {
            things.entry(name).or_default().uses += sharing;
        }
    }
}

fn things_named_by(inputs: &[Input]) -> FxHashSet<String> {
    let mut names = FxHashSet::default();
    for input in inputs {
        if matches!(input.place, Place::Query | Place::Body) {
            let name = thing(&words::split(&input.wire));
            names.insert(name.trim_end_matches("_id").to_owned());
        }
    }
    names
}
