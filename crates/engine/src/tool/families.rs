//! Inputs that are one filter with different operators, such as `name`, `name__ic` and `name__n`.

use indexmap::IndexMap;
use lazy_regex::regex;
use rustc_hash::FxHashSet;

use crate::slot::Slot;

/// Fewer variants than this take no more room as inputs of their own than a sentence about them.
const LEAST_VARIANTS: usize = 6;

/// An input, with the variants that it stands for.
pub(super) struct Family<'a> {
    /// The one with the plain name, or else the first.
    pub head: &'a Slot,
    /// What all of the names start with.
    pub stem: &'a str,
    pub variants: Vec<&'a Slot>,
}

impl<'a> Family<'a> {
    /// What follows the stem in the name of each member but the plain one.
    pub fn suffixes(&self) -> Vec<&'a str> {
        let members = std::iter::once(self.head).chain(self.variants.iter().copied());
        let suffixes = members.filter_map(|slot| slot.name().strip_prefix(self.stem));
        suffixes.filter(|suffix| !suffix.is_empty()).collect()
    }

    fn alone(head: &'a Slot) -> Self {
        Self {
            head,
            stem: head.name(),
            variants: Vec::new(),
        }
    }
}

/// Every slot is in one family. A required one is never a mere variant.
pub(super) fn families<'a>(slots: &[&'a Slot]) -> Vec<Family<'a>> {
    let names: FxHashSet<_> = slots.iter().map(|slot| slot.name()).collect();
    let mut by_stem = IndexMap::<&str, Vec<&Slot>>::new();
    for slot in slots {
        let stem = if slot.is_required() {
            slot.name()
        } else {
            stem_of(slot.name(), &names)
        };
        by_stem.entry(stem).or_default().push(slot);
    }
    if slots.len() - by_stem.len() < LEAST_VARIANTS {
        return slots.iter().copied().map(Family::alone).collect();
    }
    let mut families = Vec::new();
    for (shortest, mut variants) in by_stem {
        let stem = longest_stem(&variants).filter(|stem| stem.len() > shortest.len());
        let stem = stem.unwrap_or(shortest);
        let plain = variants.iter().position(|slot| slot.name() == stem);
        let head = variants.remove(plain.unwrap_or_default());
        families.push(Family {
            head,
            stem,
            variants,
        });
    }
    families
}

/// The most whole words that several names start with. A word of the stem can look like an
/// operator, as `after` does in `run_after_gte`.
fn longest_stem<'a>(members: &[&'a Slot]) -> Option<&'a str> {
    let [first, _, ..] = members else {
        return None;
    };
    let first: &'a str = first.name();
    let starts_word = |letter: char| !letter.is_alphanumeric() || letter.is_uppercase();
    let is_shared = |stem: &&str| {
        members.iter().all(|slot| {
            let rest = slot.name().strip_prefix(*stem);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(starts_word))
        })
    };
    let starts = (1..=first.len()).rev().filter_map(|end| first.get(..end));
    starts
        .filter(|stem| stem.ends_with(|last: char| last.is_lowercase() || last.is_numeric()))
        .find(is_shared)
}

/// The name without its operator. `filter[age][gt]` is `filter_age_gt` as an argument.
fn stem_of<'n>(name: &'n str, names: &FxHashSet<&str>) -> &'n str {
    // After two underscores, any word is a look-up on the input before them.
    if let Some((stem, _)) = name.rsplit_once("__")
        && names.contains(stem)
    {
        return stem;
    }
    let operators = regex!(
        r"(?x-u) (?:
            [_.-]+ (?i: n | not | ne | n?eq | equals? | [gl]te? | [gl]e | n?in | any | all | is
                | i?exact | n?i?like | i?contains? | i?(?:starts|ends)_?with | prefix | suffix
                | n?i(?:c|e|ew|sw) | i?regex | match(?:es)? | (?:is)?null | empty | exists
                | (?:greater|less)_?than | between | range | min | max | before | after | from
                | to | since | until )
            | Not | Ne | Eq | Equals | [GL]te? | In | Like | Contains | (?:Starts|Ends)With
            | IsNull | (?:Greater|Less)Than(?:OrEqual)? | Min | Max | Before | After | From | To
        )+ _? $"
    );
    match operators.find(name) {
        Some(found) if found.start() > 0 => name.split_at(found.start()).0,
        _ => name,
    }
}
