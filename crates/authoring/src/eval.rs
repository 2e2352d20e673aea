//! A test of what a model picks: whether any agent could pass it, and whether a call does.

use footbridge_api::{Combined, Json, Types, words};
use footbridge_app::{Level, RESPONSE_FIELDS};
use footbridge_check as check;
use footbridge_engine::{Bookmark, CompiledAction, FieldNode, Refusal, Release};
use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize};

const ANY: &str = "*";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Eval {
    pub request: String,
    /// `None` where the app cannot do it. It must be said, since a forgotten action would mean that
    /// too.
    #[serde(deserialize_with = "Option::deserialize")]
    pub action: Option<String>,
    /// Those that are not named are not checked.
    #[serde(
        default,
        deserialize_with = "or_none",
        skip_serializing_if = "IndexMap::is_empty"
    )]
    pub inputs: IndexMap<String, Json<'static>>,
    #[serde(default, skip_serializing_if = "footbridge_api::is_default")]
    pub model_written: bool,
}

pub(crate) fn or_none<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    inputs: D,
) -> Result<T, D::Error> {
    Option::deserialize(inputs).map(Option::unwrap_or_default)
}

/// Whether it stands for many values.
fn is_pattern(value: &Json<'_>) -> bool {
    value.as_str() == Some(ANY) || value.is_object() || value.items().iter().any(is_pattern)
}

fn matches(expected: &Json<'_>, given: &Json<'_>) -> bool {
    match (expected, given) {
        _ if expected.as_str() == Some(ANY) => !given.is_null(),
        (Json::Object(members), Json::Object(_)) => members
            .iter()
            .all(|(name, expected)| matches(expected, given.get(name).unwrap_or(&Json::Null))),
        (Json::Array(expected), Json::Array(given)) => {
            expected.len() == given.len()
                && expected
                    .iter()
                    .zip(given)
                    .all(|(expected, given)| matches(expected, given))
        }
        _ => {
            check::canonical(expected) == check::canonical(given)
                || expected
                    .scalar_text()
                    .is_some_and(|text| Some(text) == given.scalar_text())
        }
    }
}

impl Eval {
    /// A model that writes tests can expect a value that it never put in the request.
    pub fn states_only_what_it_asks(&self) -> bool {
        let request = self.request.to_lowercase();
        self.inputs.values().all(|value| {
            matches!(value, Json::Bool(_))
                || value
                    .scalar_text()
                    .is_none_or(|text| text == ANY || request.contains(&text.to_lowercase()))
        })
    }
}

/// Whether the action needs a number in its path, and the request holds none.
pub fn lacks_a_number(release: &Release, test: &Eval) -> bool {
    let is_number = |input: &footbridge_app::inputs::Input| {
        input.place == footbridge_api::Place::Path
            && Types::NUMBER.has(input.schema(&release.app().schemas).likely_types())
    };
    let action = test.action.as_deref().and_then(|name| release.action(name));
    action.is_some_and(|action| {
        action
            .slots()
            .iter()
            .any(|slot| slot.is_listed() && is_number(&slot.input))
    }) && !test.request.contains(char::is_numeric)
}

/// With its values as the action reads them, or why no agent could pass it.
pub fn fitted(release: &Release, mut test: Eval) -> Result<Eval, String> {
    if !(1..=1_000).contains(&test.request.trim().chars().count()) {
        return Err("a test's request has 1 to 1,000 characters".into());
    }
    let Some(name) = &test.action else {
        return match test.inputs.first() {
            Some((input, _)) => Err(format!(
                "it expects no action, so it cannot expect the input {input:.80}"
            )),
            None => Ok(test),
        };
    };
    let why_not = || {
        release
            .why_not_callable(name)
            .or_else(|| Some(release.app().position(name).err()?.to_string()))
            .unwrap_or_else(|| format!("{name:.80} is not an action's name"))
    };
    let action = release.action(name).ok_or_else(why_not)?;
    for (input, value) in &mut test.inputs {
        read_input(action, input, value)
            .map_err(|why| format!("the input {input:.80} of {name} {why}"))?;
    }
    Ok(test)
}

fn read_input(action: &CompiledAction, name: &str, value: &mut Json<'_>) -> Result<(), String> {
    match action.slot_named(name) {
        Some(slot) if slot.is_required() && value.is_null() => {
            Err("is required, so it cannot be null".into())
        }
        Some(slot) => read_value(action, value, &slot.input.schema(&action.app().schemas)),
        None if action.further_argument() == Some(name)
            || (name == RESPONSE_FIELDS && action.level() == Level::Read) =>
        {
            Ok(())
        }
        None => Err(format!(
            "is not one that an agent can give. Those are: {}",
            check::listed(
                action
                    .slots()
                    .iter()
                    .filter(|slot| slot.is_listed())
                    .map(|slot| slot.name())
            )
        )),
    }
}

