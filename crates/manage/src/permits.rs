//! How many calls one app may have on their way, and that no caller gets them all.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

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

pub(crate) struct Permit<'p> {
    permits: &'p Permits,
    caller: &'p str,
}

impl Permits {
    fn held(&self) -> MutexGuard<'_, Held> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// There is no queue. `has_others` says whether anyone else could be calling.
    pub fn take<'p>(&'p self, caller: &'p str, has_others: bool) -> Option<Permit<'p>> {
        let Held { all, by_caller } = &mut *self.held();
        let own = by_caller.entry(caller.to_owned()).or_default();
        if *all
            + if has_others && *own >= FEW {
                RESERVED
            } else {
                0
            }
            >= MAX_CALLS_AT_ONCE
        {
            return None;
        }
        (*all, *own) = (*all + 1, *own + 1);
        Some(Permit {
            permits: self,
            caller,
        })
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        let mut held = self.permits.held();
        held.all -= 1;
        held.by_caller
            .get_mut(self.caller)
            .into_iter()
            .for_each(|own| *own -= 1);
    }
}
