//! The listed reads that supply the ids which other actions need.

use std::collections::BTreeSet;

use footbridge_app::Level;
use footbridge_engine::Release;
use footbridge_search::route::{Route, Suppliers};
use rayon::prelude::*;

/// The positions of the listed look-ups for the actions at `needing`, and of their own look-ups.
pub fn listed_look_ups(release: &Release, mut needing: Vec<usize>) -> BTreeSet<usize> {
    let app = release.app();
    let routes: Vec<_> = app
        .actions
        .par_iter()
        .map(|action| Route::read(&action.operation, &app.schemas))
        .collect();
    let reads = release
        .on()
        .filter(|(_, action)| action.settings.level == Level::Read && release.is_listed(action));
    let suppliers = Suppliers::new(&routes, reads.map(|(position, _)| position));

    let mut look_ups = BTreeSet::new();
    while let Some(position) = needing.pop() {
        let Some(action) = app.actions.get(position) else {
            continue;
        };
        for supplier in suppliers.of(position, &release.inputs(action)) {
            if look_ups.insert(supplier) {
                needing.push(supplier);
            }
        }
    }
    look_ups
}
