//! Checked arguments to a request. No value can change which endpoint is called or add a header.

mod body;
mod path;
mod rivals;
mod style;

use footbridge_api::{Json, Parameter, Part, Place, Style};
use footbridge_check::{Problem, Step};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use crate::arguments::CheckedArguments;
use crate::compiled::CompiledAction;
use crate::paging::Position;
use crate::request::{Pair, Payload, Request, encode};
use crate::slot::{Role, Slot};

pub(crate) use rivals::Rivals;

/// What cannot stand in a source's own path or query text. Escapes that are already there stay.
const IN_SOURCE_TEXT: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'#')
    .add(b'<')
    .add(b'>')
    .add(b'\\')
    .add(b'`')
    .add(b'{')
    .add(b'}');

/// Frameworks read these from a query or form as the real method.
fn overrides_method(key: &str) -> bool {
    ["_method", "x-http-method-override", "$httpMethod"]
        .iter()
        .any(|name| name.eq_ignore_ascii_case(key))
}

/// A parameter with the value that it has in this call.
struct Given<'c> {
    slot: &'c Slot,
    parameter: &'c Parameter,
    value: &'c Json<'c>,
}

impl Given<'_> {
    fn problem(&self, message: impl Into<String>) -> Problem {
        Problem::about(self.slot.name(), message)
    }
}

impl CompiledAction {
    pub(crate) fn request(
        &self,
        arguments: &CheckedArguments<'_>,
        position: &Position,
    ) -> Result<Request, Problem> {
        let operation = &self.action().operation;
        let moved = self.paging_value(arguments, position);
        let is_first_page = *position == Position::Start;
        let given = self
            .slots
            .iter()
            .zip(&arguments.parameters)
            .filter_map(|(slot, value)| {
                let value = match slot.paging {
                    Some(paging) if paging.is_moved => moved.as_ref(),
                    // Another way to page only says where the list starts.
                    Some(_) if !is_first_page => None,
                    _ => value.as_ref(),
                };
                Some(Given {
                    slot,
                    parameter: operation.parameters.get(slot.input.parameter?)?,
                    value: value?,
                })
            });
        let given: Vec<_> = given.collect();
        let mut request = Request {
            method: operation.method.clone(),
            server: self.server.clone().unwrap_or_default(),
            path: self.path(&given)?,
            query: self.fixed_query(&given)?,
            headers: vec![("Accept".into(), self.accept.clone())],
            cookies: Vec::new(),
            payload: Payload::None,
        };
        for one in &given {
            match one.parameter.place {
                Place::Query => request.query.extend(self.query_pairs(one)?),
                Place::Header => request
                    .headers
                    .push((one.parameter.name.clone(), header_value(one)?)),
                Place::Cookie => request.cookies.extend(self.cookies(one)?),
                Place::Path | Place::Body => {}
            }
        }
        if let Position::Link { query, is_whole } = position {
            self.follow_link(&mut request.query, query, *is_whole);
        }
        if let Some(declared) = &operation.body {
            let mut value = arguments.body.clone();
            let in_body = self
                .slots
                .iter()
                .filter(|slot| slot.input.place == Place::Body);
            for slot in in_body.filter(|slot| slot.paging.is_some()) {
                if let Some(body) = value.as_mut().filter(|_| !is_first_page) {
                    body.remove(&slot.input.wire);
                }
                if let Some(moved) = moved.clone().filter(|_| slot.is_moved_by_token()) {
                    let body = value.get_or_insert(Json::Object(Vec::new()));
                    body.set(slot.input.wire.clone(), moved);
                }
            }
            if let Some(value) = value {
                request.payload = body::payload(declared, &value)
                    .map_err(|problem| self.in_agents_words(problem))?;
            }
        }
        Ok(request)
    }

    /// The query string that is part of the operation's path key.
    fn fixed_query(&self, given: &[Given<'_>]) -> Result<Vec<Pair>, Problem> {
        let mut pairs = Vec::new();
        'pairs: for (key, parts) in &self.template.query {
            let mut text = utf8_percent_encode(key, IN_SOURCE_TEXT).to_string()
                + if parts.is_some() { "=" } else { "" };
            for part in parts.iter().flatten() {
                match part {
                    Part::Text(fixed) => text.extend(utf8_percent_encode(fixed, IN_SOURCE_TEXT)),
                    Part::Input { name, .. } => {
                        let Some(one) = in_path(given, name) else {
                            continue 'pairs;
                        };
                        text += &style::inline(name, one.value, Style::Joined(','), encode)
                            .map_err(|why| one.problem(why))?;
                    }
                }
            }
            pairs.push(Pair {
                key: percent_decode_str(key).decode_utf8_lossy().into_owned(),
                text,
            });
        }
        Ok(pairs)
    }

