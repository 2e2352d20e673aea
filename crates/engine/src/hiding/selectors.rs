//! Inputs that could give a hidden field away: a filter lets its value be guessed, an order shows
//! who has more, and a selection can bring it back under another name.

use std::cell::LazyCell;

use footbridge_api::words::{self, is_in};
use footbridge_api::{Json, Place};
use footbridge_app::inputs::{self, Input};
use footbridge_app::{Action, App, Level};
use footbridge_redact::{Documented, MAX_NAME_LENGTH, Trail, is_cursor, is_secret, last_step};
use lazy_regex::{regex, regex_is_match};

use super::Hiding;
use crate::compiled::CompiledAction;
use crate::outline::{self, FieldNode};

/// Inputs whose whole value is about fields.
const SELECTORS: &str = "select field column projection attribute property prop alias rename \
    expand include embed order orderby ordering sort sortby sorting groupby group distinct \
    aggregate aggregation agg facet apply compute jq jmespath jsonpath";

/// Inputs that mix field names with quoted values.
const FILTERS: &str = "filter where or and not having criteria condition predicate formula";

/// These keep their meaning in a longer name too, such as `sort[0][by]` or `filterByFormula`.
const ORDERS: &str = "sort order";
const KEYED_FILTERS: &str = "filter where";

/// Inputs for words to search by, which may have a language of conditions too.
const SEARCHES: &str = "q query search sql statement jql cql soql kql expression expr";

/// Inside a filter, the members whose text is the name of a field.
const FIELD_MEMBERS: &str = "key name path member dimension operand left by";

/// The words that an input's name puts around a field's name, to say how it is compared.
const OPERATORS: &str = "filter filters where q query search by min max minimum maximum from to \
    since until before after start end starts ends with gt gte ge lt lte le eq ne neq not in nin \
    is has like ilike contains icontains startswith endswith regex match exact range between \
    above below over under greater less than or equal equals at least most sort order asc desc";

/// Whether the input filters by one of an answer's secrets. Table APIs offer a filter on every column,
/// and `password=like.a*` gives a secret away letter by letter.
pub fn is_filter_on(input: &Input, secrets: &[Documented]) -> bool {
    input.place == Place::Query
        && !input.required
        && secrets.iter().any(|secret| compares(&input.wire, secret))
}

fn compares(wire: &str, secret: &Documented) -> bool {
    let name = last_step(&secret.path);
    let is_compared = || likeness(wire, name) == Likeness::Compared && !is_cursor(wire);
    wire == secret.path
        || (wire.len() >= name.len()
            && words::squash(wire).contains(&words::squash(name))
            && is_compared())
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    None,
    /// The field's name with unknown words after it: another field, or an unknown comparison.
    Begins,
    /// The field's name below another, as in `author.email`.
    Nested,
    /// The field's name with nothing but operators around it.
    Compared,
}

/// How far the name of an input, or a name in its value, is that of a field.
fn likeness(name: &str, field: &str) -> Likeness {
    let field = words::split(field);
    if field.is_empty() {
        return Likeness::None;
    }
    let within = |name: &str| {
        let own = words::split(name);
        let are_operators = |words: &[String]| words.iter().all(|word| is_in(OPERATORS, word));
        let at = own.windows(field.len()).position(|words| words == field)?;
        let (before, rest) = own.split_at(at);
        let after = rest.get(field.len()..)?;
        let is_reference = after
            .last()
            .is_some_and(|last| last == "id" || last == "ids");
        let likeness = if are_operators(after) {
            Likeness::Compared
        } else {
            Likeness::Begins
        };
        (are_operators(before) && !is_reference).then_some(likeness)
    };
    let mut steps = regex!(r"[.\[\]:/]|__").split(name);
    let is_nested = steps.any(|step| within(step) == Some(Likeness::Compared));
    within(name)
        .max(is_nested.then_some(Likeness::Nested))
        .unwrap_or(Likeness::None)
}

