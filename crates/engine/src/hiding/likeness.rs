//! How far a name in a request is that of a field in the answer.

use footbridge_api::Place;
use footbridge_api::words::{self, is_in};
use footbridge_app::inputs::Input;
use footbridge_redact::{Documented, is_cursor, last_step};
use lazy_regex::regex;

/// The words that an input's name puts around a field's name, to say how it is compared.
const OPERATORS: &str = "filter filters where q query search by min max minimum maximum from to \
    since until before after start end starts ends with gt gte ge lt lte le eq ne neq not in nin \
    is has like ilike contains icontains startswith endswith regex match exact range between \
    above below over under greater less than or equal equals at least most sort order asc desc";

/// Whether the input filters by one of an answer's secrets. Table APIs offer a filter on every
/// column, and `password=like.a*` gives a secret away letter by letter.
pub fn is_filter_on(input: &Input, secrets: &[Documented]) -> bool {
    input.place == Place::Query
        && !input.required
        && secrets.iter().any(|secret| compares(&input.wire, secret))
}

pub(super) fn compares(wire: &str, secret: &Documented) -> bool {
    let name = last_step(&secret.path);
    let is_compared = || likeness(wire, name) == Likeness::Compared && !is_cursor(wire);
    wire == secret.path
        || (wire.len() >= name.len()
            && words::squash(wire).contains(&words::squash(name))
            && is_compared())
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    None,
    /// The field's name with unknown words after it: another field, or an unknown comparison.
    Begins,
    /// The field's name below another, as in `author.email`.
    Nested,
    /// The field's name with nothing but operators around it.
    Compared,
}

/// How far the name of an input, or a name in its value, is that of a field.
pub(super) fn likeness(name: &str, field: &str) -> Likeness {
    let field = words::split(field);
    if field.is_empty() {
        return Likeness::None;
    }
    let as_a_whole = likeness_of_step(name, &field);
    let mut steps = regex!(r"[.\[\]:/]|__").split(name);
    if steps.any(|step| likeness_of_step(step, &field) == Likeness::Compared) {
        return as_a_whole.max(Likeness::Nested);
    }
    as_a_whole
}

fn likeness_of_step(name: &str, field: &[String]) -> Likeness {
    let name = words::split(name);
    let Some(start) = name.windows(field.len()).position(|words| words == field) else {
        return Likeness::None;
    };
    let (before, rest) = name.split_at(start);
    let (_, after) = rest.split_at(field.len());
    let are_operators = |words: &[String]| words.iter().all(|word| is_in(OPERATORS, word));
    let is_reference = after
        .last()
        .is_some_and(|last| last == "id" || last == "ids");
    if !are_operators(before) || is_reference {
        Likeness::None
    } else if are_operators(after) {
        Likeness::Compared
    } else {
        Likeness::Begins
    }
}
