//! A schema's rules as the keywords that every client reads.

use footbridge_api::{Rule, Types};
use lazy_regex::regex_is_match;
use serde_json::{Number, Value};

use super::spelled::{is_real_bound, is_real_size};

/// A longer pattern costs more tokens than it saves wrong calls.
const MAX_PATTERN_BYTES: usize = 120;

/// The keyword and its value for a rule, if it bears on a value of this type.
pub(super) fn keyword(rule: &Rule, of: Types) -> Option<(&'static str, Value)> {
    let is_number = Types::NUMBER.has(of);
    Some(match rule {
        Rule::Minimum { bound, exclusive } if is_number => {
            let name = if *exclusive {
                "exclusiveMinimum"
            } else {
                "minimum"
            };
            (name, number(bound)?)
        }
        Rule::Maximum { bound, exclusive } if is_number => {
            let name = if *exclusive {
                "exclusiveMaximum"
            } else {
                "maximum"
            };
            (name, number(bound)?)
        }
        Rule::MinLength(least) if of == Types::STRING => ("minLength", count(*least)?),
        Rule::MaxLength(most) if of == Types::STRING => ("maxLength", count(*most)?),
        Rule::MinItems(least) if of == Types::ARRAY => ("minItems", count(*least)?),
        Rule::MaxItems(most) if of == Types::ARRAY => ("maxItems", count(*most)?),
        Rule::Pattern(pattern) if of == Types::STRING && is_portable(pattern) => {
            ("pattern", pattern.as_str().into())
        }
        _ => return None,
    })
}

fn number(bound: &str) -> Option<Value> {
    let number: Number = bound.parse().ok()?;
    is_real_bound(bound).then_some(number.into())
}

fn count(size: usize) -> Option<Value> {
    is_real_size(size).then_some(size.into())
}

/// Whether every client's regular expressions read the pattern, and read it alike.
fn is_portable(pattern: &str) -> bool {
    pattern.len() <= MAX_PATTERN_BYTES
        && regex_is_match!(
            r"^(?:\\[dDwWsS.+*?()\[\]{}|^$\\/]|\{[0-9]+(?:,[0-9]*)?\}|[ -Z\[\]-z|~])*$",
            pattern
        )
        && !regex_is_match!(
            r"\(\?[^:]|\[[^\]]*\[|[+*?}]\+|\\[dwsDWS]-[^\]]|&&|--",
            pattern
        )
        && lazy_regex::Regex::new(pattern).is_ok()
}
