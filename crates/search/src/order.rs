//! Puts the matches in an order whose start is varied, and that has the look-ups for their ids.

use rustc_hash::FxHashMap;

use crate::entry::Entry;
use crate::route::Kind;

pub const DEFAULT_RESULTS: usize = 5;
pub const MAX_RESULTS: usize = 20;

/// For each better match that does the same to the same thing. If that one is wrong, so most likely
/// is this.
const PER_TWIN_FACTOR: f64 = 0.85;
/// For each better match on the same thing, so that one thing does not fill the list.
const PER_SIBLING_FACTOR: f64 = 0.97;

/// This many of the best matches bring look-ups with them.
const MATCHES_WITH_LOOK_UPS: usize = 3;
const LOOK_UPS_PER_MATCH: usize = 2;
/// A look-up scores this share of the match that it serves, and so passes only weak matches.
const LOOK_UP_SHARE: f64 = 0.7;

#[derive(Clone, Copy)]
pub(crate) struct Match<'i> {
    pub entry: &'i Entry,
    pub score: f64,
}

/// `offered` gives the entry at a position, if it may be found.
pub(crate) fn best_first<'i>(
    mut matches: Vec<Match<'i>>,
    offered: impl Fn(usize) -> Option<&'i Entry>,
) -> Vec<Match<'i>> {
    sort(&mut matches);
    lower_repeats(&mut matches);
    sort(&mut matches);

    // The first places are won by matching alone.
    let mut rest = matches.split_off(matches.len().min(DEFAULT_RESULTS));
    let ceiling = matches.last().map_or(0.0, |last| last.score);
    for served in matches.iter().take(MATCHES_WITH_LOOK_UPS) {
        let score = ceiling.min(served.score * LOOK_UP_SHARE);
        let look_ups = served.entry.suppliers.iter().filter_map(|at| offered(*at));
        for entry in look_ups.take(LOOK_UPS_PER_MATCH) {
            let is_it = |one: &Match<'_>| one.entry.position == entry.position;
            if let Some(known) = rest.iter_mut().find(|one| is_it(one)) {
                known.score = known.score.max(score);
            } else if !matches.iter().any(is_it) {
                rest.push(Match { entry, score });
            }
        }
    }
    sort(&mut rest);
    matches.append(&mut rest);
    matches
}

fn sort(matches: &mut [Match<'_>]) {
    matches.sort_by(|one, other| other.score.total_cmp(&one.score));
}

fn lower_repeats(sorted: &mut [Match<'_>]) {
    let mut by_thing = FxHashMap::default();
    let mut by_thing_and_kind = FxHashMap::default();
    for Match { entry, score } in sorted {
        let factor = by_thing.entry(entry.family).or_insert(1.0);
        *score *= *factor;
        *factor *= PER_SIBLING_FACTOR;
        // Actions of no usual kind, such as start and stop, each do something else.
        if entry.kind != Kind::Other {
            let twins = (entry.family, entry.kind);
            let factor = by_thing_and_kind.entry(twins).or_insert(1.0);
            *score *= *factor;
            *factor *= PER_TWIN_FACTOR;
        }
    }
}
