//! Takes parts out of the topics that are too large to read.

use rustc_hash::FxHashSet;

use super::labels::{
    Label, MAX_TOPIC_SIZE, MIN_TOPIC_SIZE, Member, Topic, Topics, containers, first_within,
};

/// A part may be too large itself. Paths seldom have more levels than this.
const MAX_ROUNDS: usize = 3;
/// Within one topic, a step that this share of the paths pass through is a scope and not a part.
const CONTAINER_SHARE: f64 = 1.0 / 3.0;

pub(super) fn split_large(topics: &mut Topics<'_>) {
    for _ in 0..MAX_ROUNDS {
        let mut large: Vec<_> = topics.0.keys().cloned().collect();
        large.retain(|key| topics.size_of(key) > MAX_TOPIC_SIZE);
        for key in large {
            if let Some(topic) = topics.0.remove(&key) {
                split(topic, topics);
            }
        }
    }
}

/// Takes out the largest parts, and no more of them than it must.
fn split<'m>(whole: Topic<'m>, topics: &mut Topics<'m>) {
    let containers = containers(&whole.members, CONTAINER_SHARE);
    let mut parts = Topics::default();
    for member in &whole.members {
        let label = part_of(member, &whole.label, &containers);
        parts.add(label.unwrap_or(&whole.label), [*member]);
    }

    let mut left = whole.members.len();
    for part in parts.into_largest_first() {
        let size = part.members.len();
        if left <= MAX_TOPIC_SIZE || size < MIN_TOPIC_SIZE || part.label.key == whole.label.key {
            topics.add(&whole.label, part.members);
            continue;
        }
        left -= size;
        // A part joins the topic of its name, so that the `hooks` of several things are together.
        if topics.size_of(&part.label.key) == 0 || topics.has_room(&part.label.key, size) {
            topics.add(&part.label, part.members);
        } else {
            topics.add(&part.label.within(&whole.label), part.members);
        }
    }
}

/// The first step that tells actions apart, after any that names the whole topic.
fn part_of<'m>(
    member: &'m Member<'_>,
    whole: &Label,
    containers: &FxHashSet<&str>,
) -> Option<&'m Label> {
    let steps = member.steps();
    let own = steps.iter().position(|step| step.key == whole.key);
    let below = steps.get(own.map_or(0, |own| own + 1)..)?;
    first_within(below, containers)
}
