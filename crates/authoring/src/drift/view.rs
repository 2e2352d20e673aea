//! A schema with its alternatives laid side by side, so that two can be compared however each is
//! built.

use std::fmt::Display;

use bigdecimal::Zero;
use footbridge_api::{Combined, Json, Others, Rule, SchemaId, Schemas, Types};
use footbridge_check as check;
use footbridge_check::decimal;
use indexmap::{IndexMap, IndexSet};

const MAX_FORMS: usize = 64;

/// Alternatives, each of which is the schemas that hold together.
pub(super) type Forms = Vec<Vec<SchemaId>>;

/// The forms of a value that has one schema.
pub(super) fn only(schema: SchemaId) -> Forms {
    vec![vec![schema]]
}

pub(super) struct View<'g> {
    forms: Vec<Combined<'g>>,
    pub types: Types,
}

impl<'g> View<'g> {
    pub fn new(graph: &'g Schemas, alternatives: &Forms) -> Self {
        let mut open: Vec<_> = alternatives
            .iter()
            .rev()
            .map(|ids| graph.combine(ids))
            .collect();
        let mut forms = Vec::new();
        let mut opened = 0;
        while let Some(form) = open.pop() {
            if form.open_choice().is_some() && opened < MAX_FORMS {
                opened += 1;
                open.extend(form.branches().collect::<Vec<_>>().into_iter().rev());
            } else {
                forms.push(form);
            }
        }
        Self {
            types: forms
                .iter()
                .fold(Types::NONE, |types, form| types | form.likely_types()),
            forms,
        }
    }

    fn of_type(&self, wanted: Types) -> impl Iterator<Item = &Combined<'g>> + Clone {
        self.forms
            .iter()
            .filter(move |form| form.likely_types() & wanted != Types::NONE)
    }

    pub fn is_nullable(&self) -> bool {
        self.forms.iter().any(Combined::admits_null)
    }

    pub fn is_read_only(&self) -> bool {
        !self.forms.is_empty() && self.forms.iter().all(Combined::is_read_only)
    }

    pub fn properties(&self) -> IndexMap<&'g str, Forms> {
        let mut all = IndexMap::<_, Forms>::new();
        for (name, ids) in self.of_type(Types::OBJECT).flat_map(Combined::properties) {
            let forms = all.entry(name).or_default();
            if !forms.contains(&ids) && forms.len() < MAX_FORMS {
                forms.push(ids);
            }
        }
        all
    }

    pub fn items(&self) -> Forms {
        let items = self.of_type(Types::ARRAY).map(|form| {
            form.members()
                .filter_map(|member| member.items)
                .collect::<Vec<_>>()
        });
        items.collect::<IndexSet<_>>().into_iter().collect()
    }

    /// What is under the keys of a map.
    pub fn values(&self) -> Forms {
        let values = self.of_type(Types::OBJECT).filter_map(|form| {
            if let Others::Allowed(id) = form.others() {
                Some(vec![id])
            } else {
                None
            }
        });
        values.collect::<IndexSet<_>>().into_iter().collect()
    }

    /// Whether a field that is not listed may still be there.
    pub fn is_open(&self) -> bool {
        self.of_type(Types::OBJECT).any(|form| match form.others() {
            Others::Allowed(_) => true,
            others => {
                (others == Others::Unsaid && !form.has_properties())
                    || form
                        .rules()
                        .any(|rule| matches!(rule, Rule::PatternProperty(..)))
            }
        })
    }

    /// What some form of `old` must now also have, in the form here that is most like it.
    pub fn newly_required(&self, old: &Self) -> IndexSet<&'g str> {
        let lacking = |old: &Combined<'_>| {
            let had = old.required();
            let known = old.properties();
            let rank = |form: &Combined<'g>| {
                let shared = form
                    .properties()
                    .keys()
                    .filter(|name| known.contains_key(*name))
                    .count();
                let more: Vec<_> = form
                    .required()
                    .into_iter()
                    .filter(|name| !had.contains(name))
                    .collect();
                (std::cmp::Reverse(shared), more.len(), more)
            };
            self.of_type(Types::OBJECT)
                .map(rank)
                .min()
                .map(|(.., more)| more)
                .unwrap_or_default()
        };
        old.of_type(Types::OBJECT).flat_map(lacking).collect()
    }

    /// `None` where any value of one of these types will do.
    pub fn choices(&self, of: Types) -> Option<IndexSet<String>> {
        let lists = self
            .of_type(of)
            .map(Combined::choices)
            .collect::<Option<Vec<_>>>()
            .filter(|lists| !lists.is_empty())?;
        Some(
            lists
                .into_iter()
                .flatten()
                .map(|choice| {
                    choice
                        .scalar_text()
                        .map_or_else(|| Json::to_text(choice), str::to_owned)
                })
                .collect(),
        )
    }

    /// The limits here that refuse something which `old` allowed, in words.
    pub fn tighter_than(&self, old: &Self) -> Vec<String> {
        let mut tighter = Vec::new();
        for types in [Types::STRING, Types::NUMBER, Types::ARRAY, Types::OBJECT] {
            for before in old.of_type(types).filter(|form| form.choices().is_none()) {
                let against = |now: &Combined<'_>| {
                    let format = check::true_format(now).filter(|format| {
                        matches!(*format, "date" | "date-time" | "uuid" | "email")
                            && Some(*format) != before.format()
                            && types == Types::STRING
                    });
                    let rules = now
                        .rules()
                        .filter(|rule| !before.rules().any(|old| implies(old, rule)))
                        .filter_map(|rule| in_words(rule, types));
                    rules
                        .chain(format.map(|format| format!("have the format {format}")))
                        .collect::<Vec<_>>()
                };
                tighter.extend(
                    self.of_type(types)
                        .map(against)
                        .min_by_key(Vec::len)
                        .unwrap_or_default(),
                );
            }
        }
        tighter
            .into_iter()
            .collect::<IndexSet<_>>()
            .into_iter()
            .collect()
    }
}

