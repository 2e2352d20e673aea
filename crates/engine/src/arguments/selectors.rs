//! Inputs that could give a hidden field away: a filter lets its value be guessed, an order shows
//! who has more, and a selection can bring it back under another name.

use std::cell::LazyCell;

use footbridge_api::Json;
use footbridge_api::words::{self, is_in};
use footbridge_app::Level;
use footbridge_redact::{MAX_NAME_LENGTH, is_secret, last_step};
use lazy_regex::{regex, regex_is_match};

use crate::compiled::CompiledAction;
use crate::field_tree::{FieldNode, documented_fields};
use crate::hiding::Hiding;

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

/// How an input's value refers to fields.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Syntax {
    /// Every word is a field.
    Names,
    /// Every word outside of quotes is a field or an operator.
    Conditions,
    /// Only a word before an operator is a field.
    Search,
    /// Only the names of members are fields.
    Data,
}

impl Syntax {
    fn of(name: &str) -> Self {
        let words = words::split(name);
        // In a longer name, such as `custom_field_value`, the word is only part of another thing.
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

    /// A required input cannot be withheld. It may look a record up by a hidden field, but not
    /// compare.
    fn required_filter(&self, wire: &str, value: &Json<'_>) -> Option<String> {
        if self.hiding.withheld.is_empty() {
            return None;
        }
        let mut inputs = self.slots.iter().map(|slot| &slot.input);
        if !inputs.any(|input| input.wire == wire && self.hiding.is_filter(input)) {
            return None;
        }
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
        let syntax = match Syntax::of(wire) {
            // In a change, `fields` and `properties` are the data to store.
            Syntax::Names if !is_read && !wire.to_ascii_lowercase().contains("select") => {
                return None;
            }
            Syntax::Search if !is_read && value.as_str().is_none() => return None,
            Syntax::Data if !is_read || value.as_str().is_some() => return None,
            syntax => syntax,
        };
        let tree = LazyCell::new(|| documented_fields(&self.action().operation, &self.app.schemas));
        let search = Search {
            hiding: &self.hiding,
            tree,
        };
        search.in_value(value, syntax)
    }
}

impl<T: FnOnce() -> Vec<FieldNode>> Search<'_, T> {
    fn in_value(&self, value: &Json<'_>, syntax: Syntax) -> Option<String> {
        match value {
            Json::String(text) => self.in_text(text, syntax),
            Json::Array(items) => {
                // A condition as `["salary", ">", 5]`.
                if let [Json::String(subject), _, _] = items.as_slice()
                    && syntax == Syntax::Search
                    && self.is_hidden(subject)
                {
                    return Some(subject.to_string());
                }
                items.iter().find_map(|item| self.in_value(item, syntax))
            }
            Json::Object(members) => members
                .iter()
                .find_map(|(name, member)| self.in_member(name, member, syntax)),
            _ => None,
        }
    }

    fn in_member(&self, name: &str, member: &Json<'_>, syntax: Syntax) -> Option<String> {
        // Plain data may hold a password of the caller's own, so only the owner's fields count in
        // it.
        let is_hidden = if syntax == Syntax::Data {
            self.is_owners(name)
        } else {
            self.is_hidden(name)
        };
        if is_hidden {
            return Some(name.to_owned());
        }
        let is_text = member.as_str().is_some();
        let inner = match Syntax::of(name) {
            Syntax::Data if syntax == Syntax::Names => Syntax::Names,
            Syntax::Data if is_text && syntax != Syntax::Data && is_in(FIELD_MEMBERS, name) => {
                // `{"name": "salary"}` names a field, and `{"name": "salary review"}` is a value.
                return member
                    .as_str()
                    .filter(|text| self.is_owners(text) && !text.contains(' '))
                    .map(str::to_owned);
            }
            Syntax::Data if is_text => Syntax::Data,
            Syntax::Data if syntax == Syntax::Conditions => Syntax::Search,
            Syntax::Data => syntax,
            own => own,
        };
        self.in_value(member, inner)
    }

    fn in_text(&self, text: &str, syntax: Syntax) -> Option<String> {
        if syntax == Syntax::Data {
            return None;
        }
        if let Some(value) =
            Json::parse_lenient(text).filter(|value| value.is_object() || value.is_array())
        {
            return self.in_value(&value, syntax);
        }
        let is_program = || {
            regex_is_match!(
                r"(?x) (?is)^\s*(select\s.*\sfrom\s|(query
                |mutation)?[^{}]{0,200}\{.*\}\s*$)",
                text
            )
        };
        if syntax == Syntax::Search && !is_program() {
            return self.in_search(text);
        }
        let text = if syntax == Syntax::Names {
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
