//! Groups actions under a few words, so that an agent can browse an API.

use footbridge_api::words;
use footbridge_app::{Action, App};
use indexmap::IndexMap;

use crate::route::Route;

/// The topic of an action whose path names nothing.
const OTHER: &str = "other";

/// The positions of the actions under each topic, with the largest topic first. Each of `actions`
/// is under exactly one.
pub fn topics(app: &App, actions: &[(usize, &Action)]) -> IndexMap<String, Vec<usize>> {
    let mut topics = IndexMap::<_, Vec<_>>::new();
    for (position, action) in actions {
        topics
            .entry(topic(app, action))
            .or_default()
            .push(*position);
    }
    topics.sort_by(|_, one, _, other| other.len().cmp(&one.len()));
    topics
}

fn topic(app: &App, action: &Action) -> String {
    let label = match action.operation.tags.first() {
        Some(tag) => tag.clone(),
        None => Route::read(&action.operation, &app.schemas).thing(),
    };
    let name = words::split(&label).join("_");
    if name.is_empty() { OTHER.into() } else { name }
}
