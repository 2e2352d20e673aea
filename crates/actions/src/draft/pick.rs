//! The actions for everyday use, as a set that works together.
//!
//! Each thing in the API gets a weight from how much of the API is about it. Its list, get, create
//! and update are then taken in order of weight, each with the look-ups that supply its ids.

use std::sync::Arc;

use footbridge_api::{SchemaId, Schemas};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::compiled::Compiled;
use crate::inputs::Input;
use crate::paging::list_in;
use crate::release::LIST_ROOM;
use crate::route::{Kind, Route, Suppliers, thing};
use crate::sign_in::CredentialInputs;
use crate::words::{self, any_in, is_in};
use crate::{Action, App, LeftOut, Level, Reason};

pub const MAX_PICKED: usize = 20;

/// What people ask an assistant about, in any product.
const EVERYDAY: &str = "message comment issue ticket task todo note document page file folder event meeting contact \
    customer order product invoice payment project repository post article conversation channel card board list \
    playlist call email thread draft deal lead booking appointment subscription question answer pull site deploy \
    employee book review";

/// What keeps a product running, and few people ask about.
const PLUMBING: &str = "setting config configuration preference key token secret credential log metric version \
    template permission role policy runner variable quota limit schema migration backup certificate license session \
    avatar icon thumbnail badge protection mirror cache stat statistic type option meta metadata rule scope proxy \
    watch status test helper legacy beta mapping action";

/// How much each kind of action on a thing is worth.
fn worth(kind: Kind) -> f64 {
    match kind {
        Kind::List => 1.0,
        Kind::Create => 0.9,
        Kind::Get => 0.85,
        Kind::Update => 0.75,
        Kind::Search => 0.7,
        Kind::Other => 0.5,
        Kind::Delete => 0.0,
    }
}

struct Picker<'p> {
    actions: &'p [Action],
    routes: &'p [Route],
    inputs: &'p [Vec<Input>],
}

pub(super) fn pick(app: &mut App, routes: &[Route], inputs: &[Vec<Input>], about: &str) {
    let mut usable: Vec<_> =
        (0..).zip(&app.actions).filter(|(_, action)| action.settings.is_on()).map(|(at, _)| at).collect();
    if usable.is_empty() {
        // An API that is all administration still gets its reads.
        let is_admin_read = |action: &Action| {
            action.settings.level == Level::Read
                && action.settings.left_out.as_ref().is_some_and(|left_out| {
                    matches!(
                        left_out.reason,
                        Reason::Admin | Reason::Webhook | Reason::Internal | Reason::SignIn
                    )
                })
        };
        usable.extend((0..).zip(&app.actions).filter(|(_, action)| is_admin_read(action)).map(|(at, _)| at));
    }
    let shared = Arc::new(App {
        settings: app.settings.clone(),
        format: String::new(),
        schemes: app.schemes.clone(),
        actions: Vec::new(),
        schemas: std::mem::take(&mut app.schemas),
        warnings: Vec::new(),
    });
    let picker = Picker { actions: &app.actions, routes, inputs };
    let credentials = CredentialInputs::new(
        &app.settings.auth,
        &app.schemes,
        app.actions.iter().map(|action| &action.operation),
    );
    let least_size = |at: usize| {
        app.actions
            .get(at)
            .map_or(0, |action| Compiled::new(&shared, action, &credentials).tool_within(0).size())
    };
    let ranked = picker.ranked(&usable, &picker.weights(&usable, &shared.schemas, about));
    let picked = picker.take(&usable, &ranked, least_size);
    app.schemas = Arc::into_inner(shared).map(|shared| shared.schemas).unwrap_or_default();
    for (at, action) in app.actions.iter_mut().enumerate() {
        let not_picked = || LeftOut {
            reason: Reason::NotPicked,
            detail: "It is not among the actions picked for everyday use.".into(),
        };
        let left_out = &mut action.settings.left_out;
        *left_out = if picked.contains(&at) { None } else { left_out.take().or_else(|| Some(not_picked())) };
    }
}

