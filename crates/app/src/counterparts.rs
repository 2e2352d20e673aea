//! Finds an app's actions again in another description of the same API.

use footbridge_api::Operation;
use rustc_hash::FxHashMap;

use crate::app::App;

/// How two operations at one endpoint can be alike, from the closest likeness to none. Where
/// several share an endpoint, the closest decides.
const LIKENESSES: [fn(&Operation, &Operation) -> bool; 4] = [
    |one, other| one.path == other.path && one.id == other.id && one.summary == other.summary,
    |one, other| one.path == other.path,
    |one, other| one.id == other.id,
    |_, _| true,
];

impl App {
    /// For each of this app's actions, the position among `others` of the same endpoint.
    pub fn counterparts<'o>(
        &self,
        others: impl Iterator<Item = &'o Operation>,
    ) -> Vec<Option<usize>> {
        let mut unclaimed = FxHashMap::<_, Vec<_>>::default();
        for (position, other) in others.enumerate() {
            unclaimed
                .entry(other.identity())
                .or_default()
                .push((position, other));
        }

        let mut counterparts = vec![None; self.actions.len()];
        for is_alike in LIKENESSES {
            for (action, counterpart) in self.actions.iter().zip(&mut counterparts) {
                if counterpart.is_some() {
                    continue;
                }
                let Some(candidates) = unclaimed.get_mut(&action.operation.identity()) else {
                    continue;
                };
                let best = candidates
                    .iter()
                    .position(|(_, other)| is_alike(&action.operation, other));
                if let Some(best) = best {
                    let (position, _) = candidates.remove(best);
                    *counterpart = Some(position);
                }
            }
        }
        counterparts
    }
}
