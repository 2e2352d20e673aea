//! Writes an action's tool at the fullest detail that fits.

use footbridge_api::{Place, Types};
use footbridge_app::{Level, PAGE_TOKEN, RESPONSE_FIELDS, text};
use serde_json::{Map, Value, json};

use super::definition::{DESCRIPTION_LIMIT, Tool, size};
use super::detail::Detail;
use super::portable::Writer;
use super::spelled;
use crate::compiled::CompiledAction;
use crate::slot::Slot;

/// Past this size one client drops a schema's descriptions.
const SCHEMA_AIM: usize = 5_000;
/// Past 16,384 bytes another drops the tool. The rest is room for a client that adds spaces.
const SCHEMA_LIMIT: usize = 14_500;
/// What a tool's description has no room for goes in its schema's, up to this many characters.
const OVERFLOW_LIMIT: usize = 2 * DESCRIPTION_LIMIT;
/// Characters for the rules that tie a body's fields together.
const BODY_RULES_LIMIT: usize = 1_000;

const ABOUT_PAGE_TOKEN: &str = "The next_page_token of the last result. Keep the other arguments \
    the same.";
const ABOUT_RESPONSE_FIELDS: &str = "Fields to return, such as id or author.name; * for all.";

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
        let settings = &self.action().settings;
        let (description, rest) = text::split_at_sentence(&settings.description, DESCRIPTION_LIMIT);
        let (overflow, _) = text::split_at_sentence(rest, OVERFLOW_LIMIT);
        let schema = self.schema_within(aim, overflow);
        let mut tool = Tool::new(&settings.name, description, schema, settings.level);

        let method = self.action().operation.method.as_str();
        let replaces = matches!(method, "PUT" | "PATCH") || settings.name.starts_with("update_");
        tool.annotations.destructive_hint |= settings.level == Level::Write && replaces;
        tool.annotations.idempotent_hint |= matches!(method, "PUT" | "DELETE");
        tool
    }

    fn schema_within(&self, aim: usize, note: &str) -> Value {
        let mut writer = Writer::default();
        let shown: Vec<_> = self.listed_slots().collect();
        for detail in Detail::LADDER {
            let room = if detail.is_last_resort {
                SCHEMA_LIMIT
            } else {
                aim.min(SCHEMA_AIM)
            };
            if least_size(&shown) <= room
                && let Some(schema) = self.schema(&mut writer, detail, &shown, note)
                && size(&schema) <= room
            {
                return schema;
            }
        }
        self.schema_of_the_first(&mut writer, shown)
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
            // A quarter goes in each round, so that even thousands take few rounds.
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

    /// Gives `None` where the schema at this detail is far too large to finish.
    fn schema<'a>(
        &'a self,
        writer: &mut Writer<'a>,
        detail: Detail,
        shown: &[&'a Slot],
        note: &str,
    ) -> Option<Value> {
        writer.start(detail);
        let mut properties = Map::new();
        for slot in shown {
            let description = self.argument_description(slot, writer);
            let default = self.action().settings.order.get(&slot.input.key());
            let can_be_null = slot.input.place == Place::Body;
            writer.drops_passwords = slot.drops_passwords;
            let node = writer.argument(&self.schema_of(slot), description, default, can_be_null)?;
            properties.insert(slot.name().to_owned(), node);
        }
        self.add_built_in_arguments(&mut properties);

        let mut root = Map::from_iter([("type".to_owned(), json!("object"))]);
        let rules = self.body_rules(shown);
        if !note.is_empty() || !rules.is_empty() {
            let description = format!("{note} {rules:.BODY_RULES_LIMIT$}");
            root.insert("description".into(), description.trim().into());
        }
        root.insert("properties".into(), properties.into());
        let required = shown.iter().filter(|slot| slot.is_required());
        let required: Vec<_> = required.map(|slot| slot.name()).collect();
        if !required.is_empty() {
            root.insert("required".into(), required.into());
        }
        Some(root.into())
    }

    /// The owner's words or the docs', with what an agent could not tell from them.
    fn argument_description<'a>(&'a self, slot: &Slot, writer: &mut Writer<'a>) -> String {
        let operation = &self.action().operation;
        let graph = &self.app.schemas;
        let input = &slot.input;
        let edits = self.action().settings.inputs.get(&input.key());
        let mut description = match edits.and_then(|edits| edits.description.clone()) {
            Some(edited) => edited,
            None => writer.prose(input.description(operation, graph), 0),
        };
        if input.is_deprecated(operation, graph)
            && !description.to_lowercase().contains("deprecated")
        {
            description.insert_str(0, "Deprecated. ");
        }
        if input.is_whole_body()
            && input.schema(graph).likely_types() == Types::STRING
            && let Some(body) = &operation.body
            && body.media_type != "text/plain"
        {
            let before = text::with_stop(description);
            description = format!("{before} Sent as {}.", body.media_type);
        }
        if self.has_top_folder(slot) {
            description = format!("{} Empty for the top folder.", text::with_stop(description));
        }
        description.trim().to_owned()
    }

    fn add_built_in_arguments(&self, properties: &mut Map<String, Value>) {
        if let Some(name) = &self.further {
            let schema = json!({"type": "object", "description": "Other fields to send, if any."});
            properties.insert(name.clone(), schema);
        }
        if self.level() != Level::Read {
            return;
        }
        if self.paging().is_some() {
            let schema = json!({"type": "string", "description": ABOUT_PAGE_TOKEN});
            properties.insert(PAGE_TOKEN.into(), schema);
        }
        let schema = json!({
            "type": "array",
            "items": {"type": "string"},
            "description": ABOUT_RESPONSE_FIELDS,
        });
        properties.insert(RESPONSE_FIELDS.into(), schema);
    }

    /// The rules across the fields of a body that is not one argument of its own.
    fn body_rules(&self, shown: &[&Slot]) -> String {
        match &self.action().operation.body {
            Some(body) if !shown.iter().any(|slot| slot.input.is_whole_body()) => {
                spelled::across_properties(&self.app.schemas.combined(body.schema))
            }
            _ => String::new(),
        }
    }
}
