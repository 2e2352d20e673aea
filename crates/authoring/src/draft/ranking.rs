//! Actions in order of use: the best way to do each usual thing to each weighty thing, then the
//! others.
//!
//! Actions that do the same to the same thing form a group. [`fitness`] orders each group, and
//! [`value`] then places its members among all the others.

use footbridge_api::words::{self, any_in, is_in};
use footbridge_app::Level;
use footbridge_search::route::{Kind, Route};
use footbridge_search::weights::{Candidate, PLUMBING, Weights};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

/// Beyond list, get, create and update, the verbs that people ask for by name.
const EVERYDAY_VERBS: &str =
    "send post reply merge play pause start stop cancel complete refund query run book";
/// Their records are looked up every day, but made and changed by administrators.
const PEOPLE: &str = "user account organization team member group usergroup";
/// The methods of the operations that people use. The others serve browsers and caches, or delete.
const EVERYDAY_METHODS: &str = "GET POST PUT PATCH QUERY";

/// What is added to an action's fitness, or taken from it.
mod points {
    /// The path at which a thing is created is its home, and the best place to list it.
    pub const AT_HOME: f64 = 2.0;
    /// People ask about their own things first.
    pub const MINE: f64 = 1.0;
    /// Getting or changing one thing by its id is the general way.
    pub const BY_ID: f64 = 1.0;
    /// A path with many operations beneath it is a main one. This scales their logarithm.
    pub const BUSY_PATH: f64 = 0.4;
    /// This scales the parent's weight, so that it only settles near ties.
    pub const WEIGHTY_PARENT: f64 = 0.05;
    /// Each step of a path is one more id that the agent must find.
    pub const EACH_STEP: f64 = -0.45;
    /// Each word after the path's last noun makes it a more special case.
    pub const EACH_ACTION_WORD: f64 = -0.3;
    /// A PUT loses a tie with a PATCH, which cannot clear a field by leaving it out.
    pub const PUT: f64 = -0.1;
    /// A path that says "create" wins a tie with one that has another word for it.
    pub const PLAIN_CREATE: f64 = 0.1;
}

/// What each kind of action is worth, as a share of its thing's weight.
mod worth {
    /// A list supplies the ids that everything else needs.
    pub const LIST: f64 = 1.0;
    pub const GET_OR_CREATE: f64 = 0.9;
    pub const OTHER_EVERYDAY: f64 = 0.75;
    pub const RARE: f64 = 0.3;
    /// Who the user is, as a share of the heaviest thing's weight. Many tasks start there.
    pub const OWN_RECORD: f64 = 0.6;
}

/// What an action's value is multiplied by, where it is less often wanted.
mod discount {
    /// What belongs to a setting or a key is set up once.
    pub const UNDER_PLUMBING: f64 = 0.5;
    /// An action that always asks a person is a little less handy.
    pub const CONFIRMED: f64 = 0.9;
    pub const READING_PEOPLE: f64 = 0.7;
    pub const CHANGING_PEOPLE: f64 = 0.35;
    /// Where all things can be searched, the list of those that the user saved matters less.
    pub const SAVED_LIST: f64 = 0.6;
    /// Deep down, things are listed and added far more often than they are fetched or changed.
    pub const DEEP: f64 = 0.75;
    /// Each later member of a group. Another verb does something new, another list shows other
    /// items, and a second way to get or change the same thing adds little.
    pub const ANOTHER_VERB: f64 = 0.7;
    pub const ANOTHER_LIST: f64 = 0.35;
    pub const ANOTHER_WAY: f64 = 0.2;
}

/// What the members of a group have in common.
#[derive(PartialEq, Eq, Hash)]
struct Purpose<'r> {
    thing: String,
    kind: Kind,
    everyday_verb: Option<&'r str>,
    is_own_record: bool,
}

struct Scored<'c> {
    score: f64,
    candidate: Candidate<'c>,
}

pub(super) fn ranked<'c>(candidates: &[Candidate<'c>], weights: &Weights) -> Vec<Candidate<'c>> {
    let paths = Paths::new(candidates);
    let mut groups = IndexMap::<Purpose<'_>, Vec<Scored<'c>>>::new();
    for &candidate in candidates {
        let route = candidate.route;
        let purpose = Purpose {
            thing: route.thing(),
            kind: route.kind,
            everyday_verb: everyday_verb(route),
            is_own_record: is_own_record(route),
        };
        let score = fitness(&candidate, weights, &paths);
        groups
            .entry(purpose)
            .or_default()
            .push(Scored { score, candidate });
    }

    let mut all = Vec::new();
    for (purpose, mut group) in groups {
        sort_best_first(&mut group);
        let fading = match purpose.kind {
            Kind::Other => discount::ANOTHER_VERB,
            Kind::List | Kind::Search => discount::ANOTHER_LIST,
            _ => discount::ANOTHER_WAY,
        };
        for (place, Scored { candidate, .. }) in (0..).zip(group) {
            let score = value(&candidate, weights, &paths) * fading.powi(place);
            all.push(Scored { score, candidate });
        }
    }
    sort_best_first(&mut all);
    all.into_iter().map(|scored| scored.candidate).collect()
}

