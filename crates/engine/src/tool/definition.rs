//! A tool as MCP lists it.

use footbridge_app::{Level, text};
use serde::Serialize;
use serde_json::{Map, Value};

/// Some clients refuse a tool with a longer description.
pub(super) const DESCRIPTION_LIMIT: usize = 1_024;
/// How much of an app's name stands before the title and description of each of its tools.
const APP_TITLE_LENGTH: usize = 40;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Tool {
    pub name: String,
    pub description: String,
    pub input_schema: Map<String, Value>,
    pub annotations: Annotations,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Annotations {
    pub title: String,
    pub read_only_hint: bool,
    pub destructive_hint: bool,
    pub idempotent_hint: bool,
    pub open_world_hint: bool,
}

impl Tool {
    pub(crate) fn new(name: &str, description: &str, input_schema: Value, level: Level) -> Self {
        let mut title = name.replace('_', " ");
        if let Some(first) = title.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        Self {
            name: name.to_owned(),
            description: description.to_owned(),
            input_schema: Map::new(),
            annotations: Annotations {
                title,
                read_only_hint: level == Level::Read,
                destructive_hint: level >= Level::Confirm,
                idempotent_hint: level == Level::Read,
                open_world_hint: true,
            },
        }
        .with_schema(input_schema)
    }

    pub(super) fn with_schema(mut self, schema: Value) -> Self {
        if let Value::Object(schema) = schema {
            self.input_schema = schema;
        }
        self
    }

    /// The tool as one of several apps' tools.
    pub(crate) fn of_app(mut self, name: &str, app_title: &str) -> Self {
        let in_app = |text: &str| format!("{app_title:.APP_TITLE_LENGTH$}: {text}");
        name.clone_into(&mut self.name);
        self.annotations.title = in_app(&self.annotations.title);
        self.description = text::shorten(&in_app(&self.description), DESCRIPTION_LIMIT);
        self
    }

    /// The bytes that the tool adds to a list, with its comma.
    pub fn size(&self) -> usize {
        size(self) + 1
    }
}

/// The bytes of a value as JSON.
pub(crate) fn size(value: &impl Serialize) -> usize {
    serde_json::to_vec(value).map_or(0, |bytes| bytes.len())
}
