//! Compares two schema graphs. Each pair of nodes is looked at once, however many actions reach it.

use std::collections::VecDeque;

use footbridge_api::{Schemas, Types, words};
use footbridge_check::listed;
use rustc_hash::{FxHashMap, FxHashSet};

use super::finding::Kind;
use super::view::{Forms, View};

/// Only graphs that are built to multiply have more.
const MAX_PAIRS: usize = 1_000_000;
/// For one input or answer, the shallowest first. In a large API nearly every record leads to every
/// other.
const MAX_DIFFERENCES: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Use {
    /// In a URL, header or form, where every value is text.
    Text,
    Json,
    Answer,
}

#[derive(Debug, Clone)]
pub(super) struct Difference<'g> {
    pub kind: Kind,
    /// From the value that was compared.
    pub path: Vec<&'g str>,
    /// Follows the name: "is now required".
    pub words: String,
    /// For a field of an answer that is gone: the new field that may be it.
    pub successor: Option<&'g str>,
    /// The docs leave room for the field to be there still.
    pub is_uncertain: bool,
}

#[derive(Default)]
struct Pair<'g> {
    differences: Vec<Difference<'g>>,
    children: Vec<(&'g str, usize)>,
    parents: Vec<usize>,
    /// It, or something that it leads to, differs.
    leads_to_difference: bool,
}

pub(super) struct Comparer<'g> {
    old: &'g Schemas,
    new: &'g Schemas,
    known: FxHashMap<(Forms, Forms, Use), usize>,
    pairs: Vec<Pair<'g>>,
}

fn names(types: Types) -> String {
    if types == Types::ANY {
        "any type".into()
    } else {
        types
            .each()
            .map(|(_, name)| name)
            .collect::<Vec<_>>()
            .join(" or ")
    }
}

fn difference<'g>(kind: Kind, field: Option<&'g str>, words: impl Into<String>) -> Difference<'g> {
    Difference {
        kind,
        path: field.into_iter().collect(),
        words: words.into(),
        successor: None,
        is_uncertain: false,
    }
}

/// The fields that both have, with their forms.
type Shared<'g> = Vec<(&'g str, Forms, Forms)>;

impl<'g> Comparer<'g> {
    pub fn new(old: &'g Schemas, new: &'g Schemas) -> Self {
        Self {
            old,
            new,
            known: FxHashMap::default(),
            pairs: Vec::new(),
        }
    }

