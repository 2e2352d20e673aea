//! When a POST only reads. A wrong guess runs a change unasked, so in doubt it does not.
//!
//! The path, the id and the docs' first words may each say so, and the shapes of the body and the
//! answer may bear them out. Anything that hints at a side effect outweighs them all.

use footbridge_api::words::{self, any_in, is_in};
use footbridge_api::{Place, Types};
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
    has_evidence(subject, in_path, &said) && !may_have_side_effects(subject, is_query)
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
        AGREEING_SOURCES.. => true,
        _ if in_path == Some("search") => true,
        _ if is_path_a_query => answers_many || takes_a_query,
        _ => answers_many && (takes_a_query || is_report || in_path.is_some()),
    }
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

/// Whether the documented answer is a list or a number.
fn answers_many(subject: &Subject<'_>) -> bool {
    let is_number = |types: Types| types != Types::ANY && types.has(Types::INTEGER);
    subject.route.answers_list == Some(true)
        || subject
            .answer()
            .is_some_and(|answer| is_number(answer.likely_types()))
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
