//! Whether any agent could pass an eval.

use footbridge_api::{Combined, Json, Others, Place, Types};
use footbridge_app::inputs::Input;
use footbridge_app::{Level, RESPONSE_FIELDS};
use footbridge_check as check;
use footbridge_engine::{CompiledAction, Release};

use super::case::{Eval, is_pattern};

/// A request is what a person would type in one message.
const MAX_REQUEST_LENGTH: usize = 1_000;

/// How much of a name from an eval an error repeats.
const MAX_QUOTED_LENGTH: usize = 80;

/// Why no agent could pass an eval.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum UnfitEval {
    #[error("a test's request has 1 to 1,000 characters")]
    RequestLength,
    #[error("it expects no action, so it cannot expect the input {input:.MAX_QUOTED_LENGTH$}")]
    InputWithoutAction { input: String },
    #[error("{why}")]
    NotCallable { why: String },
    #[error("the input {input:.MAX_QUOTED_LENGTH$} of {action} {problem}")]
    Input {
        action: String,
        input: String,
        problem: InputProblem,
    },
}

/// What is wrong with an input that an eval expects. Each message follows the input's name.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum InputProblem {
    #[error("is required, so it cannot be null")]
    RequiredButNull,
    #[error("is not one that an agent can give. Those are: {known}")]
    Unknown { known: String },
    #[error("could never have that value: {why}")]
    ImpossibleValue { why: String },
    #[error("has no field {name:.MAX_QUOTED_LENGTH$}")]
    NoSuchField { name: String },
    #[error("takes another type of value")]
    WrongType,
}

/// Whether the action needs a number in its path, and the request holds none.
pub fn lacks_a_number(release: &Release, test: &Eval) -> bool {
    let Some(action) = test.action.as_deref().and_then(|name| release.action(name)) else {
        return false;
    };
    let is_number_in_path = |input: &Input| {
        input.place == Place::Path
            && Types::NUMBER.has(input.schema(&release.app().schemas).likely_types())
    };
    let mut listed = action.slots().iter().filter(|slot| slot.is_listed());
    let needs_a_number = listed.any(|slot| is_number_in_path(&slot.input));
    needs_a_number && !test.request.contains(char::is_numeric)
}

/// The eval with its values as the action reads them, or why no agent could pass it.
pub fn fitted(release: &Release, mut test: Eval) -> Result<Eval, UnfitEval> {
    let length = test.request.trim().chars().count();
    if length == 0 || length > MAX_REQUEST_LENGTH {
        return Err(UnfitEval::RequestLength);
    }
    let Some(name) = &test.action else {
        if let Some((input, _)) = test.inputs.first() {
            let input = input.clone();
            return Err(UnfitEval::InputWithoutAction { input });
        }
        return Ok(test);
    };
    let Some(action) = release.action(name) else {
        let why = why_not_callable(release, name);
        return Err(UnfitEval::NotCallable { why });
    };
    for (input, value) in &mut test.inputs {
        read_input(action, input, value).map_err(|problem| UnfitEval::Input {
            action: name.clone(),
            input: input.clone(),
            problem,
        })?;
    }
    Ok(test)
}

fn why_not_callable(release: &Release, name: &str) -> String {
    if let Some(why) = release.why_not_callable(name) {
        return why;
    }
    match release.app().position(name) {
        Err(error) => error.to_string(),
        Ok(_) => format!("{name:.MAX_QUOTED_LENGTH$} is not an action's name"),
    }
}

/// Turns `value` into what the action reads it as.
pub(super) fn read_input(
    action: &CompiledAction,
    name: &str,
    value: &mut Json<'_>,
) -> Result<(), InputProblem> {
    if let Some(slot) = action.slot_named(name) {
        if slot.is_required() && value.is_null() {
            return Err(InputProblem::RequiredButNull);
        }
        return read_value(action, value, &slot.input.schema(&action.app().schemas));
    }
    let chooses_fields = name == RESPONSE_FIELDS && action.level() == Level::Read;
    if chooses_fields || action.further_argument() == Some(name) {
        return Ok(());
    }
    let listed = action.slots().iter().filter(|slot| slot.is_listed());
    let known = check::listed(listed.map(|slot| slot.name()));
    Err(InputProblem::Unknown { known })
}

fn read_value(
    action: &CompiledAction,
    value: &mut Json<'_>,
    schema: &Combined<'_>,
) -> Result<(), InputProblem> {
    if value.is_null() {
        return Ok(());
    }
    if is_pattern(value) {
        return read_pattern(action, value, schema);
    }
    let problems = action.checker().run(value, schema);
    if let Some(problem) = problems.first() {
        let why = problem.sentence().replacen("the input", "it", 1);
        return Err(InputProblem::ImpossibleValue { why });
    }
    Ok(())
}

/// A pattern may leave out required fields, so only its parts are checked.
fn read_pattern(
    action: &CompiledAction,
    pattern: &mut Json<'_>,
    schema: &Combined<'_>,
) -> Result<(), InputProblem> {
    match pattern {
        Json::Object(members) if schema.types().has(Types::OBJECT) => {
            for (name, member) in members {
                if let Some(property) = schema.property(name) {
                    read_value(action, member, &property)?;
                } else if schema.others() == Others::Forbidden && schema.open_choice().is_none() {
                    let name = name.to_string();
                    return Err(InputProblem::NoSuchField { name });
                }
            }
        }
        Json::Array(items) if schema.types().has(Types::ARRAY) => {
            for item in items {
                read_value(action, item, &schema.items())?;
            }
        }
        Json::String(_) => {}
        _ => return Err(InputProblem::WrongType),
    }
    Ok(())
}
