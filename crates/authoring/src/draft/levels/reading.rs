//! When a POST only reads. A wrong guess runs a change unasked, so in doubt it does not.
//!
//! The path, the id and the docs' first words may each say so, and the shapes of the body and the
//! answer may bear them out. Anything that hints at a side effect outweighs them all.

use footbridge_api::words::{self, any_in, is_in};
use footbridge_api::{Combined, Others, Place, Types};
use footbridge_search::route::{Route, verbs};

use super::side_effects::may_have_side_effects;
use crate::draft::subject::Subject;

/// Verbs that ask for the records that match.
const QUERIES: &str =
    "search find query filter list count paginate scroll aggregate facet autocomplete";
/// Verbs that ask for a thing, which the API may have to make first.
const LOOK_UPS: &str = "get retrieve lookup describe";
/// To `read` a message marks it, and to `fetch` a feed updates it. These need more evidence.
const WEAK_VERBS: &str = "read fetch";
/// Things that are marked as read.
const MESSAGES: &str = "message notification thread conversation mail email inbox alert chat";
/// Last words of paths that name a report on other records.
const REPORTS: &str = "history counts stats statistics histogram facets aggregations status";
/// Last segments that only say how a query is asked or answered: `/search/batch`.
const MANNERS: &str = "batch bulk multi";

/// Inputs that page, sort or filter, without case or separators.
const QUERY_INPUTS: &str = "limit offset page pagesize perpage pagination paging cursor pagetoken \
    startcursor maxresults sort sortby orderby filter filters where";
/// Last words of inputs that say which record is looked up.
const IDENTIFIERS: &str = "id uuid guid key name slug handle path email username code sku";
/// Inputs that give a value to store or to pay, unless they stand in a query.
const VALUES: &str = "price amount quantity qty";
/// Words that a summary adds to a path's without saying more.
const ARTICLES: &str = "a an the";

/// How many of the path, the id and the docs must say that the operation reads.
const AGREEING_SOURCES: usize = 2;

pub(super) fn is_surely_a_read(subject: &Subject<'_>) -> bool {
    let route = subject.route;
    let in_path = verb_in_path(subject);
    let in_id = route.id_verb().filter(|verb| *verb != "post");
    let in_docs = verb_in_docs(subject);
    let said = [in_path, in_id, in_docs.as_deref()];
    let said: Vec<&str> = said.into_iter().flatten().collect();
    if said.is_empty() || !said.iter().all(|verb| is_reading(verb)) {
        return false;
    }
    let is_query = said.iter().any(|verb| is_in(QUERIES, verb)) || is_report(subject);
    has_evidence(subject, in_path, &said)
        && !may_mark_as_read(subject)
        && (said.contains(&"search") || !gives_a_value(subject))
        && !may_have_side_effects(subject, is_query)
}

/// Anything can be marked as read, and the docs of that often say only "read".
fn may_mark_as_read(subject: &Subject<'_>) -> bool {
    let last_word = subject.route.path_words.last();
    let takes_ids = || subject.has_input(|name| name.last().is_some_and(|last| last == "ids"));
    last_word.is_some_and(|word| word == "read") && (takes_ids() || !takes_a_query(subject))
}

/// To "list" at a price is to sell, to "count" a quantity records it, and to "get" an amount
/// borrows it.
fn gives_a_value(subject: &Subject<'_>) -> bool {
    subject.has_input(|name| is_in(VALUES, &name.concat())) && !takes_a_query(subject)
}

fn is_reading(verb: &str) -> bool {
    is_in(verbs::READS, verb) || is_in(QUERIES, verb)
}

fn has_evidence(subject: &Subject<'_>, in_path: Option<&str>, said: &[&str]) -> bool {
    let answers_many = answers_many(subject);
    let takes_a_query = takes_a_query(subject);
    let is_path_a_query = in_path.is_some_and(|verb| is_in(QUERIES, verb));
    let is_report = is_report(subject);
    let trusts_weak_verbs = is_path_a_query
        || (is_report && takes_a_query)
        || (answers_many
            && takes_a_selection(subject)
            && !any_in(MESSAGES, &subject.route.path_words));
    let is_trusted = |verb: &&&str| {
        is_in(QUERIES, verb)
            || is_in(LOOK_UPS, verb)
            || (trusts_weak_verbs && is_in(WEAK_VERBS, verb))
    };
    match said.iter().filter(is_trusted).count() {
        0 => false,
        _ if in_path == Some("search") => true,
        AGREEING_SOURCES.. => answers_many || takes_a_query || agree_without_shapes(subject, said),
        _ if is_path_a_query => answers_many || takes_a_query,
        _ => answers_many && (takes_a_query || is_report || in_path.is_some()),
    }
}

