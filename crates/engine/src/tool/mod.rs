//! An action as an MCP tool, in the portable form that every client accepts.

mod portable;
mod spelled;

use footbridge_api::{Place, Types};
use footbridge_app::{Level, PAGE_TOKEN, RESPONSE_FIELDS, text};
use portable::{Detail, Writer};
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::compiled::CompiledAction;
use crate::slot::Slot;

pub use spelled::is_real_bound;

/// Past this size one client drops a schema's descriptions.
const SCHEMA_AIM: usize = 5_000;
/// Past 16,384 bytes another drops the tool. The rest is room for a client that adds spaces.
const SCHEMA_LIMIT: usize = 14_500;
const DESCRIPTION_LIMIT: usize = 1_024;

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
            input_schema: if let Value::Object(schema) = input_schema {
                schema
            } else {
                Map::new()
            },
            annotations: Annotations {
                title,
                read_only_hint: level == Level::Read,
                destructive_hint: level >= Level::Confirm,
                idempotent_hint: level == Level::Read,
                open_world_hint: true,
            },
        }
    }

    /// As one of several apps' tools.
    pub(crate) fn of_app(mut self, name: &str, title: &str) -> Self {
        name.clone_into(&mut self.name);
        self.annotations.title = format!("{title:.40}: {}", self.annotations.title);
        self.description = text::shorten(
            &format!("{title:.40}: {}", self.description),
            DESCRIPTION_LIMIT,
        );
        self
    }

    /// The bytes that the tool adds to a list.
    pub fn size(&self) -> usize {
        size(self) + 1
    }
}

fn size(value: &impl Serialize) -> usize {
    serde_json::to_vec(value).map_or(0, |bytes| bytes.len())
}

/// No schema that lists these is smaller, which spares writing one that cannot fit.
fn least_size(shown: &[&Slot]) -> usize {
    shown
        .iter()
        .map(|slot| slot.name().len() + r#""":{"type":"array"},"#.len())
        .sum()
}

impl CompiledAction {
    /// The fullest form whose schema keeps to the size that clients handle well.
    pub fn tool(&self) -> Tool {
        self.tool_within(SCHEMA_AIM)
    }

    /// The fullest form whose schema fits `aim` bytes, or else the smallest that drops no rule.
    pub fn tool_within(&self, aim: usize) -> Tool {
        let (operation, settings) = (&self.action().operation, &self.action().settings);
        let (description, more) = text::split_at_sentence(&settings.description, DESCRIPTION_LIMIT);
        let more = text::split_at_sentence(more, 2 * DESCRIPTION_LIMIT).0;
        let mut writer = Writer::default();
        let shown: Vec<_> = self.slots.iter().filter(|slot| slot.is_listed()).collect();
        let fitting = Detail::LADDER.into_iter().find_map(|detail| {
            let room = if detail.is_last_resort() {
                SCHEMA_LIMIT
            } else {
                aim.min(SCHEMA_AIM)
            };
            if least_size(&shown) > room {
                return None;
            }
            let schema = self.schema(&mut writer, detail, &shown, more)?;
            (size(&schema) <= room).then_some(schema)
        });
        let schema = fitting.unwrap_or_else(|| self.schema_of_the_first(&mut writer, shown));
        let mut tool = Tool::new(&settings.name, description, schema, settings.level);
        let replaces = matches!(operation.method.as_str(), "PUT" | "PATCH")
            || settings.name.starts_with("update_");
        tool.annotations.destructive_hint |= settings.level == Level::Write && replaces;
        tool.annotations.idempotent_hint |= matches!(operation.method.as_str(), "PUT" | "DELETE");
        tool
    }

    /// For an action with hundreds of inputs. Those that are not listed can still be given.
    fn schema_of_the_first<'a>(
        &'a self,
        writer: &mut Writer<'a>,
        mut shown: Vec<&'a Slot>,
    ) -> Value {
        shown.sort_by_key(|slot| !slot.is_required());
        let all = shown.len();
        loop {
            shown.truncate(shown.len() * 3 / 4);
            if least_size(&shown) > SCHEMA_LIMIT {
                continue;
            }
            let note = format!("Only {} of its {all} arguments are listed.", shown.len());
            let schema = self
                .schema(writer, Detail::BARE, &shown, &note)
                .filter(|schema| size(schema) <= SCHEMA_LIMIT);
            if schema.is_some() || shown.is_empty() {
                return schema.unwrap_or_else(|| json!({"type": "object", "properties": {}}));
            }
        }
    }

    /// `None` where the schema at this detail is far too large to finish.
    fn schema<'a>(
        &'a self,
        writer: &mut Writer<'a>,
        detail: Detail,
        shown: &[&'a Slot],
        more: &str,
    ) -> Option<Value> {
        let (operation, settings, graph) = (
            &self.action().operation,
            &self.action().settings,
            &self.app.schemas,
        );
        writer.start(detail);
        let mut properties = Map::new();
        for slot in shown {
            let key = slot.input.key();
            let schema = slot.input.schema(graph);
            let mut description = match settings
                .inputs
                .get(&key)
                .and_then(|own| own.description.clone())
            {
                Some(edited) => edited,
                None => writer.prose(slot.input.description(operation, graph), 0),
            };
            if slot.input.is_deprecated(operation, graph)
                && !description.to_lowercase().contains("deprecated")
            {
                description.insert_str(0, "Deprecated. ");
            }
            let is_text_body = slot.input.is_whole_body() && schema.likely_types() == Types::STRING;
            if let Some(body) = operation
                .body
                .as_ref()
                .filter(|body| is_text_body && body.media_type != "text/plain")
            {
                description = format!(
                    "{} Sent as {}.",
                    text::with_stop(description),
                    body.media_type
                );
            }
            if self.has_top_folder(slot) {
                description = format!("{} Empty for the top folder.", text::with_stop(description));
            }
            let default = settings.order.get(&key);
            let node = writer.argument(
                &schema,
                description.trim().to_owned(),
                default,
                slot.input.place == Place::Body,
            )?;
            properties.insert(slot.name().to_owned(), node);
        }
        if let Some(name) = &self.further {
            properties.insert(
                name.clone(),
                json!({"type": "object", "description": "Other fields to send, if any."}),
            );
        }
        if settings.paging.is_some() && settings.level == Level::Read {
            let description =
                "The next_page_token of the last result. Keep the other arguments the same.";
            properties.insert(
                PAGE_TOKEN.into(),
                json!({"type": "string", "description": description}),
            );
        }
        if settings.level == Level::Read {
            let description = "Fields to return, such as id or author.name; * for all.";
            properties.insert(
                RESPONSE_FIELDS.into(),
                json!({"type": "array", "items": {"type": "string"}, "description": description}),
            );
        }
        let required: Vec<_> = shown
            .iter()
            .filter(|slot| slot.is_required())
            .map(|slot| slot.name())
            .collect();
        let across = operation
            .body
            .as_ref()
            .filter(|_| shown.iter().all(|slot| !slot.input.is_whole_body()));
        let across = across
            .map(|body| spelled::across_properties(&graph.combined(body.schema)))
            .unwrap_or_default();
        let mut root = Map::from_iter([("type".to_owned(), json!("object"))]);
        if !more.is_empty() || !across.is_empty() {
            root.insert(
                "description".into(),
                format!("{more} {across:.1000}").trim().into(),
            );
        }
        root.insert("properties".into(), properties.into());
        if !required.is_empty() {
            root.insert("required".into(), required.into());
        }
        Some(root.into())
    }
}
