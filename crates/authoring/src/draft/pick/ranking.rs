//! Actions in order of their scores, which are weighted sums of their features.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::features::{Feature, PerFeature, is_a_part, is_detour};
use super::purpose::{Act, Purpose};
use super::survey::{Survey, log};

#[derive(Clone)]
pub(super) struct Scored<'p> {
    pub purpose: &'p Purpose<'p>,
    pub features: PerFeature,
    /// What a part belongs to: the comments on an issue are not those on a commit.
    place: Option<&'p str>,
    /// It needs more ids than another way to its thing. A list is narrowed by them.
    is_detour: bool,
    /// A better action does this one's job. Another list still shows other items.
    pub is_spare: bool,
    score: f64,
}

/// The actions with the features that each has by itself.
pub(super) fn measured<'p>(purposes: &'p [Purpose<'p>]) -> Vec<Scored<'p>> {
    let survey = Survey::new(purposes);
    let measure = |purpose: &'p Purpose<'p>| {
        let parent = purpose.parents.first().map(String::as_str);
        Scored {
            purpose,
            features: Feature::ALL.map(|feature| feature.of(purpose, &survey)),
            place: parent.filter(|_| is_a_part(purpose, &survey)),
            is_detour: !purpose.act.finds_many() && is_detour(purpose, &survey),
            is_spare: false,
            score: 0.0,
        }
    };
    purposes.par_iter().map(measure).collect()
}

/// The best first. Actions that score alike keep their order.
pub(super) fn ranked<'p>(measured: &[Scored<'p>], weights: &PerFeature) -> Vec<Scored<'p>> {
    let mut actions = measured.to_vec();
    sort_by_score(&mut actions, weights);
    // A direct way is better than a detour, whatever they score.
    actions.sort_by_key(|action| action.is_detour);
    count_better_ways(&mut actions);
    sort_by_score(&mut actions, weights);
    actions
}

fn sort_by_score(actions: &mut [Scored<'_>], weights: &PerFeature) {
    for action in actions.iter_mut() {
        let weighted = action.features.iter().zip(weights);
        action.score = weighted.map(|(value, weight)| value * weight).sum();
    }
    actions.sort_by(|one, other| other.score.total_cmp(&one.score));
}

/// Fills in the features that compare each action with those before it.
fn count_better_ways(best_first: &mut [Scored<'_>]) {
    let mut same_job = FxHashMap::<_, usize>::default();
    let mut similar_job = FxHashMap::<_, usize>::default();
    for action in best_first {
        let Purpose { act, thing, .. } = action.purpose;
        let broad_act = if act.finds_many() { &Act::List } else { act };
        let repeats = same_job.entry((thing, act, action.place)).or_default();
        let resembles = similar_job.entry((thing, broad_act)).or_default();

        action.is_spare = *repeats > 0 && *act != Act::List;
        for (feature, value) in Feature::ALL.iter().zip(&mut action.features) {
            match feature {
                Feature::Repeats => *value = log(*repeats),
                Feature::Resembles => *value = log(*resembles),
                _ => {}
            }
        }
        *repeats += 1;
        *resembles += 1;
    }
}