/// Whether words that agree are enough, where there is neither a list nor a query.
fn agree_without_shapes(subject: &Subject<'_>, said: &[&str]) -> bool {
    let is_look_up = !said.iter().any(|verb| is_in(QUERIES, verb));
    let names_a_record = subject.inputs.any(|input, _| {
        let last = words::split(&input.wire).pop().unwrap_or_default();
        is_in(IDENTIFIERS, &words::singular(&last))
    });
    if is_look_up && names_a_record {
        return true;
    }
    let no_shape_disagrees =
        !subject.has_input(|_| true) && (is_look_up || subject.answer().is_none());
    !only_echoes(subject.route) && (no_shape_disagrees || said.contains(&"search"))
}

/// Generators make the id and the summary from one name, so that all three say it only once.
fn only_echoes(route: &Route) -> bool {
    let known = route.path_words.iter().chain(&route.id);
    let known: Vec<_> = known.map(|word| words::singular(word)).collect();
    let mut summary = route.summary.iter();
    summary.all(|word| is_in(ARTICLES, word) || known.contains(&words::singular(word)))
}

fn verb_in_path<'s>(subject: &Subject<'s>) -> Option<&'s str> {
    let route = subject.route;
    if let Some(verb) = route.path_verb() {
        return Some(verb);
    }
    if subject.names_one() {
        return None;
    }
    let mut segments = route.steps.iter().rev().map(|step| step.words.as_slice());
    let ending = segments.find(|words| !words.iter().all(|word| is_in(MANNERS, word)))?;
    match ending {
        [only] if is_in(QUERIES, only) => Some(only),
        // A saved search is a thing, which a POST makes.
        [before @ .., last] if last == "search" && !before.iter().any(|word| is_past(word)) => {
            Some(last)
        }
        _ => None,
    }
}

fn is_past(word: &str) -> bool {
    word.ends_with("ed") && word != "advanced"
}

/// The summary's first verb or, where the summary is only a title, the description's.
fn verb_in_docs(subject: &Subject<'_>) -> Option<String> {
    let in_summary = subject.route.summary_verbs().into_iter().next();
    let in_description = || Route::opening_verb(&subject.operation.description);
    in_summary.or_else(|| in_description().filter(|verb| is_reading(verb)))
}

fn is_report(subject: &Subject<'_>) -> bool {
    let route = subject.route;
    let last_word = route.path_words.last();
    !route.ends_with_input && last_word.is_some_and(|word| is_in(REPORTS, word))
}

/// Whether the documented answer is a list, a number or a record of numbers.
fn answers_many(subject: &Subject<'_>) -> bool {
    let is_count = |answer: Combined<'_>| is_number(&answer) || holds_only_numbers(&answer);
    subject.route.answers_list == Some(true) || subject.answer().is_some_and(is_count)
}

fn is_number(schema: &Combined<'_>) -> bool {
    let types = schema.likely_types();
    types != Types::ANY && types.has(Types::INTEGER)
}

/// `{"count": 3}`, or a count for each key. An `id` counts nothing.
fn holds_only_numbers(record: &Combined<'_>) -> bool {
    let graph = record.graph();
    let fields = record.properties();
    if fields.is_empty() {
        return matches!(record.others(), Others::Allowed(id) if is_number(&graph.combined(id)));
    }
    !fields.contains_key("id") && fields.values().all(|ids| is_number(&graph.combine(ids)))
}

fn takes_a_query(subject: &Subject<'_>) -> bool {
    subject.inputs.any(|input, inputs| {
        let type_name = inputs.schema(input).name().unwrap_or_default();
        is_in(QUERY_INPUTS, &words::squash(&input.wire)) || type_name.ends_with("Filter")
    })
}

/// Whether the body says which records are wanted, by a query or by a list of them.
fn takes_a_selection(subject: &Subject<'_>) -> bool {
    takes_a_query(subject)
        || subject.inputs.any(|input, inputs| {
            input.place == Place::Body && inputs.schema(input).likely_types() == Types::ARRAY
        })
}
