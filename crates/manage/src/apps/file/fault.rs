//! Reading typed values from a file's tree, so that a fault keeps the place where it is.

use footbridge_api::Json;
use serde::de::DeserializeOwned;
use serde_path_to_error::Segment;

use super::error::Problem;

pub(super) struct Fault {
    /// The keys and indices down to the value.
    pub at: Vec<String>,
    pub problem: Problem,
}

impl Fault {
    pub fn new(at: &[&str], problem: impl Into<Problem>) -> Self {
        Self {
            at: path(at),
            problem: problem.into(),
        }
    }
}

pub(super) fn path(steps: &[&str]) -> Vec<String> {
    steps.iter().map(|step| (*step).to_owned()).collect()
}

/// Reads `value`, which is at `at` in an app's file.
pub(super) fn typed<T: DeserializeOwned>(value: &Json<'_>, at: &[&str]) -> Result<T, Fault> {
    typed_in("the app", value, at)
}

/// `whole` is what to call the file's content, for a fault that is under no key.
pub(super) fn typed_in<T: DeserializeOwned>(
    whole: &str,
    value: &Json<'_>,
    at: &[&str],
) -> Result<T, Fault> {
    let text = value.to_text();
    let error =
        match serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(&text)) {
            Ok(value) => return Ok(value),
            Err(error) => error,
        };
    let mut at = path(at);
    for step in error.path() {
        at.push(match step {
            Segment::Seq { index } => index.to_string(),
            key => key.to_string(),
        });
    }
    let last_key = at.iter().rfind(|step| step.parse::<usize>().is_err());
    // The line that serde names is one of `text`, and not of the file.
    let message = error.inner().to_string();
    let expected = message
        .rsplit_once(" at line ")
        .map_or(&*message, |(start, _)| start);
    let problem = Problem::WrongValue {
        key: last_key.map_or(whole, String::as_str).to_owned(),
        expected: expected.to_owned(),
    };
    Err(Fault { at, problem })
}

/// Takes a member of the file that may be left out, or left empty.
pub(super) fn take<T: DeserializeOwned + Default>(
    file: &mut Json<'_>,
    key: &str,
) -> Result<T, Fault> {
    match file.remove(key) {
        Some(value) if !value.is_null() => typed(&value, &[key]),
        _ => Ok(T::default()),
    }
}