    fn query_pairs(&self, one: &Given<'_>) -> Result<Vec<Pair>, Problem> {
        let Parameter {
            style,
            allow_reserved,
            ..
        } = one.parameter;
        let pairs = match (style, one.value) {
            (Style::WholeQuery { json: true }, value) => {
                vec![Pair {
                    key: String::new(),
                    text: encode(&value.to_text()),
                }]
            }
            (Style::WholeQuery { .. }, Json::String(text)) => {
                let pairs = url::form_urlencoded::parse(text.trim_start_matches('?').as_bytes());
                pairs
                    .map(|(key, value)| Pair::new(&key, &encode(&value)))
                    .collect()
            }
            _ => fields(one)?
                .iter()
                .map(|field| field.pair(*allow_reserved))
                .collect(),
        };
        self.refuse_taken_keys(one, pairs.iter().map(|pair| pair.key.as_str()))?;
        Ok(pairs)
    }

    fn cookies(&self, one: &Given<'_>) -> Result<Vec<String>, Problem> {
        let fields = fields(one)?;
        self.refuse_taken_keys(one, fields.iter().map(|field| field.name.as_str()))?;
        Ok(fields.iter().map(|field| field.pair(false).text).collect())
    }

    /// An exploded object chooses its own keys, and must not stand in for another input.
    fn refuse_taken_keys<'k>(
        &self,
        one: &Given<'_>,
        mut keys: impl Iterator<Item = &'k str>,
    ) -> Result<(), Problem> {
        let place = one.parameter.place;
        let is_taken = |key: &&str| {
            *key != one.parameter.name
                && (self.is_reserved_key(place, key)
                    || self
                        .slots
                        .iter()
                        .any(|slot| slot.input.place == place && slot.input.wire == *key))
        };
        match keys.find(is_taken) {
            Some(key) => Err(one.problem(format!(
                "cannot have the key {key:?}, which the request uses for something else"
            ))),
            None => Ok(()),
        }
    }

    /// Keys that neither an agent nor a next-page link may set.
    pub(crate) fn is_reserved_key(&self, place: Place, key: &str) -> bool {
        let is_withheld = |slot: &Slot| matches!(slot.role, Role::Pinned(_) | Role::Credential);
        overrides_method(key)
            || self
                .sign_in
                .carriers
                .iter()
                .any(|carrier| carrier.is_at(place, key))
            || self.template.query.iter().any(|(fixed, _)| fixed == key)
            || self
                .slots
                .iter()
                .filter(|slot| is_withheld(slot) && slot.input.place == place)
                // Servers read `Owner` and `owner[]` as `owner`.
                .any(|slot| {
                    key.split('[')
                        .take(1)
                        .chain([key])
                        .any(|read| slot.input.wire.eq_ignore_ascii_case(read))
                })
    }

    /// Only a link's query is used, so it cannot lead to another host or endpoint.
    fn follow_link(&self, query: &mut Vec<Pair>, link: &[(String, String)], is_whole: bool) {
        let is_reserved = |key: &str| self.is_reserved_key(Place::Query, key);
        query.retain(|pair| {
            is_reserved(&pair.key) || (!is_whole && link.iter().all(|(key, _)| *key != pair.key))
        });
        query.extend(
            link.iter()
                .filter(|(key, _)| !is_reserved(key))
                .map(|(key, value)| Pair::new(key, &encode(value))),
        );
    }

    /// Turns a problem with a body's property into one with the argument that stands for it.
    pub(crate) fn in_agents_words(&self, mut problem: Problem) -> Problem {
        let mut in_body = self
            .slots
            .iter()
            .filter(|slot| slot.input.place == Place::Body);
        if let Some(whole) = in_body.clone().find(|slot| slot.input.is_whole_body()) {
            problem.path.insert(0, Step::Field(whole.name().to_owned()));
        } else if let Some(Step::Field(name)) = problem.path.first_mut()
            && let Some(slot) = in_body.find(|slot| slot.input.wire == *name)
        {
            *name = slot.name().to_owned();
        }
        problem
    }
}

fn in_path<'g, 'c>(given: &'g [Given<'c>], name: &str) -> Option<&'g Given<'c>> {
    given
        .iter()
        .find(|one| one.parameter.place == Place::Path && one.parameter.name == name)
}

fn fields(one: &Given<'_>) -> Result<Vec<style::Field>, Problem> {
    style::fields(&one.parameter.name, one.value, one.parameter.style)
        .map_err(|why| one.problem(why))
}

fn header_value(one: &Given<'_>) -> Result<String, Problem> {
    let text = style::inline(
        &one.parameter.name,
        one.value,
        one.parameter.style,
        str::to_owned,
    )
    .map_err(|why| one.problem(why))?;
    if text.contains(|letter: char| letter.is_control() && letter != '\t') {
        return Err(one.problem(
            "is sent as a header, so it cannot contain a line break or another control character",
        ));
    }
    Ok(text)
}
