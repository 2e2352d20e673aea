//! Actions in order of use: the best way to do each usual thing to each weighty thing, then the others.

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

/// How the candidates' paths relate to one another.
#[derive(Default)]
struct Paths {
    /// For each path, the number of operations at or beneath it.
    beneath: FxHashMap<String, usize>,
    /// The paths at which something is created, and those things.
    creating: FxHashSet<String>,
    created: FxHashSet<String>,
    has_general_search: bool,
}

/// The path up to each of its steps, whatever the placeholders are called.
fn prefixes(route: &Route) -> impl Iterator<Item = String> {
    route.steps.iter().scan(String::new(), |path, step| {
        *path += &format!("/{}{}", step.thing(), step.inputs.len());
        Some(path.clone())
    })
}

pub(super) fn ranked<'c>(candidates: &[Candidate<'c>], weights: &Weights) -> Vec<Candidate<'c>> {
    let mut paths = Paths::default();
    for Candidate { route, .. } in candidates {
        prefixes(route).for_each(|path| *paths.beneath.entry(path).or_default() += 1);
        paths.has_general_search |= route.kind == Kind::Search && route.thing().is_empty();
        if route.kind == Kind::Create {
            paths.creating.extend(prefixes(route).last());
            paths.created.insert(route.thing());
        }
    }
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for one in candidates {
        let verb = one
            .route
            .path_verb()
            .filter(|verb| is_in(EVERYDAY_VERBS, verb));
        let key = (
            one.route.thing(),
            one.route.kind,
            verb,
            is_own_record(one.route),
        );
        groups
            .entry(key)
            .or_default()
            .push((fitness(one, weights, &paths), *one));
    }
    let mut scored = Vec::new();
    for ((_, kind, ..), mut group) in groups {
        sort(&mut group);
        // A second way to get or change the same thing adds little; another verb or list adds more.
        let fading: f64 = match kind {
            Kind::Other => 0.7,
            Kind::List | Kind::Search => 0.35,
            _ => 0.2,
        };
        scored.extend(
            (0..)
                .zip(group)
                .map(|(place, (_, one))| (value(&one, weights, &paths) * fading.powi(place), one)),
        );
    }
    sort(&mut scored);
    scored.into_iter().map(|(_, one)| one).collect()
}

/// Ties go by the endpoint, so that the order does not depend on the source's.
fn sort<'c>(scored: &mut [(f64, Candidate<'c>)]) {
    let endpoint = |one: &Candidate<'c>| {
        let operation = &one.action.operation;
        (operation.path.len(), &operation.path, &operation.method)
    };
    scored.sort_by(|one, other| {
        other
            .0
            .total_cmp(&one.0)
            .then_with(|| endpoint(&one.1).cmp(&endpoint(&other.1)))
    });
}

fn is_own_record(route: &Route) -> bool {
    route.is_mine && route.kind == Kind::Get && route.thing() == "user"
}

fn bonus(holds: bool, amount: f64) -> f64 {
    if holds { amount } else { 0.0 }
}

/// Among the ways to do the same to the same thing, higher is better.
fn fitness(
    Candidate { route, action, .. }: &Candidate<'_>,
    weights: &Weights,
    paths: &Paths,
) -> f64 {
    let path = prefixes(route).last().unwrap_or_default();
    let by_kind = match route.kind {
        Kind::List | Kind::Create => {
            bonus(paths.creating.contains(&path), 2.0) + bonus(route.is_mine, 1.0)
        }
        Kind::Get | Kind::Update => bonus(
            route
                .steps
                .last()
                .is_some_and(|step| !step.inputs.is_empty()),
            1.0,
        ),
        _ => 0.0,
    };
    let parent = route
        .parents()
        .next()
        .map_or_else(|| route.thing(), |parent| parent.thing());
    by_kind
        + 0.4 * (paths.beneath.get(&path).copied().unwrap_or(1) as f64).ln()
        + 0.05 * weights.of(&parent)
        - 0.45 * route.steps.len() as f64
        - 0.3 * route.action.len() as f64
        - bonus(action.operation.method == "PUT", 0.1)
        + bonus(route.path_verb() == Some("create"), 0.1)
}

fn value(Candidate { route, action, .. }: &Candidate<'_>, weights: &Weights, paths: &Paths) -> f64 {
    let (thing, level) = (route.thing(), action.settings.level);
    // Most tasks start with a search over everything, or with who the user is.
    if thing.is_empty() && route.kind == Kind::Search {
        return weights.heaviest;
    } else if is_own_record(route) {
        return 0.6 * weights.heaviest;
    }
    let worth = match route.kind {
        _ if level == Level::Delete
            || !is_in("GET POST PUT PATCH QUERY", &action.operation.method) =>
        {
            0.0
        }
        Kind::List => 1.0,
        Kind::Get | Kind::Create => 0.9,
        Kind::Update | Kind::Search => 0.75,
        _ if route
            .path_verb()
            .is_some_and(|verb| is_in(EVERYDAY_VERBS, verb)) =>
        {
            0.75
        }
        _ => 0.3,
    };
    let is_saved_list = route.is_mine
        && route.kind == Kind::List
        && paths.has_general_search
        && !paths.created.contains(&thing);
    let discounts = [
        (
            route
                .parents()
                .any(|parent| any_in(PLUMBING, &words::split(&parent.thing()))),
            0.5,
        ),
        (level == Level::Confirm, 0.9),
        (
            is_in(PEOPLE, &thing),
            if level == Level::Read { 0.7 } else { 0.35 },
        ),
        (is_saved_list, 0.6),
        // Deep down, things are listed and added far more often than they are fetched or changed.
        (
            matches!(route.kind, Kind::Get | Kind::Update) && route.parents().nth(1).is_some(),
            0.75,
        ),
    ];
    discounts
        .iter()
        .filter(|(applies, _)| *applies)
        .fold(weights.of(&thing) * worth, |value, (_, factor)| {
            value * factor
        })
}