/// The keys of the inputs whose name says that they filter by a hidden field or a secret.
pub(super) fn filters_on_hidden(
    app: &App,
    action: &Action,
    hiding: &Hiding,
    secrets: &[Documented],
) -> Vec<String> {
    let operation = &action.operation;
    let is_read = action.settings.level == Level::Read;
    let has_inputs = !operation.parameters.is_empty() || (is_read && operation.body.is_some());
    if !has_inputs || (hiding.hidden.is_empty() && secrets.is_empty()) {
        return Vec::new();
    }
    let tree = LazyCell::new(|| outline::documented_fields(operation, &app.schemas));
    let paging = action
        .settings
        .paging
        .as_ref()
        .and_then(|paging| paging.input.as_ref());
    // Where a record is made or replaced, an input with the field's own name is its new value.
    let takes_data = !is_read && matches!(operation.method.as_str(), "POST" | "PUT");
    let mut keys = Vec::new();
    for input in inputs::of(operation, &app.schemas) {
        let can_filter = input.place == Place::Query || (is_read && input.place == Place::Body);
        if !can_filter || paging == Some(&input.key()) {
            continue;
        }
        let letters = words::squash(&input.wire);
        let is_named = |path: &&str| {
            let name = words::squash(last_step(path));
            letters.contains(&name) && !(takes_data && letters == name)
        };
        let is_on_secret = secrets.iter().any(|secret| {
            !input.required && !hiding.shown.has_path(&secret.path) && compares(&input.wire, secret)
        });
        let mut paths = hiding.hidden.paths().filter(is_named);
        if is_on_secret || paths.any(|path| hiding.is_meant_by(&input.wire, path, &tree)) {
            keys.push(input.key());
        }
    }
    keys
}

impl Hiding {
    fn is_shown(&self, path: &str) -> bool {
        let is_shown =
            |trail: &Trail<'_>| self.shown.has(trail) && !self.hidden.has_anchored(trail);
        Trail::along(path, None, |trail| trail.is_some_and(is_shown))
    }

    /// Whether `name` means the hidden field at `path`, and no field that agents may see.
    fn is_meant_by(&self, name: &str, path: &str, tree: &[FieldNode]) -> bool {
        let is_visible =
            |node: &&FieldNode| !self.hidden.has_path(&node.path) || self.is_shown(&node.path);
        let visible: Vec<_> = FieldNode::flattened(tree)
            .into_iter()
            .filter(is_visible)
            .collect();
        let depth = |path: &str| path.matches('.').count();
        let last_two = path
            .rmatch_indices('.')
            .nth(1)
            .and_then(|(at, _)| path.get(at + 1..))
            .unwrap_or(path);
        let is_other_field = |node: &&FieldNode| likeness(name, &node.name) == Likeness::Compared;
        if self.is_shown(path) {
            return false;
        }
        match likeness(name, last_step(path)) {
            _ if path.contains('.') && likeness(name, last_two) >= Likeness::Nested => true,
            Likeness::None => false,
            Likeness::Begins => !visible.iter().any(is_other_field),
            Likeness::Nested => {
                let parts = |node: &&FieldNode| {
                    node.path.contains('.') && likeness(name, &node.path) == Likeness::Compared
                };
                !visible.iter().any(parts)
            }
            Likeness::Compared => !visible
                .iter()
                .any(|node| is_other_field(node) && depth(&node.path) <= depth(path)),
        }
    }
}

/// How an input's value speaks of fields.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Speech {
    /// Every word is a field.
    Names,
    /// Every word outside of quotes is a field or an operator.
    Conditions,
    /// Only a word before an operator is a field.
    Search,
    /// Only the names of members are fields.
    Data,
}

