//! Names that a person would choose. They depend on the operations, never on their order.

use footbridge_api::words::{self, is_in};
use footbridge_app::is_valid_action_name;
use footbridge_search::route::{Kind, Route, Step, is_version, thing, verbs};
use rustc_hash::{FxHashMap, FxHashSet};
use sha2::{Digest, Sha256};

use super::Subject;

const FILLERS: &str = "a an the";
/// What frameworks call the usual operations, where the name does not start with it.
const FRAMEWORK_VERBS: [(&str, &str); 9] = [
    ("retrieve", "get"),
    ("view", "get"),
    ("read", "get"),
    ("show", "get"),
    ("fetch", "get"),
    ("destroy", "delete"),
    ("modify", "update"),
    ("insert", "create"),
    ("return", "get"),
];

pub(super) fn of(subjects: &[Subject<'_>], mut taken: FxHashSet<String>) -> Vec<String> {
    let echoes = subjects.iter().filter(|subject| is_echo(subject));
    let is_telling = |subject: &Subject<'_>| {
        has_echoed_inputs(subject.route) || subject.operation.method == "POST"
    };
    let are_generated = echoes.clone().count() * 10 >= subjects.len() * 7
        && echoes.filter(|subject| is_telling(subject)).count() >= 2
        && subjects.len() >= 4;
    let outline = Outline::new(subjects);
    // Where two want one name, it goes to the one that was given it, then to the plainer path.
    let mut claims: Vec<_> = subjects
        .iter()
        .enumerate()
        .map(|(at, subject)| {
            let Subject {
                operation, route, ..
            } = subject;
            let from_id = if are_generated && is_echo(subject) {
                Vec::new()
            } else {
                from_id(subject)
            };
            let is_own = from_id.first().is_some_and(|name| *name == route.id);
            let rank = (
                !is_own,
                operation.deprecated,
                route.input_words.len().min(1) * route.steps.len(),
                route.steps.len(),
                operation.path.len(),
                &operation.path,
                &operation.method,
            );
            (rank, at, from_id)
        })
        .collect();
    claims.sort();

    let mut names = vec![String::new(); subjects.len()];
    for (_, at, from_id) in claims {
        let (Some(subject), Some(slot)) = (subjects.get(at), names.get_mut(at)) else {
            continue;
        };
        let derived = std::iter::once_with(|| from_path(subject, &outline)).flatten();
        let mut candidates = from_id
            .into_iter()
            .chain(derived)
            .map(|words| words.join("_"))
            .chain(hashed(subject));
        *slot = candidates
            .find(|name| is_valid_action_name(name) && taken.insert(name.clone()))
            .unwrap_or_default();
    }
    names
}

/// Whether the id only repeats the method and the path.
fn is_echo(subject: &Subject<'_>) -> bool {
    let Route {
        id,
        path_words,
        input_words,
        ..
    } = subject.route;
    let Some((first, rest)) = id.split_first() else {
        return false;
    };
    let is_from_path = |word: &String| {
        path_words.contains(word)
            || input_words.contains(word)
            || is_version(word)
            || is_in("by api json", word)
    };
    (first.eq_ignore_ascii_case(&subject.operation.method) || is_in("add update", first))
        && rest.iter().all(is_from_path)
        && path_words.iter().all(|word| rest.contains(word))
}

fn has_echoed_inputs(route: &Route) -> bool {
    !route.input_words.is_empty()
        && route.id.len() > route.path_words.len() + route.input_words.len()
}

/// What a name needs to know of the other paths.
#[derive(Default)]
struct Outline {
    /// The things that most paths start with, such as an account, which would only pad every name.
    scopes: Vec<String>,
    /// The things of which one can be named or made, so that there are many even where the path is singular.
    counted: FxHashSet<String>,
}

