//! How many scripts may run at once. Each has a process, which may keep a core busy.

use parking_lot::Mutex;

use crate::call::outcome::{Stop, refuse};

const FOR_ONE_CALLER: usize = 4;
const IN_ALL: usize = 16;

/// The caller of each script that is running.
#[derive(Default)]
pub(super) struct ScriptSlots(Mutex<Vec<String>>);

/// The slot is free again when this is dropped.
pub(super) struct Slot<'s> {
    slots: &'s ScriptSlots,
    caller: &'s str,
}

impl ScriptSlots {
    pub fn take<'s>(&'s self, caller: &'s str) -> Result<Slot<'s>, Stop> {
        let mut running = self.0.lock();
        let own = running.iter().filter(|other| *other == caller).count();
        if own >= FOR_ONE_CALLER || running.len() >= IN_ALL {
            return Err(refuse(format!(
                "The script was not run: too many are running at once (the limit is \
                 {FOR_ONE_CALLER} for each caller, and {IN_ALL} in all). Try again in a moment."
            )));
        }
        running.push(caller.to_owned());
        Ok(Slot {
            slots: self,
            caller,
        })
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        let mut running = self.slots.0.lock();
        if let Some(position) = running.iter().position(|other| other == self.caller) {
            running.swap_remove(position);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_caller_cannot_take_all_slots_and_all_together_have_a_limit() {
        let slots = ScriptSlots::default();
        let mut held = Vec::new();
        for caller in ["ann", "bob", "cat", "dan", "eve"] {
            held.push(Vec::from_iter(std::iter::from_fn(|| {
                slots.take(caller).ok()
            })));
        }
        assert_eq!(Vec::from_iter(held.iter().map(Vec::len)), [4, 4, 4, 4, 0]);
        held.remove(0);
        assert!(slots.take("eve").is_ok());
    }
}
