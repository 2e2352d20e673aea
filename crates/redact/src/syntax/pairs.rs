//! A quoted name that its quoted value follows with no sign between them.

use lazy_regex::{regex, regex_is_match};

use super::program;
use super::quoted::{self, Read};
use crate::names;
use crate::tree::Tree;

pub(super) struct Pair<'t> {
    pub name: &'t str,
    pub value: Read<'t>,
}

/// The arguments of a call such as `define('DB_PASSWORD', 'abc')`, whose bracket is at `open`.
pub(super) fn in_call(text: &str, open: usize) -> Option<Pair<'_>> {
    let first_argument = regex!(r#"^\( *["']([A-Za-z0-9_.-]+)["'] *, *["']"#);
    let (lead, [name]) = first_argument.captures(text.get(open..)?)?.extract();
    let is_setting = names::is_compound(name) || !name.contains(char::is_lowercase);
    let start = open + lead.len() - 1;
    // Two names are a list of fields, as in `only('api_key', 'user_name')`.
    let is_second_name = regex_is_match!(r#"^["'][a-z]+(?:_[a-z]+)+["']"#, text.get(start..)?);
    if !is_setting || !names::has_hint(name) || (is_second_name && !names::is_variable(name)) {
        return None;
    }
    let value = quoted::read(text, start)?;
    let string = value.node.text().unwrap_or_default();
    let is_template = program::is_template(string, false, text.get(value.end..)?);
    (!is_template).then_some(Pair { name, value })
}

/// An entry that PHP serialized, `s:8:"password";s:3:"abc"`, whose semicolon is at `between`.
pub(super) fn serialized(text: &str, between: usize) -> Option<Pair<'_>> {
    let lead = regex!(r#"^;s:[0-9]+:""#).find(text.get(between..)?)?;
    let nearest = text.ceil_char_boundary(between.saturating_sub(names::MAX_LENGTH));
    let before = text.get(nearest..between)?.strip_suffix('"')?;
    let name = before
        .rsplit_once('"')
        .map(|(_, name)| name)
        .filter(|name| names::has_hint(name))?;
    Some(Pair {
        name,
        value: quoted::read(text, between + lead.len() - 1)?,
    })
}
