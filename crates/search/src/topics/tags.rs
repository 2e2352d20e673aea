//! Reads the source's tags as topics, where they tell actions apart.

use std::slice;

use footbridge_api::words::{self, is_in};
use rustc_hash::FxHashMap;

use super::labels::{Label, MIN_TOPIC_SIZE, Member, Topics};
use crate::route::{is_version, thing};

/// Words of a tag that come from the code behind the API, or say how ripe it is.
const NOISE: &str = "api apis rest controller endpoint endpoints default deprecated beta alpha";
/// A tag that more than this share of the actions have is the name of the API.
const MAX_SHARE: f64 = 0.9;

/// The topics that tags give, and the members that they leave without one.
pub(super) fn by_tag<'m>(members: &'m [Member<'m>]) -> (Topics<'m>, Vec<&'m Member<'m>>) {
    let mut labels = FxHashMap::<&str, Option<Label>>::default();
    let mut tagged = Topics::default();
    let mut untagged = Vec::new();
    for member in members {
        let operation = &member.action.operation;
        let label = operation.tags.iter().find_map(|tag| {
            let known = labels.entry(tag).or_insert_with(|| label_of(tag));
            known.clone()
        });
        match label {
            Some(label) if is_collection_in(&operation.path, &label) => {
                tagged.add(&label.in_plural(), [member]);
            }
            Some(label) => tagged.add(&label, [member]),
            None => untagged.push(member),
        }
    }

    let most = (MAX_SHARE * members.len() as f64) as usize;
    tagged.0.retain(|_, topic| {
        let is_useful = (MIN_TOPIC_SIZE..=most).contains(&topic.members.len());
        if !is_useful {
            untagged.append(&mut topic.members);
        }
        is_useful
    });
    (tagged, untagged)
}

fn label_of(tag: &str) -> Option<Label> {
    let mut words = words::split(tag);
    words.retain(|word| {
        let without_number = word.trim_end_matches(|letter: char| letter.is_ascii_digit());
        !is_version(word) && !is_in(NOISE, without_number)
    });
    (!words.is_empty()).then(|| Label::new(&words))
}

/// Whether the path shows that there are many of what the label names. `search` and `admin` have no
/// plural.
fn is_collection_in(path: &str, label: &Label) -> bool {
    let Some(last) = label.words.last().filter(|last| !words::is_plural(last)) else {
        return false;
    };
    let one = thing(slice::from_ref(last));
    let is_its_plural =
        |word: &String| words::is_plural(word) && thing(slice::from_ref(word)) == one;
    let path = path.to_lowercase();
    path.contains(&words::plural(last))
        || path.contains(&format!("{last}/{{"))
        || words::split(&path).iter().any(is_its_plural)
}