impl Speech {
    fn of(name: &str) -> Self {
        let words = words::split(name);
        let is_short = words.len() <= 2;
        let last = words.last().map(std::slice::from_ref).unwrap_or_default();
        // `filter[title]` holds a title, but `filter[0][field]` and `sort[0]` hold fields.
        let is_keyed =
            name.contains('[') && !words::any_in(FILTERS, last) && !words::any_in(SELECTORS, last);
        let is_about = |table| words::any_in(table, &words);
        if is_about(SELECTORS) && (is_short || words::any_in(SELECTORS, last) || is_about(ORDERS)) {
            Self::Names
        } else if is_about(FILTERS) && is_short && !is_keyed {
            Self::Conditions
        } else if is_about(SEARCHES) || is_about(KEYED_FILTERS) {
            Self::Search
        } else {
            Self::Data
        }
    }
}

/// One argument, searched for the names of hidden fields.
struct Search<'s, T> {
    hiding: &'s Hiding,
    tree: LazyCell<Vec<FieldNode>, T>,
}

impl CompiledAction {
    /// Why an argument for the input `wire` cannot be sent, if it names a hidden field.
    pub(crate) fn reaches_hidden(&self, wire: &str, value: &Json<'_>) -> Option<String> {
        let field = self
            .required_filter(wire, value)
            .or_else(|| self.hidden_field_in(wire, value))?;
        Some(format!(
            "cannot refer to {field:.80}, which is hidden from agents"
        ))
    }

    /// A required input cannot be withheld. It may look a record up by a hidden field, but not compare.
    fn required_filter(&self, wire: &str, value: &Json<'_>) -> Option<String> {
        if self.hiding.withheld.is_empty() {
            return None;
        }
        self.slots
            .iter()
            .find(|slot| slot.input.wire == wire && self.hiding.is_filter(&slot.input))?;
        let is_lookup = self
            .hiding
            .hidden
            .names()
            .any(|name| words::squash(name) == words::squash(wire));
        let has_operator = value.as_str().is_some_and(|text| {
            regex_is_match!(
                r"(?x) ^(?:not\.)?(?:n?eq|[gl]te?|i?like
                |i?match|in|is|fts)[.:]|^[<>]|\*",
                text
            )
        });
        (!is_lookup || has_operator || value.is_object()).then(|| wire.to_owned())
    }

    fn hidden_field_in(&self, wire: &str, value: &Json<'_>) -> Option<String> {
        if value.as_str().is_none() && !value.is_array() && !value.is_object() {
            return None;
        }
        let is_read = self.level() == Level::Read;
        let speech = match Speech::of(wire) {
            // In a change, `fields` and `properties` are the data to store.
            Speech::Names if !is_read && !wire.to_ascii_lowercase().contains("select") => {
                return None;
            }
            Speech::Search if !is_read && value.as_str().is_none() => return None,
            Speech::Data if !is_read || value.as_str().is_some() => return None,
            speech => speech,
        };
        let tree = LazyCell::new(|| {
            outline::documented_fields(&self.action().operation, &self.app.schemas)
        });
        Search {
            hiding: &self.hiding,
            tree,
        }
        .in_value(value, speech)
    }
}

