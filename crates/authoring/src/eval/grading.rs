//! Whether a model's call passes an eval.

use footbridge_api::Json;
use footbridge_check as check;
use footbridge_engine::{Bookmark, CompiledAction, Refusal};

use super::case::{ANY, Eval};
use super::fitting::read_input;

/// How much of a value the reason for a failure repeats.
const MAX_QUOTED_LENGTH: usize = 100;

/// Whether a call with these arguments would be sent, and has the inputs that the fitted test
/// states.
pub fn passes(action: &CompiledAction, test: &Eval, arguments: &str) -> Result<(), Refusal> {
    let given = Json::parse(arguments).unwrap_or(Json::string(arguments));
    let checked = action.check(given.clone())?;
    action.bind(&checked, &Bookmark::default())?;
    for (name, expected) in &test.inputs {
        let mut value = given.get(name).cloned().unwrap_or_default();
        // The call has passed its check. This only reads the value as the expected one was read.
        let _ = read_input(action, name, &mut value);
        if !matches(expected, &value) {
            return Err(mismatch(name, expected, &value));
        }
    }
    Ok(())
}

/// An object may have more members than are expected. A list has just the expected items.
fn matches(expected: &Json<'_>, given: &Json<'_>) -> bool {
    if expected.as_str() == Some(ANY) {
        return !given.is_null();
    }
    match (expected, given) {
        (Json::Object(members), Json::Object(_)) => members
            .iter()
            .all(|(name, expected)| matches(expected, given.get(name).unwrap_or(&Json::Null))),
        (Json::Array(expected), Json::Array(given)) => {
            let mut pairs = expected.iter().zip(given);
            expected.len() == given.len() && pairs.all(|(expected, given)| matches(expected, given))
        }
        _ => {
            let text = expected.scalar_text();
            let reads_the_same = text.is_some() && text == given.scalar_text();
            reads_the_same || check::canonical(expected) == check::canonical(given)
        }
    }
}

fn mismatch(name: &str, expected: &Json<'_>, given: &Json<'_>) -> Refusal {
    let was = if given.is_null() {
        "was not given".into()
    } else {
        format!("was {:.MAX_QUOTED_LENGTH$}", given.to_text())
    };
    let expected = expected.to_text();
    Refusal {
        message: format!("{name} {was}, and the test expects {expected:.MAX_QUOTED_LENGTH$}."),
        arguments: vec![name.to_owned()],
    }
}