impl Picker<'_> {
    fn each<'s>(&'s self, positions: &'s [usize]) -> impl Iterator<Item = (usize, &'s Action, &'s Route)> {
        positions.iter().filter_map(|at| Some((*at, self.actions.get(*at)?, self.routes.get(*at)?)))
    }

    fn weights(&self, usable: &[usize], graph: &Schemas, about: &str) -> FxHashMap<String, f64> {
        #[derive(Default)]
        struct Evidence {
            /// Operations on the thing or beneath it.
            beneath: usize,
            tagged: usize,
            kinds: FxHashSet<Kind>,
            records: FxHashSet<SchemaId>,
            depth: Option<usize>,
        }
        let mut references = FxHashMap::<SchemaId, usize>::default();
        graph
            .iter()
            .flat_map(|(_, schema)| schema.children())
            .for_each(|id| *references.entry(id).or_default() += 1);
        let mut things = FxHashMap::<String, Evidence>::default();
        for (at, action, route) in self.each(usable) {
            let own = route.thing();
            let parents = route.steps.iter().map(|step| step.thing()).filter(|parent| *parent != own);
            let asked_for = self
                .inputs
                .get(at)
                .into_iter()
                .flatten()
                .filter(|input| input.parameter.is_none() || input.place == footbridge_api::Place::Query);
            let asked_for =
                asked_for.map(|input| thing(&words::split(&input.wire)).trim_end_matches("_id").to_owned());
            parents
                .chain([own.clone()])
                .chain(asked_for)
                .collect::<FxHashSet<_>>()
                .into_iter()
                .for_each(|one| things.entry(one).or_default().beneath += 1);
            action
                .operation
                .tags
                .iter()
                .for_each(|tag| things.entry(thing(&words::split(tag))).or_default().tagged += 1);
            let evidence = things.entry(own).or_default();
            evidence.kinds.insert(route.kind);
            evidence.depth = Some(evidence.depth.unwrap_or(usize::MAX).min(depth(route)));
            let answer = action
                .operation
                .response
                .as_ref()
                .and_then(|response| response.schema)
                .map(|id| graph.combined(id));
            let record = answer
                .filter(|_| matches!(route.kind, Kind::List | Kind::Get))
                .map(|answer| list_in(&answer).map_or(answer, |(_, list)| list.items()));
            evidence.records.extend(
                record.and_then(|record| record.ids().iter().find(|id| graph[**id].name.is_some()).copied()),
            );
        }
        let shallowest = things
            .values()
            .filter(|evidence| evidence.kinds.len() > 1)
            .filter_map(|evidence| evidence.depth)
            .min()
            .unwrap_or(0);
        let about = words::split(about.get(..about.floor_char_boundary(1_000)).unwrap_or_default());
        let log = |count: usize| (1.0 + count as f64).ln();
        let weight = |name: &String, evidence: &Evidence| {
            let name_words = words::split(name);
            let used =
                evidence.records.iter().filter_map(|id| references.get(id)).max().copied().unwrap_or(0);
            let usual = [Kind::List, Kind::Get, Kind::Create, Kind::Update]
                .iter()
                .filter(|kind| evidence.kinds.contains(kind))
                .count();
            let earned = 1.0
                + log(evidence.beneath)
                + 0.3 * log(evidence.tagged)
                + 0.4 * log(used)
                + 0.3 * usual as f64
                + if any_in(name, &about) { 0.5 } else { 0.0 };
            let familiarity = match () {
                () if is_in(EVERYDAY, name) => 1.5,
                () if any_in(PLUMBING, &name_words) => 0.5,
                () if name_words.len() > 1 => 0.9,
                () => 1.0,
            };
            earned
                * familiarity
                * 0.9_f64.powi(evidence.depth.unwrap_or(0).saturating_sub(shallowest).min(9) as i32)
        };
        let mut weights: FxHashMap<_, _> = things
            .iter()
            .filter(|(_, evidence)| evidence.depth.is_some())
            .map(|(name, evidence)| (name.clone(), weight(name, evidence)))
            .collect();
        // A search over everything is how most tasks start.
        let heaviest = weights.values().copied().fold(1.0, f64::max);
        weights.insert(String::new(), heaviest * 1.4);
        weights
    }

    /// The best action of each kind for each thing, most useful first, and then all the others.
    fn ranked(&self, usable: &[usize], weights: &FxHashMap<String, f64>) -> Vec<usize> {
        let mut family_sizes = FxHashMap::<String, usize>::default();
        self.each(usable).for_each(|(.., route)| *family_sizes.entry(family(route)).or_default() += 1);
        let mut groups = IndexMap::<_, Vec<_>>::new();
        for (at, action, route) in self.each(usable) {
            let weight_of = |name: &String| weights.get(name).copied().unwrap_or(1.0);
            let parents: Vec<_> = route
                .steps
                .iter()
                .rev()
                .skip(usize::from(route.action.len() <= 1))
                .map(|step| step.thing())
                .collect();
            let is_under_plumbing = parents.iter().any(|parent| any_in(PLUMBING, &words::split(parent)));
            let is_by_id = route.ends_with_input || route.action.len() == 1;
            let has_siblings = family_sizes.get(&family(route)).copied().unwrap_or(1).min(3) as f64;
            // Among the ways to do one thing: the user's own, under the weightiest parent, in a full family.
            let fitness = match route.kind {
                Kind::List | Kind::Create if route.is_mine && route.steps.len() <= 2 => 3.0,
                Kind::Get | Kind::Update if is_by_id => 1.0,
                _ => 0.0,
            } + 0.5 * has_siblings
                + 0.1 * parents.first().map_or(weight_of(&route.thing()), weight_of)
                - 0.45 * route.steps.len() as f64
                - 0.5 * route.action.len().saturating_sub(1) as f64
                - if route.kind == Kind::Update && action.operation.method == "PUT" { 0.1 } else { 0.0 };
            let is_me = route.is_mine && route.thing() == "user" && route.kind == Kind::Get;
            let value = weight_of(&route.thing()) * worth(route.kind)
                * if is_under_plumbing { 0.6 } else { 1.0 }
                * if action.settings.level == Level::Confirm { 0.9 } else { 1.0 }
                * if action.settings.level == Level::Delete || !is_in("GET POST PUT PATCH QUERY", &action.operation.method) { 0.0 } else { 1.0 }
                // People's records are looked up every day, but made and changed by administrators.
                * if is_in("user account organization team member group", &route.thing()) && !is_me { if action.settings.level == Level::Read { 0.7 } else { 0.4 } } else { 1.0 };
            let verb = route.path_verb().filter(|_| route.kind == Kind::Other);
            groups.entry((route.thing(), route.kind, verb, is_me)).or_default().push((fitness, value, at));
        }
        let mut scored = Vec::new();
        for mut group in groups.into_values() {
            group.sort_by(|one, other| other.0.total_cmp(&one.0).then_with(|| self.order(one.2, other.2)));
            scored.extend((0..).zip(group).map(|(place, (_, value, at))| (value * 0.4_f64.powi(place), at)));
        }
        scored.sort_by(|one, other| other.0.total_cmp(&one.0).then_with(|| self.order(one.1, other.1)));
        scored.into_iter().map(|(_, at)| at).collect()
    }

    /// Settles ties by the endpoint, so that the pick does not depend on the source's order.
    fn order(&self, one: usize, other: usize) -> std::cmp::Ordering {
        let endpoint = |at: usize| {
            self.actions
                .get(at)
                .map(|action| (action.operation.path.len(), &action.operation.path, &action.operation.method))
        };
        endpoint(one).cmp(&endpoint(other))
    }

    fn take(&self, usable: &[usize], ranked: &[usize], least_size: impl Fn(usize) -> usize) -> Vec<usize> {
        let reads = self
            .each(usable)
            .filter(|(_, action, _)| action.settings.level == Level::Read)
            .map(|(at, ..)| at);
        let suppliers = Suppliers::new(self.routes, reads);
        let mut picked: Vec<usize> = Vec::new();
        let mut room = LIST_ROOM;
        for at in ranked.iter().take(5 * MAX_PICKED) {
            let lists_same = |one: usize, other: usize| {
                self.routes
                    .get(one)
                    .zip(self.routes.get(other))
                    .is_some_and(|(one, other)| one.thing() == other.thing() && one.kind == other.kind)
            };
            let mut together = suppliers.of(*at, self.inputs.get(*at).map(Vec::as_slice).unwrap_or_default());
            together.retain(|supplier| !picked.iter().any(|known| lists_same(*known, *supplier)));
            together.extend(Some(*at).filter(|at| !picked.contains(at)));
            if picked.len() + together.len() > MAX_PICKED {
                continue;
            }
            if let Some(left) = room.checked_sub(together.iter().map(|one| least_size(*one)).sum()) {
                room = left;
                picked.extend(together);
            }
        }
        picked
    }
}

/// How many ids must be known before the thing can be reached.
fn depth(route: &Route) -> usize {
    let parents = route.steps.iter().rev().skip(usize::from(route.action.len() <= 1));
    parents.filter(|step| !(route.is_mine && step.inputs.is_empty())).count()
}

/// The same for a collection and its items.
fn family(route: &Route) -> String {
    let last = route.steps.len().saturating_sub(1);
    route
        .steps
        .iter()
        .enumerate()
        .map(|(at, step)| format!("{}{}", step.thing(), if at < last { step.inputs.len() } else { 0 }))
        .collect()
}