impl<T: FnOnce() -> Vec<FieldNode>> Search<'_, T> {
    fn in_value(&self, value: &Json<'_>, speech: Speech) -> Option<String> {
        match value {
            Json::String(text) => self.in_text(text, speech),
            Json::Array(items) => {
                // A condition as `["salary", ">", 5]`.
                let subject = items
                    .first()
                    .and_then(Json::as_str)
                    .filter(|_| items.len() == 3);
                let as_subject =
                    subject.filter(|name| speech == Speech::Search && self.is_hidden(name));
                as_subject
                    .map(str::to_owned)
                    .or_else(|| items.iter().find_map(|item| self.in_value(item, speech)))
            }
            Json::Object(members) => members
                .iter()
                .find_map(|(name, member)| self.in_member(name, member, speech)),
            _ => None,
        }
    }

    fn in_member(&self, name: &str, member: &Json<'_>, speech: Speech) -> Option<String> {
        // Plain data may hold a password of the caller's own, so only the owner's fields count in it.
        let is_hidden = if speech == Speech::Data {
            self.is_owners(name)
        } else {
            self.is_hidden(name)
        };
        if is_hidden {
            return Some(name.to_owned());
        }
        let is_text = member.as_str().is_some();
        let inner = match Speech::of(name) {
            Speech::Data if speech == Speech::Names => Speech::Names,
            Speech::Data if is_text && speech != Speech::Data && is_in(FIELD_MEMBERS, name) => {
                // `{"name": "salary"}` names a field, and `{"name": "salary review"}` is a value.
                return member
                    .as_str()
                    .filter(|text| self.is_owners(text) && !text.contains(' '))
                    .map(str::to_owned);
            }
            Speech::Data if is_text => Speech::Data,
            Speech::Data if speech == Speech::Conditions => Speech::Search,
            Speech::Data => speech,
            own => own,
        };
        self.in_value(member, inner)
    }

    fn in_text(&self, text: &str, speech: Speech) -> Option<String> {
        if speech == Speech::Data {
            return None;
        }
        if let Some(value) =
            Json::parse_lenient(text).filter(|value| value.is_object() || value.is_array())
        {
            return self.in_value(&value, speech);
        }
        let is_program = || {
            regex_is_match!(
                r"(?x) (?is)^\s*(select\s.*\sfrom\s|(query
                |mutation)?[^{}]{0,200}\{.*\}\s*$)",
                text
            )
        };
        if speech == Speech::Search && !is_program() {
            return self.in_search(text);
        }
        let text = if speech == Speech::Names {
            text.into()
        } else {
            regex!(r"'[^']*'").replace_all(text, " ")
        };
        let renames = text.contains(':') || text.to_ascii_lowercase().contains(" as ");
        let is_edge = |letter: char| !letter.is_alphanumeric() && letter != '_';
        let with_hyphens = text
            .split(|letter| is_edge(letter) && letter != '-')
            .map(|name| name.trim_matches('-'));
        let is_hidden =
            |name: &&str| self.is_hidden(name) || (renames && self.hiding.hidden.is_under(name));
        text.split(is_edge)
            .chain(with_hyphens)
            .find(is_hidden)
            .map(str::to_owned)
    }

    /// `salary:>5` and `order by salary` name a field. `salary review` is two words to search for.
    fn in_search(&self, text: &str) -> Option<String> {
        if self.hiding.hidden.is_empty() {
            return None;
        }
        let conditions = regex!(
            r#"(?xi) (?: sort: | order\ by\ + ) -? ([\w.-]+)
            | ([\w.-]+) ["'}\]]? (?:
                \s* (?: [:=<>~] | != )
                | \[ \$? \w+ \] = | \. (?: n?eq | [gl]te? | i?like | in | is ) \.
                | \s+ (?: eq | ne | [gl][te]e? | i?like | between | contains ) \s
                | \s+ (?: (?:not\ )? in \s* [(\[] | is\ (?: not | null | empty ) )
            )"#
        );
        let mut names = conditions
            .captures_iter(text)
            .filter_map(|groups| groups.get(1).or(groups.get(2)));
        names
            .find(|name| self.is_owners(name.as_str()))
            .map(|name| name.as_str().to_owned())
    }

    fn is_hidden(&self, name: &str) -> bool {
        self.is_owners(name) || (is_secret(name) && !self.hiding.shown.has_name(name))
    }

    fn is_owners(&self, name: &str) -> bool {
        let hidden = &self.hiding.hidden;
        if hidden.is_empty() || name.len() > MAX_NAME_LENGTH || self.hiding.is_shown(name) {
            return false;
        }
        let letters = words::squash(name);
        let mut paths = hidden
            .paths()
            .filter(|path| letters.contains(&words::squash(last_step(path))));
        hidden.has_name(name) || paths.any(|path| self.hiding.is_meant_by(name, path, &self.tree))
    }
}
