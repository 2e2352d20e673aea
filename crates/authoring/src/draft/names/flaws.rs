//! Finds the names that mislead or mean nothing, once every operation has one.

use footbridge_api::words::{self, is_in};
use footbridge_search::route::{Kind, Route, is_version};

use super::families::Families;
use super::noun::{ARTICLES, Words, thing_of};
use crate::draft::subject::Subject;

/// Words that say how something is done, and never to what.
const EMPTY_WORDS: &str = "get list create update delete read retrieve find fetch add edit remove \
    post put patch head index show root all one many by id ids api using handler func function \
    endpoint operation route default";
/// Verbs that a generator puts before an id which has them already.
const DOUBLED_VERBS: &str = "get list create update delete search";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Flaw {
    /// `get_get`, or a name with a hash.
    MeansNothing,
    /// It would be taken for the same deed under another parent.
    WrongParent,
    /// `list_team_member` for one member.
    ListsOne,
    /// `create_kernel_interrupt` for interrupting a kernel.
    VerbAsThing,
}

/// A name, and whether it is the last resort.
#[derive(Default, Clone)]
pub(super) struct Given {
    pub name: String,
    pub is_hashed: bool,
}

/// The flaw of each name, if it has one.
pub(super) fn find(subjects: &[Subject<'_>], given: &[Given]) -> Vec<Option<Flaw>> {
    let names: Vec<Words> = given.iter().map(|one| words::split(&one.name)).collect();
    let families = Families::new(subjects, &names);
    let mut flaws = Vec::with_capacity(subjects.len());
    for ((subject, given), name) in subjects.iter().zip(given).zip(&names) {
        let route = subject.route;
        flaws.push(if given.is_hashed || means_nothing(name, subject) {
            Some(Flaw::MeansNothing)
        } else if families.hides_parent(name, subject) {
            Some(Flaw::WrongParent)
        } else if lists_one(name, route) {
            Some(Flaw::ListsOne)
        } else if has_verb_as_thing(name, subject) {
            Some(Flaw::VerbAsThing)
        } else {
            None
        });
    }
    flaws
}

pub(super) fn means_nothing(name: &[String], subject: &Subject<'_>) -> bool {
    // `/lists/{id}`, `/posts` and `/readlists` are about things that are spelled as verbs.
    let steps = subject.route.steps.iter();
    let nouns = steps.flat_map(|step| &step.words);
    let after_verb = name.get(1..).unwrap_or_default().concat();
    let has_thing = || {
        let mut things = nouns.clone().filter(|noun| *noun != "id");
        things.any(|noun| after_verb.starts_with(&words::singular(noun)))
    };
    let is_empty = |word: &String| is_in(EMPTY_WORDS, word) || is_version(word);
    match name {
        [verb, again, ..] if verb == again && is_in(DOUBLED_VERBS, verb) => !has_thing(),
        [_, object] if object == "root" => subject.operation.path != "/",
        _ => name.iter().all(is_empty) && !has_thing(),
    }
}

fn lists_one(name: &[String], route: &Route) -> bool {
    let [verb, .., object] = name else {
        return false;
    };
    verb == "list"
        && route.ends_with_input
        && route.answers_list == Some(false)
        && !words::is_plural(object)
        && thing_of(object) == route.thing()
}

/// The summary starts with the path's last word, and goes on with the thing before it.
fn has_verb_as_thing(name: &[String], subject: &Subject<'_>) -> bool {
    let route = subject.route;
    let [.., parent, _] = route.steps.as_slice() else {
        return false;
    };
    let ([word], [first, article, object, ..]) = (subject.last_noun(), route.summary.as_slice())
    else {
        return false;
    };
    route.kind == Kind::Create
        && name.first().is_some_and(|verb| verb == "create")
        && name.last() == Some(word)
        && first == word
        && is_in(ARTICLES, article)
        && thing_of(object) == parent.thing()
}
