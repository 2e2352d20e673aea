//! Inputs that choose, rename or sort by fields could bring a hidden one back under another name.

use footbridge_api::Json;
use lazy_regex::{regex, regex_is_match};

use crate::compiled::Compiled;
use crate::words;

/// Inputs whose whole value is about fields.
const SELECTORS: &str = "select field column projection attribute property prop alias rename expand include embed \
    order orderby sort sortby groupby group distinct aggregate apply compute jq jmespath jsonpath";

/// Inputs that mix field names with quoted values.
const FILTERS: &str = "filter where or and";

impl Compiled {
    /// Why an argument for the input `wire` cannot be sent, if it names a hidden field.
    pub(crate) fn reaches_hidden(&self, wire: &str, value: &Json<'_>) -> Option<String> {
        if value.as_str().is_none() && !value.is_array() && !value.is_object() {
            return None;
        }
        let words = words::split(wire);
        let is_one_of =
            |table| words.first().is_some_and(|_| words.len() <= 2 && words::any_in(table, &words));
        // In a change, `fields` and `properties` are the data to store.
        let only_selects = self.level() == crate::Level::Read || words.iter().any(|word| word == "select");
        let is_program = |text: &str| {
            regex_is_match!(r"(?is)^\s*(select\s.*\sfrom\s|(query|mutation)?[^{}]{0,200}\{.*\}\s*$)", text)
        };
        let field = match value.as_str() {
            Some(text) if is_one_of("query sql statement") && is_program(text) => self.hidden_in(text, true),
            _ if only_selects && is_one_of(SELECTORS) => self.hidden_among(value, false),
            _ if is_one_of(FILTERS) => self.hidden_among(value, true),
            _ => None,
        };
        field.map(|field| format!("cannot refer to {field}, which is hidden from agents"))
    }

    fn hidden_among(&self, value: &Json<'_>, has_values: bool) -> Option<String> {
        let in_member = |(name, member): &(std::borrow::Cow<'_, str>, Json<'_>)| {
            let is_value =
                has_values && member.as_str().is_some() && !words::any_in(SELECTORS, &words::split(name));
            self.hidden_in(name, false)
                .or_else(|| self.hidden_among(member, has_values).filter(|_| !is_value))
        };
        (value.as_str().and_then(|text| self.hidden_in(text, has_values)))
            .or_else(|| value.items().iter().find_map(|item| self.hidden_among(item, has_values)))
            .or_else(|| value.members().iter().find_map(in_member))
    }

    fn hidden_in(&self, text: &str, has_values: bool) -> Option<String> {
        let text = if has_values { regex!(r"'[^']*'").replace_all(text, " ") } else { text.into() };
        let renames = text.contains(':') || text.to_ascii_lowercase().contains(" as ");
        let is_hidden = |name: &&str| {
            !self.hiding.shown.has_name(name)
                && (self.hiding.hidden.has_name(name)
                    || super::is_secret(name)
                    || (renames && self.hiding.hidden.is_under(name)))
        };
        let is_edge = |letter: char| !letter.is_alphanumeric() && letter != '_';
        let with_hyphens =
            text.split(|letter| is_edge(letter) && letter != '-').map(|name| name.trim_matches('-'));
        text.split(is_edge).chain(with_hyphens).find(is_hidden).map(str::to_owned)
    }
}