impl Outline {
    fn new(subjects: &[Subject<'_>]) -> Self {
        let mut uses = FxHashMap::<_, usize>::default();
        for subject in subjects {
            let parents = subject
                .route
                .steps
                .split_last()
                .map(|(_, parents)| parents)
                .unwrap_or_default();
            parents
                .iter()
                .for_each(|step| *uses.entry(step.thing()).or_default() += 1);
        }
        uses.retain(|_, count| *count >= 8 && *count * 5 >= subjects.len() * 2);
        let steps = subjects.iter().flat_map(|subject| &subject.route.steps);
        let created = subjects
            .iter()
            .map(|subject| subject.route)
            .filter(|route| route.kind == Kind::Create)
            .map(Route::thing);
        Self {
            scopes: uses.into_keys().collect(),
            counted: steps
                .filter(|step| !step.inputs.is_empty())
                .map(Step::thing)
                .chain(created)
                .collect(),
        }
    }
}

fn from_id(subject: &Subject<'_>) -> Vec<Vec<String>> {
    let Subject {
        route, operation, ..
    } = subject;
    let is_noise =
        |word: &&String| is_in(FILLERS, word) || (word.starts_with('v') && is_version(word));
    let tidy = |words: &[String]| {
        words
            .iter()
            .filter(|word| !is_noise(word))
            .cloned()
            .collect::<Vec<_>>()
    };
    let repeats_inputs =
        is_echo(subject) && has_echoed_inputs(route) && !route.id.contains(&"by".to_owned());
    if route.id.is_empty()
        || repeats_inputs
        || route.id.iter().any(|word| word == "api") && is_echo(subject)
    {
        return Vec::new();
    }
    let Some((before, [verb, after @ ..])) = route.id_verb_at().map(|at| route.id.split_at(at))
    else {
        // With no verb, a name in parts is a class and a method: `Line_MetaSeverity`, `users.history`.
        let written = operation.id.as_deref().unwrap_or_default();
        let is_in_parts = written.contains(['.', '/'])
            || (written.contains('_') && written.contains(char::is_uppercase))
            || written.contains("::")
            || (route.id == route.path_words && route.id.len() > 1);
        return if is_in_parts || route.id == ["index"] {
            Vec::new()
        } else {
            vec![tidy(&route.id), route.id.clone()]
        };
    };
    let (before, mut after) = (tidy(before), tidy(after));
    let mut verb = verb;
    let list = "list".to_owned();
    if verb == "get" && after.len() > 2 && after.starts_with(&[list.clone(), "of".into()]) {
        verb = &list;
        after.drain(..2);
    }
    // An id that was a sentence has lost the apostrophe of "the current user's".
    if let Some(at) = after
        .iter()
        .position(|word| word == "users")
        .filter(|at| route.is_mine && at + 1 < after.len())
    {
        let from =
            at - usize::from(at > 0 && after.get(at - 1).is_some_and(|word| word == "current"));
        after.splice(from..=at, ["my".to_owned()]);
    }
    if route.kind == Kind::List && !before.is_empty() && after.len() > 1 {
        after.pop_if(|last| last == "list");
    }
    let is_bare = after.iter().all(|word| is_in("all one many current", word));
    if before.is_empty() && !(is_bare && !route.steps.is_empty() && route.kind != Kind::Other) {
        if let Some(last) = after
            .last_mut()
            .filter(|last| verb == "list" && route.path_words.last() == Some(&words::plural(last)))
        {
            *last = words::plural(last);
        }
        return vec![[vec![verb.clone()], after].concat(), route.id.clone()];
    }
    let verb = match FRAMEWORK_VERBS
        .iter()
        .find(|(theirs, _)| theirs == verb)
        .map_or(verb.as_str(), |(_, ours)| ours)
    {
        "get" | "find" if route.kind == Kind::List => "list",

        "find" if route.kind == Kind::Get => "get",
        "update" if before.last().is_some_and(|word| word == "partial") => "patch",
        verb => verb,
    };
    let noun = noun(route, verb == "list" || verb == "search");
    let names_noun = |words: &[String]| {
        noun.last().is_some_and(|last| {
            words
                .iter()
                .any(|word| thing(std::slice::from_ref(word)) == thing(std::slice::from_ref(last)))
        })
    };
    let object = match after.first() {
        _ if is_bare && !route.is_mine && names_noun(&before) && before.len() <= noun.len() + 1 => {
            with_number(&before, noun.last())
        }
        _ if is_bare => noun.clone(),
        Some(word) if is_in("by for to from in as with", word) && !names_noun(&after) => {
            [noun.clone(), after.clone()].concat()
        }
        _ => after.clone(),
    };
    let is_unsaid = route.is_mine && !object.iter().any(|word| is_in("my current user", word));
    let mine = is_unsaid.then(|| [vec![verb.to_owned(), "my".into()], object.clone()].concat());
    let qualified = (1..=before.len()).filter(|_| !is_bare).map(|count| {
        [
            &[verb.to_owned()],
            before.get(before.len() - count..).unwrap_or_default(),
            &object,
        ]
        .concat()
    });
    mine.into_iter()
        .chain([[vec![verb.to_owned()], object.clone()].concat()])
        .chain(qualified)
        .collect()
}

/// `words`, ending in `last` in place of their own spelling of it.
fn with_number(words: &[String], last: Option<&String>) -> Vec<String> {
    let respelled = |word: &String| {
        last.filter(|last| words::singular(last) == words::singular(word))
            .unwrap_or(word)
            .clone()
    };
    words
        .iter()
        .filter(|word| *word != "partial")
        .map(respelled)
        .collect()
}

fn noun(route: &Route, is_many: bool) -> Vec<String> {
    let mut noun = route
        .steps
        .last()
        .map(|step| step.words.clone())
        .unwrap_or_default();
    if route.is_mine && route.thing() == "user" {
        return vec!["current".into(), "user".into()];
    }
    let names_one = route
        .steps
        .last()
        .is_some_and(|step| !step.inputs.is_empty())
        || route.kind == Kind::Create
        || (route.is_remote_call && !route.action.is_empty());
    // `/questions/featured` is about questions.
    if let ([word], [.., parent, _]) = (noun.as_slice(), route.steps.as_slice())
        && parent.inputs.is_empty()
        && !route.is_mine
        && ((word.ends_with("ed") && !word.ends_with("eed"))
            || is_in("latest recent popular", word))
    {
        return [noun, parent.words.clone()].concat();
    }
    if let Some(last) = noun.last_mut() {
        *last = match () {
            () if is_many && last.len() > 2 && !last.ends_with("ing") && !last.ends_with("ed") => {
                words::plural(last)
            }
            () if names_one => words::singular(last),
            () => last.clone(),
        };
    }
    noun
}

fn from_path(subject: &Subject<'_>, outline: &Outline) -> Vec<Vec<String>> {
    let Subject {
        route, operation, ..
    } = subject;
    let said = route
        .summary_verbs()
        .into_iter()
        .next()
        .filter(|verb| verbs::is_change(verb));
    let method = operation.method.to_lowercase();
    let is_collection = route
        .steps
        .last()
        .and_then(|step| step.words.last())
        .is_some_and(|last| words::is_plural(last));
    // What is posted to a collection is made there, whatever the docs say that it is for.
    let said = said.filter(|verb| {
        !is_collection
            || route.kind != Kind::Create
            || is_in("add upload invite", verb)
            || (verb == "send"
                && is_in("message email sms notification invitation", &route.thing()))
    });
    let verb = match (route.path_verb(), route.kind) {
        (Some(verb), _) if method != "delete" => verb,
        (_, Kind::List)
            if method == "get" && !is_collection && !outline.counted.contains(&route.thing()) =>
        {
            "get"
        }
        (_, Kind::List) => "list",
        (_, Kind::Search) => "search",
        (_, Kind::Get) => "get",
        (_, Kind::Delete) => "delete",
        (_, Kind::Create | Kind::Update)
            if said
                .as_deref()
                .is_some_and(|verb| !is_in("modify edit change post put patch make", verb)) =>
        {
            said.as_deref().unwrap_or_default()
        }
        (_, Kind::Create) => "create",
        (_, Kind::Update) => "update",
        (_, Kind::Other) => &method,
    };
    let noun = noun(route, is_in("list search", verb));
    let object = match route
        .action
        .get(usize::from(method != "delete")..)
        .unwrap_or_default()
    {
        [] if noun.is_empty() && route.action.is_empty() => Some(route.input_words.clone())
            .filter(|words| !words.is_empty())
            .unwrap_or(vec!["root".into()]),
        // `/create` has no noun, but its summary does.
        [] if noun.is_empty() => {
            let said = route
                .summary
                .iter()
                .skip(1)
                .filter(|word| !is_in(FILLERS, word) && word.is_ascii());
            said.take_while(|word| !is_in("for to from of about in with by and or", word))
                .take(2)
                .cloned()
                .collect()
        }
        [] => noun,
        rest if rest
            .first()
            .is_some_and(|word| is_in("by for to as all", word))
            || method == "delete" =>
        {
            [&noun, rest].concat()
        }
        rest => rest.to_vec(),
    };
    let own_steps = usize::from(route.action.len() <= 1 || object.len() >= route.action.len());
    let parents = route
        .steps
        .get(..route.steps.len().saturating_sub(own_steps))
        .unwrap_or_default();
    let spoken = |step: &Step| match step.words.as_slice() {
        _ if route.is_mine
            && step.inputs.is_empty()
            && is_in("me user self my", &step.words.join("_")) =>
        {
            vec!["my".to_owned()]
        }
        [start @ .., last] => [start, &[words::singular(last)]].concat(),
        [] => Vec::new(),
    };
    let with_parents = |count: usize| {
        let chosen = parents
            .get(parents.len().saturating_sub(count)..)
            .unwrap_or_default();
        let mut words: Vec<_> = [verb.to_owned()]
            .into_iter()
            .chain(chosen.iter().flat_map(spoken))
            .chain(object.clone())
            .collect();
        words.dedup_by(|later, earlier| {
            words::singular(later) == *earlier && {
                earlier.clone_from(later);
                true
            }
        });
        words
    };
    let usual = usize::from(
        own_steps == 1
            && parents
                .last()
                .is_some_and(|parent| !outline.scopes.contains(&parent.thing())),
    );
    let by = route
        .steps
        .last()
        .and_then(|step| step.inputs.last())
        .map(|input| {
            [
                vec!["by".to_owned()],
                words::split(&deunicode::deunicode(input)),
            ]
            .concat()
        });
    let version = words::split(&operation.path)
        .into_iter()
        .rfind(|word| word.starts_with('v') && is_version(word))
        .map(|word| vec![word]);
    let mut candidates = vec![with_parents(usual)];
    if method == "put" || method == "patch" {
        let own_verb = if method == "put" { "replace" } else { "patch" };
        candidates.push(
            [
                &[own_verb.to_owned()],
                with_parents(usual).get(1..).unwrap_or_default(),
            ]
            .concat(),
        );
    }
    candidates.extend((usual + 1..=parents.len().min(4)).map(with_parents));
    candidates.extend(
        [by, version]
            .into_iter()
            .flatten()
            .map(|suffix| [with_parents(usual), suffix].concat()),
    );
    candidates.extend(
        operation
            .deprecated
            .then(|| [with_parents(usual), vec!["deprecated".into()]].concat()),
    );
    candidates.push(with_parents(0));
    candidates
}

/// The last resort: as many of the name's words as fit, and a hash of the endpoint.
fn hashed(subject: &Subject<'_>) -> impl Iterator<Item = String> {
    (0_u32..).map(|attempt| {
        let Subject { operation, .. } = subject;
        let hash = Sha256::digest(format!("{} {} {attempt}", operation.method, operation.path));
        let hash: String = hash
            .iter()
            .take(2)
            .map(|byte| format!("{byte:02x}"))
            .collect();
        let words = from_path(subject, &Outline::default())
            .into_iter()
            .next()
            .unwrap_or_default()
            .join("_");
        let words: String = words
            .chars()
            .filter(|letter| {
                letter.is_ascii_lowercase() || letter.is_ascii_digit() || *letter == '_'
            })
            .collect();
        let start = if words.starts_with(|first: char| first.is_ascii_lowercase()) {
            words
        } else {
            format!("call_{words}")
        };
        format!("{}_{hash}", format!("{start:.35}").trim_end_matches('_'))
    })
}
