//! A request, with the call that it should lead to.

use footbridge_api::Json;
use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize};

/// As an expected value, it stands for any value but null.
pub(super) const ANY: &str = "*";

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

impl Eval {
    /// A model that writes tests can expect a value that it never put in the request.
    pub fn states_only_what_it_asks(&self) -> bool {
        let request = self.request.to_lowercase();
        self.inputs.values().all(|value| is_stated(value, &request))
    }
}

/// A request says yes or no, and gives lists, in words of its own. Only plain values are sought.
fn is_stated(value: &Json<'_>, request: &str) -> bool {
    if matches!(value, Json::Bool(_)) {
        return true;
    }
    let Some(text) = value.scalar_text() else {
        return true;
    };
    text == ANY || request.contains(&text.to_lowercase())
}

/// Reads null as the empty value.
pub(crate) fn or_none<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    inputs: D,
) -> Result<T, D::Error> {
    Option::deserialize(inputs).map(Option::unwrap_or_default)
}

/// Whether an expected value stands for many values.
pub(super) fn is_pattern(value: &Json<'_>) -> bool {
    value.as_str() == Some(ANY) || value.is_object() || value.items().iter().any(is_pattern)
}
