//! Puts each action under one topic.

use footbridge_app::{Action, App};
use indexmap::IndexMap;

use super::folding::fold_small;
use super::labels::{Label, Member, containers, first_within};
use super::splitting::split_large;
use super::tags::by_tag;

/// A step that fewer of the paths pass through is one of the API's main things, and a good topic.
const CONTAINER_SHARE: f64 = 2.0 / 3.0;

/// The positions of the actions under each topic, with the largest topic first. Each of `actions`
/// is under exactly one.
pub fn topics(app: &App, actions: &[(usize, &Action)]) -> IndexMap<String, Vec<usize>> {
    let members: Vec<_> = actions
        .iter()
        .map(|(position, action)| Member::new(*position, action, &app.schemas))
        .collect();
    let (mut topics, untagged) = by_tag(&members);
    let containers = containers(&untagged, CONTAINER_SHARE);
    let other = Label::other();
    for member in untagged {
        let label = first_within(member.steps(), &containers);
        let label = label.filter(|label| !label.key.is_empty());
        topics.add(label.unwrap_or(&other), [member]);
    }
    split_large(&mut topics);
    fold_small(&mut topics);

    let mut sorted = topics.into_largest_first();
    // The first topics are named in the tool's description, where `other` would say nothing.
    sorted.sort_by_key(|topic| topic.label.key == other.key);
    let mut positions = IndexMap::<_, Vec<_>>::new();
    for topic in sorted {
        let own = positions.entry(topic.label.name()).or_default();
        own.extend(topic.members.iter().map(|member| member.position));
        own.sort_unstable();
    }
    positions
}