    pub fn compare(&mut self, old: Forms, new: Forms, used: Use) -> Vec<Difference<'g>> {
        let root = self.explore(old, new, used);
        let mut found = Vec::new();
        let mut seen = FxHashSet::default();
        let mut waiting = VecDeque::from([(root, Vec::new())]);
        while let Some((at, path)) = waiting
            .pop_front()
            .filter(|_| found.len() < MAX_DIFFERENCES)
        {
            let Some(pair) = self.pairs.get(at) else {
                continue;
            };
            found.extend(pair.differences.iter().map(|one| Difference {
                path: [&path[..], &one.path].concat(),
                ..one.clone()
            }));
            // Siblings of one type are each reported; a type that recurs deeper is not.
            seen.insert(at);
            let onward = pair.children.iter().filter(|(_, child)| {
                self.pairs
                    .get(*child)
                    .is_some_and(|pair| pair.leads_to_difference)
                    && !seen.contains(child)
            });
            let onward: Vec<_> = onward.collect();
            seen.extend(onward.iter().map(|(_, child)| *child));
            waiting.extend(onward.into_iter().map(|(name, child)| {
                (
                    *child,
                    path.iter()
                        .copied()
                        .chain(Some(*name).filter(|name| !name.is_empty()))
                        .collect(),
                )
            }));
        }
        found
    }

    fn explore(&mut self, old: Forms, new: Forms, used: Use) -> usize {
        let mut unexplored = Vec::new();
        let mut differing = Vec::new();
        let root = self.place((old, new, used), &mut unexplored);
        while let Some((at, old, new)) = unexplored.pop().filter(|_| self.pairs.len() < MAX_PAIRS) {
            let old = View::new(self.old, &old);
            let new = View::new(self.new, &new);
            let (differences, mut shared) = if used == Use::Answer {
                self.in_answer(&old, &new)
            } else {
                self.in_input(&old, &new, used)
            };
            shared.extend(
                [
                    ("", old.items(), new.items()),
                    ("*", old.values(), new.values()),
                ]
                .into_iter()
                .filter(|(_, old, new)| !old.is_empty() && !new.is_empty()),
            );
            let children: Vec<_> = shared
                .into_iter()
                .map(|(name, old, new)| (name, self.place((old, new, used), &mut unexplored)))
                .collect();
            for (_, child) in &children {
                let Some(child) = self.pairs.get_mut(*child) else {
                    continue;
                };
                child.parents.push(at);
                differing.extend(child.leads_to_difference.then_some(at));
            }
            differing.extend((!differences.is_empty()).then_some(at));
            if let Some(pair) = self.pairs.get_mut(at) {
                (pair.differences, pair.children) = (differences, children);
            }
        }
        while let Some(at) = differing.pop() {
            if let Some(pair) = self
                .pairs
                .get_mut(at)
                .filter(|pair| !pair.leads_to_difference)
            {
                pair.leads_to_difference = true;
                differing.extend(&pair.parents);
            }
        }
        root
    }

    fn place(
        &mut self,
        key: (Forms, Forms, Use),
        unexplored: &mut Vec<(usize, Forms, Forms)>,
    ) -> usize {
        *self.known.entry(key).or_insert_with_key(|(old, new, _)| {
            unexplored.push((self.pairs.len(), old.clone(), new.clone()));
            self.pairs.push(Pair::default());
            self.pairs.len() - 1
        })
    }

    fn in_input(
        &self,
        old: &View<'g>,
        new: &View<'g>,
        used: Use,
    ) -> (Vec<Difference<'g>>, Shared<'g>) {
        let scalars = Types::STRING | Types::NUMBER | Types::BOOLEAN;
        let taken =
            if used == Use::Text && (new.types.has(Types::STRING) || new.types.has(Types::ARRAY)) {
                new.types | scalars
            } else {
                new.types
            };
        let was = if old.types == Types::ANY && used == Use::Text {
            scalars
        } else {
            old.types
        };
        if !taken.has(was) {
            return (
                vec![difference(
                    Kind::InputTypeChanged,
                    None,
                    format!("was {} and is now {}", names(old.types), names(new.types)),
                )],
                Vec::new(),
            );
        }
        let mut found = Vec::new();
        if used == Use::Json && old.is_nullable() && !new.is_nullable() {
            found.push(difference(
                Kind::InputTypeChanged,
                None,
                "can no longer be null",
            ));
        }
        match (
            old.choices(was),
            new.choices(if used == Use::Text { Types::ANY } else { was }),
        ) {
            (Some(old), Some(new)) if !old.is_subset(&new) => {
                let mut gone: Vec<_> = old.difference(&new).collect();
                gone.sort();
                found.push(difference(
                    Kind::ChoiceGone,
                    None,
                    format!(
                        "no longer takes {}",
                        gone.into_iter().cloned().collect::<Vec<_>>().join(", ")
                    ),
                ));
            }
            (None, Some(new)) if was != Types::BOOLEAN || new.len() < 2 => found.push(difference(
                Kind::InputLimitsChanged,
                None,
                format!("must now be one of {}", listed(new)),
            )),
            _ => {}
        }
        let tighter = new.tighter_than(old);
        found.extend((!tighter.is_empty()).then(|| {
            difference(
                Kind::InputLimitsChanged,
                None,
                format!("must now {}", tighter.join(" and ")),
            )
        }));

        let writable = |graph, view: &View<'g>| {
            let mut properties = view.properties();
            properties.retain(|_, forms| !View::new(graph, forms).is_read_only());
            properties
        };
        let before = writable(self.old, old);
        let mut after = writable(self.new, new);
        let required = new.newly_required(old);
        let listed_now = new.properties();
        let required = required
            .into_iter()
            .filter(|name| after.contains_key(name) || !listed_now.contains_key(name));
        let required: Vec<_> = required.collect();
        found.extend(required.iter().map(|name| {
            difference(
                Kind::InputNowRequired,
                Some(name),
                if before.contains_key(name) {
                    "is now required"
                } else {
                    "is new, and required"
                },
            )
        }));
        let added = after.keys().filter(|name| {
            !before.contains_key(*name) && !required.contains(name) && was.has(Types::OBJECT)
        });
        found.extend(added.map(|name| difference(Kind::InputAdded, Some(name), "is new")));
        let mut shared = Vec::new();
        for (name, forms) in before {
            match after.swap_remove(name) {
                Some(now) => shared.push((name, forms, now)),
                None if new.is_open() && !listed_now.contains_key(name) => {}
                None => found.push(difference(Kind::InputGone, Some(name), "is gone")),
            }
        }
        (found, shared)
    }

    fn in_answer(&self, old: &View<'g>, new: &View<'g>) -> (Vec<Difference<'g>>, Shared<'g>) {
        let before = old.properties();
        let after = new.properties();
        let has_parts = |graph, forms: &Forms| {
            View::new(graph, forms).types & (Types::OBJECT | Types::ARRAY) != Types::NONE
        };
        let mut found = Vec::new();
        let mut shared = Vec::new();
        for (name, forms) in &before {
            if let Some(now) = after.get(name) {
                shared.extend(
                    has_parts(self.old, forms).then(|| (*name, forms.clone(), now.clone())),
                );
            } else if !after.is_empty() {
                let types = View::new(self.old, forms).types;
                let added = after.iter().filter(|(name, forms)| {
                    !before.contains_key(*name)
                        && View::new(self.new, forms).types & types != Types::NONE
                });
                let added: Vec<_> = added.map(|(name, _)| *name).take(50).collect();
                let successor =
                    words::nearest(name, added.iter().copied()).or(added.first().copied());
                found.push(Difference {
                    successor,
                    is_uncertain: new.is_open(),
                    ..difference(
                        Kind::ResponseFieldGone,
                        Some(name),
                        "is gone from the answer",
                    )
                });
            }
        }
        (found, shared)
    }
}