/// Whether every value that keeps `old` keeps `new`.
fn implies(old: &Rule, new: &Rule) -> bool {
    match (old, new) {
        (
            Rule::Minimum { bound, exclusive },
            Rule::Minimum {
                bound: now,
                exclusive: is_now,
            },
        ) => (decimal(bound), exclusive) >= (decimal(now), is_now),
        (
            Rule::Maximum { bound, exclusive },
            Rule::Maximum {
                bound: now,
                exclusive: is_now,
            },
        ) => (decimal(bound), !exclusive) <= (decimal(now), !is_now),
        (Rule::MultipleOf(step), Rule::MultipleOf(now)) => decimal(step)
            .zip(decimal(now).filter(|now| !now.is_zero()))
            .is_some_and(|(step, now)| (step % now).is_zero()),
        (Rule::MinLength(old), Rule::MinLength(new))
        | (Rule::MinItems(old), Rule::MinItems(new))
        | (Rule::MinProperties(old), Rule::MinProperties(new)) => old >= new,
        (Rule::MaxLength(old), Rule::MaxLength(new))
        | (Rule::MaxItems(old), Rule::MaxItems(new))
        | (Rule::MaxProperties(old), Rule::MaxProperties(new)) => old <= new,
        _ => old == new,
    }
}

fn in_words(rule: &Rule, of: Types) -> Option<String> {
    let said =
        |words: &str, value: &dyn Display, unit: &str| Some(format!("{words} {value}{unit}"));
    match (rule, of) {
        (Rule::Minimum { bound, .. } | Rule::Maximum { bound, .. }, _)
            if !footbridge_engine::is_real_bound(bound) =>
        {
            None
        }
        (Rule::Minimum { bound, exclusive }, Types::NUMBER) => said(
            if *exclusive {
                "be more than"
            } else {
                "be at least"
            },
            bound,
            "",
        ),
        (Rule::Maximum { bound, exclusive }, Types::NUMBER) => said(
            if *exclusive {
                "be less than"
            } else {
                "be at most"
            },
            bound,
            "",
        ),
        (Rule::MultipleOf(step), Types::NUMBER) => said("be a multiple of", step, ""),
        (Rule::MinLength(least), Types::STRING) => said("have at least", least, " characters"),
        (Rule::MaxLength(most), Types::STRING) => said("have at most", most, " characters"),
        (Rule::Pattern(pattern), Types::STRING) => said("match", pattern, ""),
        (Rule::MinItems(least), Types::ARRAY) => said("have at least", least, " items"),
        (Rule::MaxItems(most), Types::ARRAY) => said("have at most", most, " items"),
        (Rule::UniqueItems, Types::ARRAY) => Some("have no repeats".into()),
        (Rule::MinProperties(least), Types::OBJECT) => said("have at least", least, " fields"),
        (Rule::MaxProperties(most), Types::OBJECT) => said("have at most", most, " fields"),
        _ => None,
    }
}
