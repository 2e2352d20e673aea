//! How many calls one app may have on their way, and that no caller gets them all.

use std::collections::HashMap;

use parking_lot::Mutex;

pub(crate) const MAX_CALLS_AT_ONCE: usize = 256;
/// The last places are kept for callers who hold fewer than `FEW`.
const RESERVED: usize = 32;
const FEW: usize = 4;

#[derive(Default)]
pub(crate) struct Permits(Mutex<Held>);

#[derive(Default)]
struct Held {
    all: usize,
    by_caller: HashMap<String, usize>,
}

/// The place is given back when this is dropped.
pub(crate) struct Permit<'p> {
    permits: &'p Permits,
    caller: &'p str,
}

impl Permits {
    /// There is no queue. `has_others` says whether anyone else could be calling.
    pub fn take<'p>(&'p self, caller: &'p str, has_others: bool) -> Option<Permit<'p>> {
        let Held { all, by_caller } = &mut *self.0.lock();
        let own = by_caller.entry(caller.to_owned()).or_default();
        let kept_for_others = if has_others && *own >= FEW {
            RESERVED
        } else {
            0
        };
        if *all + kept_for_others >= MAX_CALLS_AT_ONCE {
            return None;
        }
        *all += 1;
        *own += 1;
        Some(Permit {
            permits: self,
            caller,
        })
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        let mut held = self.permits.0.lock();
        held.all -= 1;
        if let Some(own) = held.by_caller.get_mut(self.caller) {
            *own -= 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_busy_caller_leaves_room_for_others() {
        let permits = Permits::default();
        let held: Vec<_> = std::iter::from_fn(|| permits.take("ann", true)).collect();
        assert_eq!(held.len(), MAX_CALLS_AT_ONCE - RESERVED);
        assert!(permits.take("bob", true).is_some());
        drop(held);
        assert!(permits.take("ann", true).is_some());
    }
}
