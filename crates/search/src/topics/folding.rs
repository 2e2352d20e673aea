//! Folds the smallest topics into others, so that the list of topics stays short.

use super::labels::{Label, MIN_TOPIC_SIZE, Topic, Topics};

/// A list this short is read at a glance, however small its topics are.
const FEW_TOPICS: usize = 12;
/// Beyond this many, a topic that is not tiny is folded too, if it has a relative with room.
const MANY_TOPICS: usize = 30;
/// Beyond this many, the smallest go under `other` however large that grows.
const MAX_TOPICS: usize = 100;

pub(super) fn fold_small(topics: &mut Topics<'_>) {
    let mut smallest_first: Vec<_> = topics.0.keys().cloned().collect();
    smallest_first.sort_by_cached_key(|key| topics.size_of(key));
    let other = Label::other();
    smallest_first.retain(|key| *key != other.key);

    for key in &smallest_first {
        let is_tiny = topics.size_of(key) < MIN_TOPIC_SIZE;
        let count = topics.0.len();
        if ((is_tiny && count > FEW_TOPICS) || count > MANY_TOPICS)
            && let Some(topic) = topics.0.get(key)
            && let Some(home) = relative_with_room(topic, topics)
        {
            fold(key, &home, topics);
        }
    }

    smallest_first.sort_by_cached_key(|key| topics.size_of(key));
    for key in &smallest_first {
        let size = topics.size_of(key);
        let count = topics.0.len();
        let is_spare = size < MIN_TOPIC_SIZE && count > FEW_TOPICS;
        if (is_spare && topics.has_room(&other.key, size)) || count > MAX_TOPICS {
            fold(key, &other, topics);
        }
    }
}

fn fold(key: &str, home: &Label, topics: &mut Topics<'_>) {
    if let Some(topic) = topics.0.remove(key) {
        topics.add(home, topic.members);
    }
}

/// The topic whose name starts this one's, as `calls` does `call_recordings`, or else the one that
/// all of its paths lead through, or else the one whose name ends it.
fn relative_with_room(topic: &Topic<'_>, topics: &Topics<'_>) -> Option<Label> {
    let words = &topic.label.words;
    let with_room = |label: Label| {
        let home = topics.0.get(&label.key)?;
        let fits = label.key != topic.label.key && topics.has_room(&label.key, topic.members.len());
        fits.then(|| home.label.clone())
    };
    let starts = (1..words.len()).rev().filter_map(|end| words.get(..end));
    let ends = (1..words.len()).filter_map(|start| words.get(start..));
    let by_start = starts.map(Label::new).find_map(with_room);
    by_start
        .or_else(|| shared_steps(topic).into_iter().find_map(with_room))
        .or_else(|| ends.map(Label::new).find_map(with_room))
}

/// The steps that every path of the topic has, the innermost first.
fn shared_steps(topic: &Topic<'_>) -> Vec<Label> {
    // Any member would do, but the source's order must not decide.
    let members = topic.members.iter();
    let Some(first) = members.min_by_key(|member| &member.action.settings.name) else {
        return Vec::new();
    };
    let mut shared: Vec<_> = first.steps().iter().rev().cloned().collect();
    for member in &topic.members {
        if shared.is_empty() {
            break;
        }
        shared.retain(|label| member.steps().iter().any(|step| step.key == label.key));
    }
    shared
}