fn read_value(
    action: &CompiledAction,
    value: &mut Json<'_>,
    schema: &Combined<'_>,
) -> Result<(), String> {
    if !is_pattern(value) {
        let problems = if value.is_null() {
            Vec::new()
        } else {
            action.checker().run(value, schema)
        };
        return problems.first().map_or(Ok(()), |problem| {
            Err(format!(
                "could never have that value: {}",
                problem.sentence().replacen("the input", "it", 1)
            ))
        });
    }
    match value {
        Json::Object(members) if schema.types().has(Types::OBJECT) => members
            .iter_mut()
            .try_for_each(|(name, part)| match schema.property(name) {
                Some(property) => read_value(action, part, &property),
                None if schema.others() == footbridge_api::Others::Forbidden
                    && schema.open_choice().is_none() =>
                {
                    Err(format!("has no field {name:.80}"))
                }
                None => Ok(()),
            }),
        Json::Array(items) if schema.types().has(Types::ARRAY) => items
            .iter_mut()
            .try_for_each(|item| read_value(action, item, &schema.items())),
        Json::String(_) => Ok(()),
        _ => Err("takes another type of value".into()),
    }
}

/// Whether a call with these arguments would be sent, and has the inputs that the fitted test
/// states.
pub fn passes(action: &CompiledAction, test: &Eval, arguments: &str) -> Result<(), Refusal> {
    let given = Json::parse(arguments).unwrap_or(Json::string(arguments));
    action.bind(&action.check(given.clone())?, &Bookmark::default())?;
    for (name, expected) in &test.inputs {
        let mut value = given.get(name).cloned().unwrap_or_default();
        drop(read_input(action, name, &mut value));
        if !matches(expected, &value) {
            let was = if value.is_null() {
                "was not given".into()
            } else {
                format!("was {:.100}", value.to_text())
            };
            return Err(Refusal {
                message: format!(
                    "{name} {was}, and the test expects {:.100}.",
                    expected.to_text()
                ),
                arguments: vec![name.clone()],
            });
        }
    }
    Ok(())
}

/// From the fields that agents see. It holds one record, with the ids that the test goes on to
/// expect.
pub fn made_up_answer(action: &CompiledAction, test: &Eval) -> Json<'static> {
    let schema = action
        .action()
        .operation
        .response
        .as_ref()
        .and_then(|response| response.schema)
        .map(|id| action.app().schemas.combined(id));
    let answer = schema
        .map(|schema| made_up("", &schema, &action.field_outline(), test))
        .filter(|answer| answer.is_object() || answer.is_array());
    match answer.unwrap_or_else(|| {
        Json::Object(vec![(
            "id".into(),
            known_id("id", test).unwrap_or(Json::count(1)),
        )])
    }) {
        list @ Json::Array(_) if action.action().settings.paging.is_some() => {
            Json::Object(vec![("items".into(), list)])
        }
        answer => answer,
    }
}

fn known_id(field: &str, test: &Eval) -> Option<Json<'static>> {
    let is_id = |name: &str| {
        words::split(name)
            .last()
            .is_some_and(|word| words::is_in("id ids number index key slug sha uuid", word))
    };
    let mut ids = test
        .inputs
        .iter()
        .filter(|(name, value)| is_id(field) && is_id(name) && !is_pattern(value));
    ids.clone()
        .find(|(name, _)| words::squash(name) == words::squash(field))
        .or_else(|| ids.next())
        .map(|(_, value)| value.clone())
}

fn made_up(name: &str, schema: &Combined<'_>, fields: &[FieldNode], test: &Eval) -> Json<'static> {
    let types = schema.likely_types();
    if types == Types::ARRAY {
        let item = Some(schema.items()).filter(|item| item.likely_types() != Types::ARRAY);
        return Json::Array(
            item.iter()
                .map(|item| made_up(name, item, fields, test))
                .collect(),
        );
    }
    if schema.has_properties() {
        // Records within records would only make the answer long.
        let shown = fields.iter().filter(|field| {
            !field.is_hidden && (field.children.is_empty() || !field.path.contains('.'))
        });
        let member = |field: &FieldNode| {
            Some((
                field.name.clone().into(),
                made_up(
                    &field.name,
                    &schema.property(&field.name)?,
                    &field.children,
                    test,
                ),
            ))
        };
        let mut members: Vec<_> = shown.collect();
        members.sort_by_key(|field| !words::is_in("id number name title", &field.name));
        return Json::Object(
            members
                .into_iter()
                .filter_map(member)
                .take(if name.is_empty() { 20 } else { 8 })
                .collect(),
        );
    }
    let choice = schema
        .choices()
        .and_then(|choices| choices.first().map(|choice| (*choice).clone()));
    known_id(name, test).or(choice).unwrap_or_else(|| match () {
        () if types.has(Types::STRING) && words::is_in("name title", name) => {
            Json::string("The one that the user means")
        }
        () if types.has(Types::STRING) => Json::string("example"),
        () if types.has(Types::BOOLEAN) => Json::Bool(false),
        () => Json::count(1),
    })
}
