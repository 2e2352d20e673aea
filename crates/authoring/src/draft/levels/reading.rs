//! When a POST only reads.

use footbridge_api::words::{any_in, is_in};
use footbridge_search::route::{Route, verbs};

use crate::draft::subject::Subject;

/// Words that show a query in a language of its own, which can change anything.
const PROGRAMS: [&str; 5] = ["sql", "graphql", "cypher", "mutation", "statement"];
const DATABASES: &str = "db database";
/// Verbs that are often nouns, but beside a verb of reading are cause enough for doubt.
const DOUBTFUL_VERBS: &str = "update start generate run";
const ARTICLES: &str = "a an";
/// How many of the path, the id and the summary must say that the operation reads.
const AGREEING_SOURCES: usize = 2;

/// A POST is a read when its path plainly calls it a search, or enough of its path, id and summary
/// agree that it reads, and nothing says otherwise.
pub(super) fn is_surely_a_read(subject: &Subject<'_>) -> bool {
    let route = subject.route;
    let in_path = verb_in_path(subject);
    let in_id = route.id_verb().filter(|verb| *verb != "post");
    let summary_verbs = route.summary_verbs();
    let in_summary = summary_verbs.first().map(String::as_str);
    let said: Vec<&str> = [in_path, in_id, in_summary].into_iter().flatten().collect();

    let agreeing = said.iter().filter(|verb| is_in(verbs::SURE_READS, verb));
    let is_called_a_read = agreeing.count() >= AGREEING_SOURCES || in_path == Some("search");
    is_called_a_read
        && said.iter().all(|verb| is_in(verbs::READS, verb))
        && !hints_at_a_change(subject)
        && !takes_a_program(subject)
}

fn verb_in_path<'s>(subject: &Subject<'s>) -> Option<&'s str> {
    let route = subject.route;
    if let Some(verb) = route.path_verb() {
        return Some(verb);
    }
    let ending = if route.action.is_empty() {
        subject.last_noun()
    } else {
        &route.action
    };
    let ends_in_search = ending.last().is_some_and(|word| word == "search");
    // A saved search is a thing, which a POST makes.
    let is_a_thing = ending
        .iter()
        .any(|word| word.ends_with("ed") && word != "advanced");
    (ends_in_search && !is_a_thing).then_some("search")
}

/// The words of the id, the summary and the path's verb phrase.
fn naming_words(route: &Route) -> impl Iterator<Item = &String> {
    route.id.iter().chain(&route.summary).chain(&route.action)
}

fn hints_at_a_change(subject: &Subject<'_>) -> bool {
    let route = subject.route;
    let has_changing_verb = naming_words(route)
        .filter_map(|word| verbs::base(word))
        .any(|verb| verbs::is_sure_change(&verb) || is_in(DOUBTFUL_VERBS, &verb));
    let response = subject.operation.response.as_ref();
    let answers_created = response.is_some_and(|response| response.creates);
    has_changing_verb || answers_created || offers_for_sale(&route.summary)
}

/// To "list an item" is to offer it, while to "list a user's items" is to read them.
fn offers_for_sale(summary: &[String]) -> bool {
    let [verb, article, rest @ ..] = summary else {
        return false;
    };
    let is_possessive = rest.get(1).is_some_and(|word| word == "s");
    verb == "list" && is_in(ARTICLES, article) && !is_possessive
}

fn takes_a_program(subject: &Subject<'_>) -> bool {
    let route = subject.route;
    let queries_database = any_in(DATABASES, &route.path_words)
        && any_in("query", &route.path_words)
        && subject.inputs.any(|input, _| input.wire == "query");
    let is_named = naming_words(route)
        .chain(&route.path_words)
        .any(|word| PROGRAMS.contains(&word.as_str()));
    queries_database
        || is_named
        || mentions_a_program(&subject.operation.description)
        || subject.inputs.any(|input, inputs| {
            mentions_a_program(&input.wire) || mentions_a_program(inputs.description(input))
        })
}

fn mentions_a_program(text: &str) -> bool {
    let text = text.to_lowercase();
    PROGRAMS.iter().any(|word| text.contains(word))
}