/// Ties go by the endpoint, so that the order does not depend on the source's.
fn sort_best_first<'c>(scored: &mut [Scored<'c>]) {
    let endpoint = |scored: &Scored<'c>| {
        let operation = &scored.candidate.action.operation;
        (operation.path.len(), &operation.path, &operation.method)
    };
    scored.sort_by(|one, other| {
        let by_score = other.score.total_cmp(&one.score);
        by_score.then_with(|| endpoint(one).cmp(&endpoint(other)))
    });
}

/// How the candidates' paths relate to one another.
#[derive(Default)]
struct Paths {
    /// For each path, the number of operations at or beneath it.
    beneath: FxHashMap<String, usize>,
    /// The paths at which something is created.
    creating: FxHashSet<String>,
    /// The things that can be created.
    created: FxHashSet<String>,
    has_general_search: bool,
}

impl Paths {
    fn new(candidates: &[Candidate<'_>]) -> Self {
        let mut paths = Self::default();
        for Candidate { route, .. } in candidates {
            for path in prefixes(route) {
                *paths.beneath.entry(path).or_default() += 1;
            }
            paths.has_general_search |= is_general_search(route);
            if route.kind == Kind::Create {
                paths.creating.extend(prefixes(route).pop());
                paths.created.insert(route.thing());
            }
        }
        paths
    }
}

/// The path up to each of its steps, whatever the placeholders are called.
fn prefixes(route: &Route) -> Vec<String> {
    let mut prefixes = Vec::with_capacity(route.steps.len());
    let mut path = String::new();
    for step in &route.steps {
        path += &format!("/{}{}", step.thing(), step.inputs.len());
        prefixes.push(path.clone());
    }
    prefixes
}

fn everyday_verb(route: &Route) -> Option<&str> {
    route.path_verb().filter(|verb| is_in(EVERYDAY_VERBS, verb))
}

fn is_own_record(route: &Route) -> bool {
    route.is_mine && route.kind == Kind::Get && route.thing() == "user"
}

fn is_general_search(route: &Route) -> bool {
    route.kind == Kind::Search && route.thing().is_empty()
}

/// Among the ways to do the same to the same thing, higher is better.
fn fitness(candidate: &Candidate<'_>, weights: &Weights, paths: &Paths) -> f64 {
    let route = candidate.route;
    let path = prefixes(route).pop().unwrap_or_default();
    let mut fitness = 0.0;

    if matches!(route.kind, Kind::List | Kind::Create) {
        if paths.creating.contains(&path) {
            fitness += points::AT_HOME;
        }
        if route.is_mine {
            fitness += points::MINE;
        }
    }
    let is_by_id = route
        .steps
        .last()
        .is_some_and(|step| !step.inputs.is_empty());
    if is_by_id && matches!(route.kind, Kind::Get | Kind::Update) {
        fitness += points::BY_ID;
    }

    let beneath = paths.beneath.get(&path).copied().unwrap_or(1);
    let parent = match route.parents().next() {
        Some(parent) => parent.thing(),
        None => route.thing(),
    };
    fitness += points::BUSY_PATH * (beneath as f64).ln();
    fitness += points::WEIGHTY_PARENT * weights.of(&parent);
    fitness += points::EACH_STEP * route.steps.len() as f64;
    fitness += points::EACH_ACTION_WORD * route.action.len() as f64;
    if candidate.action.operation.method == "PUT" {
        fitness += points::PUT;
    }
    if route.path_verb() == Some("create") {
        fitness += points::PLAIN_CREATE;
    }
    fitness
}

/// How much an agent would miss the action, if it were the only one in its group.
fn value(candidate: &Candidate<'_>, weights: &Weights, paths: &Paths) -> f64 {
    let route = candidate.route;
    // Most tasks start with a search over everything, or with who the user is.
    if is_general_search(route) {
        return weights.heaviest;
    }
    if is_own_record(route) {
        return worth::OWN_RECORD * weights.heaviest;
    }

    let thing = route.thing();
    let level = candidate.action.settings.level;
    let mut value = weights.of(&thing) * worth_of(candidate);
    if route
        .parents()
        .any(|parent| any_in(PLUMBING, &words::split(&parent.thing())))
    {
        value *= discount::UNDER_PLUMBING;
    }
    if level == Level::Confirm {
        value *= discount::CONFIRMED;
    }
    if is_in(PEOPLE, &thing) {
        value *= match level {
            Level::Read => discount::READING_PEOPLE,
            _ => discount::CHANGING_PEOPLE,
        };
    }
    let is_saved_list =
        route.is_mine && route.kind == Kind::List && !paths.created.contains(&thing);
    if is_saved_list && paths.has_general_search {
        value *= discount::SAVED_LIST;
    }
    let has_grandparent = route.parents().nth(1).is_some();
    if has_grandparent && matches!(route.kind, Kind::Get | Kind::Update) {
        value *= discount::DEEP;
    }
    value
}

fn worth_of(candidate: &Candidate<'_>) -> f64 {
    let Candidate { action, route, .. } = candidate;
    let is_everyday_method = is_in(EVERYDAY_METHODS, &action.operation.method);
    if action.settings.level == Level::Delete || !is_everyday_method {
        return 0.0;
    }
    match route.kind {
        Kind::List => worth::LIST,
        Kind::Get | Kind::Create => worth::GET_OR_CREATE,
        Kind::Update | Kind::Search => worth::OTHER_EVERYDAY,
        _ if everyday_verb(route).is_some() => worth::OTHER_EVERYDAY,
        _ => worth::RARE,
    }
}
