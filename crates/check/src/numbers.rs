//! Numbers, compared exactly.

use bigdecimal::{BigDecimal, Zero};
use footbridge_api::{Combined, Json, Rule};

/// Beyond this many digits or powers of ten, arithmetic would take noticeable time.
const MAX_DIGITS: usize = 400;

pub fn decimal(digits: &str) -> Option<BigDecimal> {
    let number: BigDecimal = Some(digits)
        .filter(|digits| digits.len() <= MAX_DIGITS)?
        .parse()
        .ok()?;
    (number.fractional_digit_count().unsigned_abs() <= MAX_DIGITS as u64).then_some(number)
}

/// `5.0` and `1e3` are integers, but many servers only read them as `5` and `1000`.
pub(crate) fn as_integer(digits: &str) -> Option<Json<'static>> {
    let number = decimal(digits).filter(BigDecimal::is_integer)?;
    Json::number(&number.with_scale(0).to_plain_string())
}

pub(crate) fn broken_rules(digits: &str, schema: &Combined<'_>) -> Vec<String> {
    let broken = |rule: &Rule| {
        let (Rule::Minimum { bound, .. } | Rule::Maximum { bound, .. } | Rule::MultipleOf(bound)) =
            rule
        else {
            return None;
        };
        let limit = decimal(bound)?;
        let Some(number) = decimal(digits) else {
            return Some("has too many digits".into());
        };
        let wanted = match rule {
            Rule::Minimum {
                exclusive: true, ..
            } if number <= limit => "more than",
            Rule::Minimum { .. } if number < limit => "at least",
            Rule::Maximum {
                exclusive: true, ..
            } if number >= limit => "less than",
            Rule::Maximum { .. } if number > limit => "at most",
            Rule::MultipleOf(_) if !limit.is_zero() && !(&number % &limit).is_zero() => {
                "a multiple of"
            }
            _ => return None,
        };
        Some(format!("must be {wanted} {bound}, not {digits}"))
    };
    schema.rules().filter_map(broken).collect()
}

/// One spelling for values that JSON Schema counts as equal.
pub fn canonical(value: &Json<'_>) -> Json<'static> {
    match value {
        Json::Number(digits) => match decimal(digits) {
            Some(number) => Json::Number(number.normalized().to_scientific_notation().into()),
            None => value.to_static(),
        },
        Json::Array(items) => Json::Array(items.iter().map(canonical).collect()),
        Json::Object(members) => {
            let mut members: Vec<(std::borrow::Cow<'_, str>, _)> = members
                .iter()
                .map(|(name, member)| (name.to_string().into(), canonical(member)))
                .collect();
            members.sort_by(|one, other| one.0.cmp(&other.0));
            Json::Object(members)
        }
        _ => value.to_static(),
    }
}
