//! An agent's arguments, checked against the action's full schema.

use footbridge_api::{BodyKind, Combined, Json, Place, words};
use footbridge_app::{Level, PAGE_TOKEN, RESPONSE_FIELDS, inputs};
use footbridge_check as check;
use footbridge_check::{Checker, MAX_PROBLEMS, Problem, Step};
use footbridge_redact as redact;
use sha2::{Digest, Sha256};

use crate::Request;
use crate::compiled::CompiledAction;
use crate::fields::Selection;
use crate::paging::Bookmark;
use crate::request::encode;
use crate::slot::{Role, Slot};

/// Only [`CompiledAction::check`] makes one, and only this can become a request.
#[derive(Debug)]
pub struct CheckedArguments<'a> {
    /// One for each slot; always `None` for a slot in the body.
    pub(crate) parameters: Vec<Option<Json<'a>>>,
    pub(crate) body: Option<Json<'a>>,
    pub(crate) selection: Option<Selection>,
    pub page_token: Option<String>,
}

impl CheckedArguments<'_> {
    /// The same for calls that ask the API for the same thing, however the arguments were spelled.
    pub fn fingerprint(&self) -> [u8; 32] {
        let values = self.parameters.iter().chain([&self.body]);
        let texts = values.map(|value| {
            value
                .as_ref()
                .map(|value| check::canonical(value).to_text())
                .unwrap_or_default()
        });
        texts
            .fold(Sha256::new(), |hash, text| {
                hash.chain_update(text).chain_update("\n")
            })
            .finalize()
            .into()
    }
}

/// Why a call was not made.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    pub message: String,
    /// The arguments that were wrong, missing or unknown.
    pub arguments: Vec<String>,
}

