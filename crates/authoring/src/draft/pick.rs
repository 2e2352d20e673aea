//! The actions for everyday use, as a set that works together.
//!
//! Each thing in the API gets a weight, each action a rank by its thing and its kind, and actions
//! are then taken in order of rank, each with the look-ups that supply its ids.

use std::sync::Arc;

use footbridge_app::inputs::SharedBodies;
use footbridge_app::{Action, App, Level, Reach, Reason};
use footbridge_engine::{CompiledAction, CredentialInputs, LIST_ROOM};
use footbridge_search::route::{Route, Suppliers};
use footbridge_search::weights::{Candidate, Weights};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::ranking;

pub const MAX_PICKED: usize = 20;

/// An action further down than this is not worth a place, even where there is room for it.
const MAX_CONSIDERED: usize = 5 * MAX_PICKED;

/// An API that is all administration still gets its reads. These are tried in turn.
const LAST_RESORTS: [Reason; 4] = [
    Reason::Admin,
    Reason::Webhook,
    Reason::Internal,
    Reason::SignIn,
];

/// Lists the picked actions. The others that are on become searchable.
pub(super) fn pick(app: &mut App, routes: &[Route], bodies: &SharedBodies) {
    // To be measured, an action is compiled against a shared app. The schemas are lent to that
    // app, since they are too large to copy.
    let shared = Arc::new(App {
        settings: app.settings.clone(),
        source: app.source.clone(),
        schemes: app.schemes.clone(),
        actions: Vec::new(),
        schemas: std::mem::take(&mut app.schemas),
        warnings: Vec::new(),
    });
    let picked = choose(&app.actions, &shared, routes, bodies);
    if let Some(shared) = Arc::into_inner(shared) {
        app.schemas = shared.schemas;
    }

    for (at, action) in app.actions.iter_mut().enumerate() {
        let settings = &mut action.settings;
        if picked.contains(&at) {
            settings.set_reach(Reach::Listed);
        } else if settings.is_on() {
            settings.set_reach(Reach::Searchable);
        }
    }
}

/// The positions of the actions to list.
fn choose(
    actions: &[Action],
    app: &Arc<App>,
    routes: &[Route],
    bodies: &SharedBodies,
) -> Vec<usize> {
    let inputs: Vec<_> = actions
        .iter()
        .map(|action| bodies.inputs(&action.operation, &app.schemas))
        .collect();
    let candidate = |at: usize| {
        Some(Candidate {
            at,
            action: actions.get(at)?,
            route: routes.get(at)?,
            inputs: inputs.get(at)?,
        })
    };
    let candidates: Vec<_> = eligible(actions)
        .into_iter()
        .filter_map(candidate)
        .collect();
    let weights = Weights::new(&candidates, &app.schemas, &app.source.description);
    let ranked = ranking::ranked(&candidates, &weights);

    let operations = actions.iter().map(|action| &action.operation);
    let credentials = CredentialInputs::new(&app.settings.auth, &app.schemes, operations);
    let least_size = |at: usize| {
        let Some(action) = actions.get(at) else {
            return 0;
        };
        let compiled = CompiledAction::new(app, action, &credentials, Arc::default());
        compiled.tool_within(0).size()
    };
    // Nearly all of the first are taken, so they are measured side by side.
    let measured: FxHashMap<usize, usize> = ranked
        .par_iter()
        .take(MAX_PICKED)
        .map(|candidate| (candidate.at, least_size(candidate.at)))
        .collect();
    take_while_room(&ranked, routes, |at| {
        measured.get(&at).copied().unwrap_or_else(|| least_size(at))
    })
}

/// The positions of the actions that may be picked.
fn eligible(actions: &[Action]) -> Vec<usize> {
    let positions = |test: &dyn Fn(&Action) -> bool| -> Vec<usize> {
        let passing = actions
            .iter()
            .enumerate()
            .filter(|(_, action)| test(action));
        passing.map(|(at, _)| at).collect()
    };
    let mut eligible = positions(&|action| action.settings.is_on());
    for reason in LAST_RESORTS {
        if eligible.is_empty() {
            eligible = positions(&|action| is_read_left_out_for(action, reason));
        }
    }
    eligible
}

fn is_read_left_out_for(action: &Action, reason: Reason) -> bool {
    let left_out = action.settings.left_out.as_ref();
    action.settings.level == Level::Read && left_out.is_some_and(|own| own.reason == reason)
}

/// Takes each action together with its suppliers, where the tool list has room for them all.
fn take_while_room(
    ranked: &[Candidate<'_>],
    routes: &[Route],
    least_size: impl Fn(usize) -> usize,
) -> Vec<usize> {
    let reads = ranked
        .iter()
        .filter(|one| one.action.settings.level == Level::Read);
    let suppliers = Suppliers::new(routes, reads.map(|read| read.at));
    let does_the_same = |one: usize, other: usize| match (routes.get(one), routes.get(other)) {
        (Some(one), Some(other)) => one.kind == other.kind && one.thing() == other.thing(),
        _ => false,
    };

    let mut picked: Vec<usize> = Vec::new();
    let mut room = LIST_ROOM;
    for candidate in ranked.iter().take(MAX_CONSIDERED) {
        let mut together = suppliers.of(candidate.at, candidate.inputs);
        together.retain(|supplier| !picked.iter().any(|known| does_the_same(*known, *supplier)));
        if !picked.contains(&candidate.at) {
            together.push(candidate.at);
        }
        if picked.len() + together.len() > MAX_PICKED {
            continue;
        }
        let size: usize = together.iter().map(|at| least_size(*at)).sum();
        if size <= room {
            room -= size;
            picked.extend(together);
        }
    }
    picked
}
