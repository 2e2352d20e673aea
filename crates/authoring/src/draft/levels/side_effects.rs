//! Signs that a POST which is called a search or a look-up does more than that.

use footbridge_api::words::{self, any_in, is_in};
use footbridge_api::{Combined, Types};
use footbridge_app::inputs::{Input, Inputs};
use footbridge_redact as redact;
use footbridge_search::route::{Route, verbs};
use lazy_regex::regex_is_match;

use super::opening::opening_of;
use crate::draft::subject::Subject;

/// Words that show a query in a language of its own, which can change anything.
const PROGRAMS: [&str; 7] = [
    "sql",
    "graphql",
    "cypher",
    "gremlin",
    "sparql",
    "mutation",
    "statement",
];
const DATABASES: &str = "db database ds datasource";
/// Inputs that hold a query as text.
const QUERY_TEXTS: &str = "query q";
/// Last words of other inputs that hold one, where the path ends in `query`.
const OTHER_TEXTS: &str = "text string expression expr command script code input";

/// Verbs that are often nouns, but beside a verb of reading are cause enough for doubt.
const DOUBTFUL_VERBS: &str = "update start generate run mark";
const CONJUNCTIONS: &str = "and or then";
const ARTICLES: &str = "a an";

/// What an API makes anew for whoever "gets" it.
const MADE_ON_DEMAND: &str = "presigned signed upload url token session nonce otp challenge lock \
    lease credential temporary new next unique link invite";
/// To get something from one of these takes it away from others.
const QUEUES: &str = "queue worker runner poll";
/// Last words of paths that hand out each message or job only once.
const TAKING: &str = "pull receive consume poll claim";

/// First words of switches that make a query leave something behind.
const KEEPING: &str = "persist store mark async";
/// Inputs that hold a change, or say where to report once a job is done.
const OF_A_CHANGE: &str = "update upsert callback callbackurl webhook webhookurl notifyurl \
    replacewith replacement forwardto emailto";
/// Fields that name what a query has made, without case or separators.
const RECEIPTS: &str = "id uuid sid jobid taskid queryid searchid executionid operationid";
/// Fields by which a person would know a saved query again.
const TITLES: [&str; 2] = ["name", "title"];

/// `is_query` says that the operation is called a search or a report, and not a look-up of a thing.
pub(super) fn may_have_side_effects(subject: &Subject<'_>, is_query: bool) -> bool {
    let response = subject.operation.response.as_ref();
    let makes_something = if is_query {
        answers_a_receipt(subject)
    } else {
        gets_something_new(subject)
    };
    makes_something
        || response.is_some_and(|response| response.creates)
        || takes_away(subject.route)
        || names_a_change(subject.route)
        || describes_a_change(&subject.operation.description)
        || offers_for_sale(&subject.route.summary)
        || subject.inputs.any(asks_for_a_change)
        || answers_a_secret(subject)
        || takes_a_program(subject)
        || takes_a_pipeline(subject)
        || queries_by_free_text(subject)
}

fn takes_away(route: &Route) -> bool {
    let last_word = route.path_words.last();
    !route.ends_with_input && last_word.is_some_and(|word| is_in(TAKING, word))
}

/// The id, the summary and the path's verb phrase.
fn phrases(route: &Route) -> [&[String]; 3] {
    [&route.id, &route.summary, &route.action]
}

fn names_a_change(route: &Route) -> bool {
    let is_change = |word: &String| {
        let verb = verbs::base(word).unwrap_or_default();
        (verbs::is_sure_change(&verb) || is_in(DOUBTFUL_VERBS, &verb)) && !is_thing(route, &verb)
    };
    phrases(route)
        .into_iter()
        .any(|phrase| phrase.iter().any(is_change) || joins_a_second_verb(phrase))
}

/// Whether the path has the word as a thing, as `/flow-runs/count` has `run`.
fn is_thing(route: &Route, word: &str) -> bool {
    let mut plurals = route.path_words.iter().filter(|one| words::is_plural(one));
    plurals.any(|plural| words::singular(plural) == word)
}

/// "Find and claim a seat", and "Get a cart or create one". What else a search does is mostly to
/// arrange its results, so there the second verb has to be a known change.
fn joins_a_second_verb(phrase: &[String]) -> bool {
    let is_reading =
        |word: &String| verbs::base(word).is_some_and(|verb| is_in(verbs::READS, &verb));
    phrase.windows(3).any(|three| match three {
        [before, joint, after] if is_in(CONJUNCTIONS, joint) => {
            let is_second_verb = if before == "search" {
                verbs::is_change(after)
            } else {
                is_reading(before) && !is_reading(after)
            };
            is_second_verb || verbs::is_usual_change(after)
        }
        _ => false,
    })
}

fn describes_a_change(description: &str) -> bool {
    let opens_with_one =
        Route::opening_verb(description).is_some_and(|verb| verbs::is_usual_change(&verb));
    opens_with_one
        || regex_is_match!(
            r"(?ix-u) asynchronous | in\ the\ background | \bmarks?\ [a-z\ ]{1,40}\ as\b
            | \b(and|or|then|also|otherwise)\ (create|save|store|delete|remove|start|send|lock)s?
              \ (a|an|the|it|them|one)\b
            | \b(will\ be|is|are)\ (also\ )?(saved|marked|charged|consumed|locked|reserved)\b
            | \b(will\ be|one\ is)\ created\b | \bcreating\ (it|one)\b",
            opening_of(description)
        )
}

