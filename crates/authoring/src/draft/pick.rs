//! The actions for everyday use, as a set that works together.
//!
//! Each thing in the API gets a weight, each action a rank by its thing and its kind, and actions are
//! then taken in order of rank, each with the look-ups that supply its ids.

use std::sync::Arc;

use footbridge_app::inputs::SharedBodies;
use footbridge_app::{Action, App, LeftOut, Level, Reason};
use footbridge_engine::{CompiledAction, CredentialInputs, LIST_ROOM};
use footbridge_search::route::{Route, Suppliers};
use footbridge_search::weights::{Candidate, Weights};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::ranking;

pub const MAX_PICKED: usize = 20;

pub(super) fn pick(app: &mut App, routes: &[Route], bodies: &SharedBodies) {
    let mut usable: Vec<_> = (0..)
        .zip(&app.actions)
        .filter(|(_, action)| action.settings.is_on())
        .map(|(at, _)| at)
        .collect();
    // An API that is all administration still gets its reads.
    for reason in [
        Reason::Admin,
        Reason::Webhook,
        Reason::Internal,
        Reason::SignIn,
    ] {
        let is_such_a_read = |action: &Action| {
            action.settings.level == Level::Read
                && action
                    .settings
                    .left_out
                    .as_ref()
                    .is_some_and(|left_out| left_out.reason == reason)
        };
        if usable.is_empty() {
            usable.extend(
                (0..)
                    .zip(&app.actions)
                    .filter(|(_, action)| is_such_a_read(action))
                    .map(|(at, _)| at),
            );
        }
    }
    let shared = Arc::new(App {
        settings: app.settings.clone(),
        source: app.source.clone(),
        schemes: app.schemes.clone(),
        actions: Vec::new(),
        schemas: std::mem::take(&mut app.schemas),
        warnings: Vec::new(),
    });
    let inputs: Vec<_> = app
        .actions
        .iter()
        .map(|action| bodies.inputs(&action.operation, &shared.schemas))
        .collect();
    let candidate = |at: &usize| {
        Some(Candidate {
            at: *at,
            action: app.actions.get(*at)?,
            route: routes.get(*at)?,
            inputs: inputs.get(*at)?,
        })
    };
    let candidates: Vec<_> = usable.iter().filter_map(candidate).collect();
    let credentials = CredentialInputs::new(
        &app.settings.auth,
        &app.schemes,
        app.actions.iter().map(|action| &action.operation),
    );
    let least_size = |at: usize| {
        app.actions.get(at).map_or(0, |action| {
            CompiledAction::new(&shared, action, &credentials, Arc::default())
                .tool_within(0)
                .size()
        })
    };
    let ranked = ranking::ranked(
        &candidates,
        &Weights::new(&candidates, &shared.schemas, &app.source.description),
    );
    // Nearly all of the first are taken, so they are measured side by side.
    let sizes: FxHashMap<_, _> = ranked
        .par_iter()
        .take(MAX_PICKED)
        .map(|one| (one.at, least_size(one.at)))
        .collect();
    let picked = take(&ranked, routes, |at| {
        sizes.get(&at).copied().unwrap_or_else(|| least_size(at))
    });
    app.schemas = Arc::into_inner(shared)
        .map(|shared| shared.schemas)
        .unwrap_or_default();
    for (at, action) in app.actions.iter_mut().enumerate() {
        let left_out = &mut action.settings.left_out;
        *left_out = if picked.contains(&at) {
            None
        } else {
            left_out.take().or_else(|| Some(LeftOut::not_picked()))
        };
    }
}

fn take(
    ranked: &[Candidate<'_>],
    routes: &[Route],
    least_size: impl Fn(usize) -> usize,
) -> Vec<usize> {
    let reads = ranked
        .iter()
        .filter(|one| one.action.settings.level == Level::Read);
    let suppliers = Suppliers::new(routes, reads.map(|one| one.at));
    let does_the_same = |one: usize, other: usize| {
        routes
            .get(one)
            .zip(routes.get(other))
            .is_some_and(|(one, other)| one.kind == other.kind && one.thing() == other.thing())
    };
    let mut picked: Vec<usize> = Vec::new();
    let mut room = LIST_ROOM;
    for candidate in ranked.iter().take(5 * MAX_PICKED) {
        let mut together = suppliers.of(candidate.at, candidate.inputs);
        together.retain(|supplier| !picked.iter().any(|known| does_the_same(*known, *supplier)));
        together.extend(Some(candidate.at).filter(|at| !picked.contains(at)));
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
