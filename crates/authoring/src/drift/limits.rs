//! The bounds, patterns and formats of new docs that refuse a value which the old ones allowed.

use bigdecimal::Zero;
use footbridge_api::{Combined, Rule, Types};
use footbridge_check::{decimal, true_format};
use footbridge_engine::is_real_bound;
use indexmap::IndexSet;

use super::view::View;

/// The types that rules can limit.
const LIMITED_TYPES: [Types; 4] = [Types::STRING, Types::NUMBER, Types::ARRAY, Types::OBJECT];
/// The formats that a call is checked against. Any other is only a note, and refuses nothing.
const CHECKED_FORMATS: [&str; 4] = ["date", "date-time", "uuid", "email"];

/// Each limit is in words that can follow "must".
pub(super) fn tighter_limits(old: &View<'_>, new: &View<'_>) -> Vec<String> {
    let mut tighter = IndexSet::new();
    for types in LIMITED_TYPES {
        for before in old.of_type(types).filter(|form| form.choices().is_none()) {
            // A value need fit only one of the new forms, so the most lenient one counts.
            let of_each_form = new
                .of_type(types)
                .map(|now| added_limits(before, now, types));
            tighter.extend(of_each_form.min_by_key(Vec::len).unwrap_or_default());
        }
    }
    tighter.into_iter().collect()
}

fn added_limits(before: &Combined<'_>, now: &Combined<'_>, types: Types) -> Vec<String> {
    let mut added = Vec::new();
    for rule in now.rules() {
        if !before.rules().any(|old| implies(old, rule)) {
            added.extend(in_words(rule, types));
        }
    }
    if types == Types::STRING
        && let Some(format) = true_format(now)
        && CHECKED_FORMATS.contains(&format)
        && before.format() != Some(format)
    {
        added.push(format!("have the format {format}"));
    }
    added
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

/// `None` for a rule that does not limit values of this type.
fn in_words(rule: &Rule, of: Types) -> Option<String> {
    let words = match (rule, of) {
        (Rule::Minimum { bound, exclusive }, Types::NUMBER) if is_real_bound(bound) => {
            let relation = if *exclusive { "more than" } else { "at least" };
            format!("be {relation} {bound}")
        }
        (Rule::Maximum { bound, exclusive }, Types::NUMBER) if is_real_bound(bound) => {
            let relation = if *exclusive { "less than" } else { "at most" };
            format!("be {relation} {bound}")
        }
        (Rule::MultipleOf(step), Types::NUMBER) => format!("be a multiple of {step}"),
        (Rule::MinLength(least), Types::STRING) => format!("have at least {least} characters"),
        (Rule::MaxLength(most), Types::STRING) => format!("have at most {most} characters"),
        (Rule::Pattern(pattern), Types::STRING) => format!("match {pattern}"),
        (Rule::MinItems(least), Types::ARRAY) => format!("have at least {least} items"),
        (Rule::MaxItems(most), Types::ARRAY) => format!("have at most {most} items"),
        (Rule::UniqueItems, Types::ARRAY) => "have no repeats".into(),
        (Rule::MinProperties(least), Types::OBJECT) => format!("have at least {least} fields"),
        (Rule::MaxProperties(most), Types::OBJECT) => format!("have at most {most} fields"),
        _ => return None,
    };
    Some(words)
}
