//! Which inputs, and which fields inside them, an agent is likeliest to need.
//!
//! Each gets a cost. A shortened schema is written with some effort to spend, and shows whatever
//! costs no more than that. A wrong guess here hides nothing for good: what is left out is counted,
//! is accepted in a call, and is in the whole schema.

use footbridge_api::{Combined, Schemas, words};
use footbridge_app::Action;
use footbridge_app::paging::{answer_schema, list_in};
use rustc_hash::FxHashSet;

/// Whole names that nearly every use of an action has one of.
#[rustfmt::skip]
const KEY_NAMES: &[&str] = &[
    // Words to search by.
    "q", "query", "search", "keyword", "term", "filter", "where",
    // What a record is known by.
    "id", "name", "title", "email",
    // What it says, or how much it is.
    "body", "content", "text", "message", "amount", "item",
];
/// Whole names of what wraps all that a record holds.
const WRAPPERS: &[&str] = &["data", "spec", "attribute"];
/// Where a record stands.
const STATE_WORDS: &[&str] = &["state", "status"];
/// A state with more fields than this is the server's own report, which nobody sets or filters by.
const FIELDS_OF_STATE: usize = 5;
/// Last words of the names that everyday calls choose, order or describe records by.
#[rustfmt::skip]
const MAIN_WORDS: &[&str] = &[
    // References.
    "id", "uuid", "slug", "key", "name", "url",
    // Kinds.
    "type", "tag", "label",
    // Dates.
    "date", "time", "created", "updated", "since", "until", "before", "after", "start", "end",
    // Order and amount.
    "sort", "order", "ordering", "orderby", "direction", "limit",
    // Content.
    "description", "value", "price", "quantity", "currency", "metadata", "parameter",
];
/// First words that make a name one of an order, as in `sort_by`.
const ORDER_WORDS: &[&str] = &["sort", "order"];

/// Plain names come before longer ones, which narrow them: `image` before `image_pull_policy`.
const COST_OF_A_FURTHER_WORD: usize = 5;
/// So that a long list of equals comes into view one by one.
const COST_OF_A_PLACE: usize = 2;
/// About what the main inputs of an action cost.
const FIRST_EFFORT: usize = 64;
/// To know the greatest effort better than to one part in this many would add little to a schema.
const EFFORT_PRECISION: usize = 24;
/// More than the last of the names that any room could hold costs.
pub(super) const MAX_EFFORT: usize = 1 << 15;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Importance {
    Required,
    /// It is named after what the action is about, as `runs` is in `POST /runs/filter`.
    Subject,
    Key,
    /// To leave it out has an effect that an agent would not assume.
    Preset,
    Main,
    /// The action's description or the fields of its answer name it.
    Mentioned,
    Plain,
    /// Deprecated, or an optional header or cookie.
    Obscure,
}

impl Importance {
    /// By the name and the schema alone.
    pub fn of(name: &Name, schema: &Combined<'_>) -> Self {
        let is_among = |table: &[&str], word: Option<&String>| {
            word.is_some_and(|word| table.contains(&word.as_str()))
        };
        let last = name.0.last();
        let is_one_word = name.0.len() == 1;
        let is_state = is_among(STATE_WORDS, last) && schema.properties().len() <= FIELDS_OF_STATE;
        let is_date = matches!(schema.format(), Some("date" | "date-time"));
        if schema.is_deprecated() {
            Self::Obscure
        } else if is_one_word && (is_state || is_among(KEY_NAMES, last) || is_among(WRAPPERS, last))
        {
            Self::Key
        } else if is_state
            || is_date
            || is_among(MAIN_WORDS, last)
            || is_among(KEY_NAMES, last)
            || is_among(ORDER_WORDS, name.0.first())
        {
            Self::Main
        } else {
            Self::Plain
        }
    }

    /// Before its place among the others is counted.
    pub fn cost(self, name: &Name) -> usize {
        let for_length = COST_OF_A_FURTHER_WORD * name.0.len().saturating_sub(1);
        match self {
            Self::Required => 0,
            Self::Subject => 2,
            Self::Key => 8,
            Self::Preset => 10,
            Self::Main => 18 + for_length,
            Self::Mentioned => 28 + for_length,
            Self::Plain => 36 + for_length,
            Self::Obscure => 120,
        }
    }
}

/// Puts the cheapest first, and makes each dearer by its place.
pub(super) fn rank<T>(mut items: Vec<Costed<T>>) -> Vec<Costed<T>> {
    items.sort_by_key(|item| item.cost);
    for (place, item) in items.iter_mut().enumerate() {
        item.cost += place * COST_OF_A_PLACE;
    }
    items
}

pub(super) struct Costed<T> {
    pub cost: usize,
    pub item: T,
}

/// The greatest effort up to `most` that `fits`, or else none. Small efforts are tried first,
/// because they are the quickest to write.
pub(super) fn greatest_effort(most: usize, mut fits: impl FnMut(usize) -> bool) -> usize {
    let mut fitting = 0;
    let mut too_much = FIRST_EFFORT.min(most);
    while fits(too_much) {
        if too_much == most {
            return most;
        }
        fitting = too_much;
        too_much = most.min(2 * too_much);
    }
    while too_much - fitting > 1 + fitting / EFFORT_PRECISION {
        let between = fitting.midpoint(too_much);
        if fits(between) {
            fitting = between;
        } else {
            too_much = between;
        }
    }
    fitting
}

/// The words of a name, each in the singular.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Name(Vec<String>);

impl Name {
    pub fn new(written: &str) -> Self {
        let words = words::split(written);
        Self(words.iter().map(|word| words::singular(word)).collect())
    }
}

/// What an action says of itself, which tells its own main inputs.
pub(super) struct Mentions {
    action_name: Name,
    path_segments: Vec<Name>,
    /// Without case or separators.
    described_or_answered: FxHashSet<String>,
}

impl Mentions {
    pub fn new(action: &Action, graph: &Schemas) -> Self {
        let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
        let described = action
            .settings
            .description
            .split(|letter| !is_in_name(letter));
        let mut names: FxHashSet<_> = described.map(words::squash).collect();
        if let Some(answer) = answer_schema(&action.operation, graph) {
            let record = list_in(&answer).map_or(answer, |(_, list)| list.items());
            names.extend(record.properties().keys().map(|name| words::squash(name)));
        }
        let segments = action.operation.path.split('/');
        let fixed_segments = segments.filter(|segment| !segment.contains('{'));
        Self {
            action_name: Name::new(&action.settings.name),
            path_segments: fixed_segments.map(Name::new).collect(),
            described_or_answered: names,
        }
    }

    pub fn is_subject(&self, name: &Name) -> bool {
        !name.0.is_empty()
            && (self.action_name.0.ends_with(&name.0) || self.path_segments.contains(name))
    }

    pub fn has(&self, written: &str) -> bool {
        self.described_or_answered.contains(&words::squash(written))
    }
}