impl CompiledAction {
    pub fn check<'a>(&self, mut given: Json<'a>) -> Result<CheckedArguments<'a>, Refusal> {
        if !given.is_object() && !given.is_null() {
            return Err(self.refusal(vec![Problem {
                message: "must be an object".into(),
                ..Problem::default()
            }]));
        }
        let mut problems = Vec::new();
        let mut checked = CheckedArguments {
            parameters: Vec::new(),
            body: None,
            selection: None,
            page_token: None,
        };
        if self.level() == Level::Read {
            self.take_built_ins(&mut given, &mut checked, &mut problems);
        } else if redact::has_mark(&given) {
            let message = format!(
                "contains {}, which stands for hidden text and would overwrite it",
                redact::MARK
            );
            problems.push(Problem {
                message,
                ..Problem::default()
            });
        }
        let further = self.further.as_ref().and_then(|name| given.remove(name));
        let mut values = self.take_values(given, &mut problems);
        let mut checker = Checker::new(&self.patterns);
        for (slot, value) in self.slots.iter().zip(&mut values) {
            value.take_if(|value| self.is_blank(slot, value, &mut checker));
            if let Some(decoded) = value.as_ref().and_then(|value| self.decoded(slot, value)) {
                *value = Some(decoded);
            }
        }
        let mut values = self.with_order(values);
        self.check_parameters(&mut values, &mut checker, &mut problems);
        for (slot, value) in self.slots.iter().zip(&values) {
            let reason = slot
                .argument()
                .and(value.as_ref())
                .and_then(|value| self.reaches_hidden(&slot.input.wire, value));
            problems.extend(reason.map(|reason| Problem::about(slot.name(), reason)));
        }
        checked.body = self.check_body(&mut values, further, &mut checker, &mut problems);
        checked.parameters = values;
        if problems.is_empty() {
            Ok(checked)
        } else {
            Err(self.refusal(problems))
        }
    }

    /// The request for the page that `bookmark` stands at.
    pub fn bind(
        &self,
        arguments: &CheckedArguments<'_>,
        bookmark: &Bookmark,
    ) -> Result<Request, Refusal> {
        self.request(arguments, &bookmark.position)
            .map_err(|problem| self.refusal(vec![problem]))
    }

    fn take_built_ins(
        &self,
        given: &mut Json<'_>,
        checked: &mut CheckedArguments<'_>,
        problems: &mut Vec<Problem>,
    ) {
        match given.remove(PAGE_TOKEN).unwrap_or_default() {
            Json::Null => {}
            Json::String(token) => {
                checked.page_token = Some(token.trim().to_owned()).filter(|token| !token.is_empty())
            }
            _ => problems.push(Problem::about(
                PAGE_TOKEN,
                "must be the next_page_token of an earlier result",
            )),
        }
        match Selection::read(&given.remove(RESPONSE_FIELDS).unwrap_or_default()) {
            Ok(selection) => checked.selection = selection,
            Err(message) => problems.push(Problem::about(RESPONSE_FIELDS, message)),
        }
    }

    fn check_parameters<'g>(
        &'g self,
        values: &mut [Option<Json<'_>>],
        checker: &mut Checker<'g>,
        problems: &mut Vec<Problem>,
    ) {
        for (slot, value) in self
            .slots
            .iter()
            .zip(values)
            .filter(|(slot, _)| slot.input.place != Place::Body)
        {
            // A URL or header has no way to say null.
            value.take_if(|value| value.is_null());
            let Some(name) = slot.argument() else {
                continue;
            };
            match value {
                None if slot.is_required() => problems.push(Problem::about(name, "is required")),
                None => value.clone_from(&slot.fallback),
                Some(_) if problems.len() > MAX_PROBLEMS => {}
                Some(value) => {
                    let schema = slot.input.schema(&self.app.schemas);
                    let mut found = checker.run(value, &schema);
                    // The docs' pattern may be for the value as it is sent.
                    if !found.is_empty()
                        && matches!(slot.input.place, Place::Path | Place::Query)
                        && self.is_told_to_encode(slot)
                        && let Some(text) = value.as_str()
                        && checker
                            .run(&mut Json::string(encode(text)), &schema)
                            .is_empty()
                    {
                        found.clear();
                    }
                    for mut problem in found {
                        problem.path.insert(0, Step::Field(name.to_owned()));
                        problems.push(problem);
                    }
                }
            }
        }
    }

    /// A value for each slot, from the agent or the owner.
    fn take_values<'a>(
        &self,
        given: Json<'a>,
        problems: &mut Vec<Problem>,
    ) -> Vec<Option<Json<'a>>> {
        let pinned = |role: &Role| {
            if let Role::Pinned(value) = role {
                Some(value.clone())
            } else {
                None
            }
        };
        let mut values: Vec<Option<Json<'a>>> =
            self.slots.iter().map(|slot| pinned(&slot.role)).collect();
        let Json::Object(members) = given else {
            return values;
        };
        for (name, value) in members {
            match self
                .positions
                .get(&*name)
                .and_then(|at| values.get_mut(*at))
            {
                Some(slot) => *slot = Some(value),
                None if problems.len() > MAX_PROBLEMS => break,
                None => problems.push(Problem {
                    is_guess: true,
                    ..Problem::about(&name, self.not_an_argument(&name))
                }),
            }
        }
        values
    }

    fn with_order<'a>(&self, mut values: Vec<Option<Json<'a>>>) -> Vec<Option<Json<'a>>> {
        let order = &self.action().settings.order;
        let at = |key: &String| self.slots.iter().position(|slot| slot.input.key() == *key);
        let is_given = |key| {
            at(key)
                .and_then(|at| values.get(at)?.as_ref())
                .is_some_and(|value| !value.is_null())
        };
        if !order.iter().any(|(key, _)| is_given(key)) {
            for (key, value) in order {
                if let Some(slot) = at(key).and_then(|at| values.get_mut(at)) {
                    *slot = Some(value.clone());
                }
            }
        }
        values
    }

    fn not_an_argument(&self, name: &str) -> String {
        let same_on_wire = self.slots.iter().find(|slot| slot.input.wire == name);
        let meant = match same_on_wire.map(|slot| &slot.role) {
            Some(Role::Argument(renamed)) => Some(renamed.as_str()),
            _ => words::nearest(name, self.argument_names()),
        };
        format!(
            "is not an argument{}",
            meant
                .map(|meant| format!(" (did you mean {meant}?)"))
                .unwrap_or_default()
        )
    }

    /// Puts the body together under the API's own names, so that rules across its properties hold.
    fn check_body<'a, 'g>(
        &'g self,
        values: &mut [Option<Json<'a>>],
        further: Option<Json<'a>>,
        checker: &mut Checker<'g>,
        problems: &mut Vec<Problem>,
    ) -> Option<Json<'a>> {
        let (body, graph) = (self.action().operation.body.as_ref()?, &self.app.schemas);
        let schema = graph.combined(body.schema);
        let in_body = self
            .slots
            .iter()
            .zip(values)
            .filter(|(slot, _)| slot.input.place == Place::Body);
        let mut members = Vec::new();
        let mut left_out = Vec::new();
        for (slot, value) in in_body {
            let schema = || slot.input.schema(graph);
            // Strict models send null for what they leave out, and only JSON can carry one.
            let is_nothing = |value: &Json<'_>| {
                value.is_null()
                    && !(check::takes_null(&schema())
                        && (body.kind == BodyKind::Json || slot.input.required))
            };
            let whole_fallback = || slot.fallback.clone().filter(|_| slot.input.is_whole_body());
            match value
                .take()
                .filter(|value| !is_nothing(value))
                .or_else(whole_fallback)
            {
                Some(mut whole) if slot.input.is_whole_body() => {
                    problems.extend(
                        checker
                            .run(&mut whole, &schema())
                            .into_iter()
                            .map(|one| self.in_agents_words(one)),
                    );
                    return Some(whole);
                }
                None if slot.input.is_whole_body() && slot.input.required => {
                    problems.push(Problem::about(slot.name(), "is required"));
                }
                Some(value) => members.push((slot.input.wire.clone().into(), value)),
                None => left_out.extend(
                    slot.fallback
                        .as_ref()
                        .map(|fallback| (&slot.input, fallback)),
                ),
            }
        }
        self.add_further(further, &mut members, problems);
        let carries_credential = self
            .sign_in
            .carriers
            .iter()
            .any(|carrier| carrier.place == Place::Body);
        let is_due = carries_credential
            || body.required == Some(true)
            || left_out.iter().any(|(input, _)| input.required);
        if !inputs::is_flat(body, &schema) || (members.is_empty() && !is_due) {
            return None;
        }
        members.extend(
            left_out
                .into_iter()
                .map(|(input, value)| (input.wire.clone().into(), value.clone())),
        );
        Some(self.check_members(Json::Object(members), &schema, checker, problems))
    }

    fn check_members<'a, 'g>(
        &'g self,
        mut value: Json<'a>,
        schema: &Combined<'g>,
        checker: &mut Checker<'g>,
        problems: &mut Vec<Problem>,
    ) -> Json<'a> {
        let moved = self.slots.iter().find(|slot| slot.is_moved_by_token());
        let names_page = moved.is_some_and(|slot| value.get(&slot.input.wire).is_some());
        // Binding fills in the first page where the agent names none.
        let is_ours =
            |slot: &&Slot| slot.argument().is_none() || (slot.is_moved_by_token() && !names_page);
        let ours: Vec<_> = self
            .slots
            .iter()
            .filter(|slot| slot.input.place == Place::Body)
            .filter(is_ours)
            .collect();
        let mut found = checker.run(&mut value, schema);
        found.retain(|problem| {
            ours.iter()
                .all(|slot| problem.argument() != Some(&slot.input.wire))
        });
        found.truncate(MAX_PROBLEMS + 1);
        problems.extend(
            found
                .into_iter()
                .map(|problem| self.in_agents_words(problem)),
        );
        value
    }

    fn add_further<'a>(
        &self,
        further: Option<Json<'a>>,
        members: &mut Vec<footbridge_api::json::Member<'a>>,
        problems: &mut Vec<Problem>,
    ) {
        let (Some(name), Some(further)) = (&self.further, further) else {
            return;
        };
        let further = further
            .as_str()
            .and_then(|text| Some(Json::parse(text).ok()?.to_static()))
            .unwrap_or(further);
        if let Some(reason) = self.reaches_hidden("", &further) {
            problems.push(Problem::about(name, reason));
        }
        // Many servers match a field's name in any case.
        let is_listed = |key: &str| {
            self.slots.iter().any(|slot| {
                slot.input.place == Place::Body && slot.input.wire.eq_ignore_ascii_case(key)
            })
        };
        match further {
            Json::Null => {}
            Json::Object(more) => match more.iter().find(|(key, _)| is_listed(key)) {
                Some((key, _)) => problems.push(Problem::about(
                    name,
                    format!("cannot hold {key}, which is not an extra field"),
                )),
                None => members.extend(more),
            },
            _ => problems.push(Problem::about(name, "must be an object")),
        }
    }

    fn argument_names(&self) -> impl Iterator<Item = &str> {
        let is_paged = self
            .action()
            .settings
            .paging
            .is_some()
            .then_some(PAGE_TOKEN);
        let is_read = (self.level() == Level::Read).then_some(RESPONSE_FIELDS);
        self.slots
            .iter()
            .filter(|slot| slot.is_listed())
            .map(|slot| slot.name())
            .chain(self.further.as_deref())
            .chain(is_paged)
            .chain(is_read)
    }

    fn refusal(&self, mut problems: Vec<Problem>) -> Refusal {
        problems.dedup();
        let mut message = format!(
            "{} was not run. Correct this and call it again:",
            self.name()
        );
        for problem in problems.iter().take(MAX_PROBLEMS) {
            message += &format!("\n- {:.1500}.", problem.sentence());
        }
        if problems.len() > MAX_PROBLEMS {
            message += "\n- There are more problems than these.";
        }
        if problems
            .iter()
            .any(|problem| problem.is_guess && problem.path.len() == 1)
        {
            let is_required = |name: &str| self.slot_named(name).is_some_and(Slot::is_required);
            let names = self.argument_names().map(|name| {
                if is_required(name) {
                    format!("{name} (required)")
                } else {
                    name.into()
                }
            });
            message += &match check::listed(names) {
                names if names.is_empty() => "\nIt takes no arguments.".into(),
                names => format!("\nIts arguments are: {names}."),
            };
        }
        let mut arguments: Vec<_> = problems
            .iter()
            .filter_map(Problem::argument)
            .map(|name| format!("{name:.64}"))
            .collect();
        arguments.dedup();
        arguments.truncate(MAX_PROBLEMS);
        Refusal { message, arguments }
    }
}