/// To "list an item" is to offer it, while to "list a user's items" is to read them.
fn offers_for_sale(summary: &[String]) -> bool {
    let [verb, article, rest @ ..] = summary else {
        return false;
    };
    let is_possessive = rest.get(1).is_some_and(|word| word == "s");
    verb == "list" && is_in(ARTICLES, article) && !is_possessive
}

/// `create_if_missing`, `save` and `callback_url`, but not `create_time`.
fn asks_for_a_change(input: &Input, inputs: &Inputs<'_>) -> bool {
    let name = words::split(&input.wire);
    let leads_with_change = name
        .first()
        .is_some_and(|first| verbs::is_sure_change(first) || is_in(KEEPING, first));
    is_in(OF_A_CHANGE, &name.concat())
        || (leads_with_change && inputs.schema(input).likely_types() == Types::BOOLEAN)
}

/// A query answers with what matches. One that answers with a single id has saved itself, or
/// started a job.
fn answers_a_receipt(subject: &Subject<'_>) -> bool {
    let Some(answer) = subject.answer() else {
        return false;
    };
    let fields = answer.properties();
    let is_list_of_records = |field: Combined<'_>| {
        field.likely_types() == Types::ARRAY && field.items().has_properties()
    };
    let has_matches = fields
        .values()
        .any(|ids| is_list_of_records(subject.graph.combine(ids)));
    let has_id = fields
        .keys()
        .any(|name| is_in(RECEIPTS, &words::squash(name)));
    let has_title = TITLES.iter().any(|title| fields.contains_key(title));
    has_id && (has_title || !has_matches)
}

fn gets_something_new(subject: &Subject<'_>) -> bool {
    let route = subject.route;
    let mut naming = phrases(route)
        .into_iter()
        .flatten()
        .chain(subject.last_noun());
    let opening = words::split(opening_of(&subject.operation.description));
    naming.any(|word| is_in(MADE_ON_DEMAND, word))
        || any_in(QUEUES, &route.path_words)
        || any_in(QUEUES, &opening)
}

/// Beside a list, a token is the cursor.
fn answers_a_secret(subject: &Subject<'_>) -> bool {
    let answer = subject.answer();
    let fields = answer.map(|answer| answer.properties()).unwrap_or_default();
    let is_granted = |name: &&str| redact::is_secret(name) || words::squash(name) == "uploadurl";
    subject.route.answers_list != Some(true) && fields.keys().any(is_granted)
}

fn takes_a_program(subject: &Subject<'_>) -> bool {
    let route = subject.route;
    // A bare `/query` names no kind of record, so its text can be anything.
    let queries_database = (any_in(DATABASES, &route.path_words) || route.steps.is_empty())
        && any_in("query", &route.path_words)
        && subject.inputs.any(|input, inputs| {
            let may_be_text = inputs.schema(input).likely_types().has(Types::STRING);
            let is_query = is_in(QUERY_TEXTS, &input.wire) || input.is_whole_body();
            (may_be_text && is_query) || input.wire == "queries"
        });
    let mut naming = phrases(route)
        .into_iter()
        .flatten()
        .chain(&route.path_words);
    queries_database
        || naming.any(|word| PROGRAMS.contains(&word.as_str()))
        || mentions_a_program(&subject.operation.description)
        || subject.inputs.any(|input, inputs| {
            mentions_a_program(&input.wire) || mentions_a_program(inputs.description(input))
        })
}

/// A pipeline's stages can write their result. A sales pipeline is only named, by a text or an id.
fn takes_a_pipeline(subject: &Subject<'_>) -> bool {
    let aggregates = any_in("aggregate", &subject.route.path_words);
    let mut pipelines = subject
        .inputs
        .passing(|input, _| input.wire.eq_ignore_ascii_case("pipeline"));
    pipelines.any(|input| aggregates || may_be_structured(&input.schema(subject.graph)))
}

/// Nothing says what language such a text is in, so it may be one that can write.
fn queries_by_free_text(subject: &Subject<'_>) -> bool {
    let last_word = subject.route.path_words.last();
    last_word.is_some_and(|word| word == "query")
        && subject.inputs.any(|input, inputs| {
            let last = words::split(&input.wire).pop().unwrap_or_default();
            let is_query =
                is_in(QUERY_TEXTS, &last) || is_in(OTHER_TEXTS, &last) || input.is_whole_body();
            is_query && is_free_text(&inputs.schema(input))
        })
}

fn is_free_text(schema: &Combined<'_>) -> bool {
    let is_text =
        |form: &Combined<'_>| form.likely_types().has(Types::STRING) && form.choices().is_none();
    if schema.open_choice().is_none() {
        return is_text(schema);
    }
    let mut branches = schema.branches();
    branches.any(|branch| is_text(&branch) && !may_be_structured(&branch))
}

fn may_be_structured(schema: &Combined<'_>) -> bool {
    let is_structured =
        |form: &Combined<'_>| form.likely_types() & (Types::OBJECT | Types::ARRAY) != Types::NONE;
    if schema.open_choice().is_none() {
        return is_structured(schema);
    }
    schema.branches().any(|branch| is_structured(&branch))
}

fn mentions_a_program(text: &str) -> bool {
    let text = text.to_lowercase();
    PROGRAMS.iter().any(|word| text.contains(word))
}
