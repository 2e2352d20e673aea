//! An existing app's actions, read as the rules of a first draft need them.

use footbridge_app::inputs::SharedBodies;
use footbridge_app::{Action, App};
use footbridge_search::route::Route;
use rayon::prelude::*;

use super::left_out::Prefix;
use super::subject::Subject;

pub(super) struct Survey {
    /// One for each action.
    pub routes: Vec<Route>,
    pub bodies: SharedBodies,
    pub prefix: Prefix,
}

impl Survey {
    pub fn of(app: &App) -> Self {
        let read = |action: &Action| Route::read(&action.operation, &app.schemas);
        let routes: Vec<_> = app.actions.par_iter().map(read).collect();
        Self {
            prefix: Prefix::of(&routes),
            routes,
            bodies: SharedBodies::default(),
        }
    }

    /// What `judge` makes of each action of the app that was surveyed, in their order.
    pub fn judge_each<'a, T: Send>(
        &self,
        app: &'a App,
        judge: impl Fn(&'a Action, &Subject<'_>) -> T + Sync,
    ) -> Vec<T> {
        let judge_one = |(action, route): (&'a Action, &Route)| {
            let subject = Subject {
                operation: &action.operation,
                route,
                inputs: &self.bodies.inputs(&action.operation, &app.schemas),
                graph: &app.schemas,
            };
            judge(action, &subject)
        };
        let actions = app.actions.par_iter().zip(&self.routes);
        actions.map(judge_one).collect()
    }
}
