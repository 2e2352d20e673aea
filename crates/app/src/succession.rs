//! When one app takes the place of another, as an import or an applied file does, says which action
//! takes over which id. An action that cannot be told from another takes over none.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::action::Action;
use crate::ids::ActionId;

/// For each of the `new` actions, the id of the `old` one that it stands for.
pub(crate) fn inherited_ids(new: &[Action], old: &[Action]) -> Vec<Option<ActionId>> {
    let mut pairing = Pairing {
        new,
        old,
        ids: vec![None; new.len()],
    };
    let endpoint = |action: &Action| action.operation.identity();
    let name = |action: &Action| action.settings.name.clone();
    let source_id = |action: &Action| action.operation.id.clone();
    let method = |action: &Action| action.operation.method.clone();

    // From the surest likeness to the least sure.
    pairing.pair_by(|action| Some((endpoint(action), source_id(action)?)));
    pairing.pair_by(|action| Some((endpoint(action), name(action))));
    pairing.pair_by(|action| Some(endpoint(action)));
    // The endpoint has moved.
    pairing.pair_by(|action| Some((method(action), source_id(action)?)));
    pairing.ids
}

struct Pairing<'a> {
    new: &'a [Action],
    old: &'a [Action],
    ids: Vec<Option<ActionId>>,
}

impl Pairing<'_> {
    /// Pairs the actions that are left over, where only one in each app has their key.
    fn pair_by<K: Hash + Eq>(&mut self, key: impl Fn(&Action) -> Option<K>) {
        let old = alone_with_their_key(self.old, &key);
        let claimed: FxHashSet<_> = self.ids.iter().flatten().cloned().collect();
        for (key, position) in alone_with_their_key(self.new, &key) {
            let predecessor = old.get(&key).and_then(|position| self.old.get(*position));
            if let Some(predecessor) = predecessor.filter(|old| !claimed.contains(&old.id))
                && let Some(id @ None) = self.ids.get_mut(position)
            {
                *id = Some(predecessor.id.clone());
            }
        }
    }
}

/// The position of each action whose key no other has.
fn alone_with_their_key<K: Hash + Eq>(
    actions: &[Action],
    key: impl Fn(&Action) -> Option<K>,
) -> FxHashMap<K, usize> {
    let mut positions = FxHashMap::<K, Option<usize>>::default();
    for (position, action) in actions.iter().enumerate() {
        if let Some(key) = key(action) {
            positions
                .entry(key)
                .and_modify(|alone| *alone = None)
                .or_insert(Some(position));
        }
    }
    let alone = |(key, position): (K, Option<usize>)| Some((key, position?));
    positions.into_iter().filter_map(alone).collect()
}
