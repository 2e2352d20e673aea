//! The query and the cookies, in which a value can choose keys of its own.

use footbridge_api::{Json, Part, Place, Style};
use footbridge_check::Problem;
use percent_encoding::{percent_decode_str, utf8_percent_encode};

use super::given::{Given, in_path};
use super::style::IN_SOURCE_TEXT;
use crate::compiled::CompiledAction;
use crate::request::{Pair, encode};
use crate::slot::Role;

/// Frameworks read these from a query or form as the real method.
const METHOD_OVERRIDES: [&str; 3] = ["_method", "x-http-method-override", "$httpMethod"];

pub(super) fn overrides_method(key: &str) -> bool {
    METHOD_OVERRIDES
        .iter()
        .any(|name| name.eq_ignore_ascii_case(key))
}

impl CompiledAction {
    /// The query string that is part of the operation's path key.
    pub(super) fn fixed_query(&self, given: &[Given<'_>]) -> Result<Vec<Pair>, Problem> {
        let mut pairs = Vec::new();
        for (key, parts) in &self.template.query {
            let mut text = utf8_percent_encode(key, IN_SOURCE_TEXT).to_string();
            if let Some(parts) = parts {
                let Some(value) = fixed_value(parts, given)? else {
                    continue;
                };
                text.push('=');
                text.push_str(&value);
            }
            let key = percent_decode_str(key).decode_utf8_lossy().into_owned();
            pairs.push(Pair { key, text });
        }
        Ok(pairs)
    }

    pub(super) fn query_pairs(&self, given: &Given<'_>) -> Result<Vec<Pair>, Problem> {
        let pairs = match (given.parameter.style, given.value) {
            (Style::WholeQuery { json: true }, value) => vec![Pair {
                key: String::new(),
                text: encode(&value.to_text()),
            }],
            (Style::WholeQuery { .. }, Json::String(text)) => {
                let pairs = url::form_urlencoded::parse(text.trim_start_matches('?').as_bytes());
                pairs
                    .map(|(key, value)| Pair::new(&key, &encode(&value)))
                    .collect()
            }
            _ => {
                let allow_reserved = given.parameter.allow_reserved;
                let fields = given.fields()?;
                fields
                    .iter()
                    .map(|field| field.pair(allow_reserved))
                    .collect()
            }
        };
        for pair in &pairs {
            self.refuse_taken_key(given, &pair.key)?;
        }
        Ok(pairs)
    }

    pub(super) fn cookies(&self, given: &Given<'_>) -> Result<Vec<String>, Problem> {
        let mut cookies = Vec::new();
        for field in given.fields()? {
            self.refuse_taken_key(given, &field.name)?;
            cookies.push(field.pair(false).text);
        }
        Ok(cookies)
    }

    /// An exploded object chooses its own keys, and must not stand in for another input.
    fn refuse_taken_key(&self, given: &Given<'_>, key: &str) -> Result<(), Problem> {
        if key == given.parameter.name {
            return Ok(());
        }
        let place = given.parameter.place;
        let is_another_input = self.slots_in(place).any(|slot| slot.input.wire == key);
        if is_another_input || self.is_reserved_key(place, key) {
            return Err(given.problem(format!(
                "cannot have the key {key:?}, which the request uses for something else"
            )));
        }
        Ok(())
    }

    /// Whether neither an agent nor a next-page link may set this key.
    pub(crate) fn is_reserved_key(&self, place: Place, key: &str) -> bool {
        let carriers = &self.sign_in.carriers;
        overrides_method(key)
            || carriers.iter().any(|carrier| carrier.is_at(place, key))
            || self.template.query.iter().any(|(fixed, _)| fixed == key)
            || self.is_pinned_or_credential(place, key)
    }

    /// Servers read `Owner` and `owner[]` as `owner`, so those count too.
    fn is_pinned_or_credential(&self, place: Place, key: &str) -> bool {
        let stem = key.split_once('[').map_or(key, |(stem, _)| stem);
        self.slots_in(place).any(|slot| {
            let wire = &slot.input.wire;
            matches!(slot.role, Role::Pinned(_) | Role::Credential)
                && (wire.eq_ignore_ascii_case(key) || wire.eq_ignore_ascii_case(stem))
        })
    }

    /// Only a link's query is used, so it cannot lead to another host or endpoint.
    pub(super) fn follow_link(
        &self,
        query: &mut Vec<Pair>,
        link: &[(String, String)],
        is_whole: bool,
    ) {
        let is_reserved = |key: &str| self.is_reserved_key(Place::Query, key);
        let is_replaced = |own: &str| is_whole || link.iter().any(|(key, _)| key == own);
        query.retain(|pair| is_reserved(&pair.key) || !is_replaced(&pair.key));
        for (key, value) in link {
            if !is_reserved(key) {
                query.push(Pair::new(key, &encode(value)));
            }
        }
    }
}

/// Gives `None` where a placeholder has no value, so that its pair is left out.
fn fixed_value(parts: &[Part], given: &[Given<'_>]) -> Result<Option<String>, Problem> {
    let mut text = String::new();
    for part in parts {
        match part {
            Part::Text(fixed) => text.extend(utf8_percent_encode(fixed, IN_SOURCE_TEXT)),
            Part::Input { name, .. } => match in_path(given, name) {
                Some(given) => text.push_str(&given.inline(Style::Joined(','), encode)?),
                None => return Ok(None),
            },
        }
    }
    Ok(Some(text))
}
