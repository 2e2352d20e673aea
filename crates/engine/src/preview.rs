//! What a read shows of the thing that a call is about to change.

use footbridge_api::{Json, words};
use footbridge_app::Level;
use footbridge_app::preview::source_of;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::shape::ResponseBody;
use crate::{CheckedArguments, CompiledAction, Release, fields};

const MAX_ROWS: usize = 20;
/// Words in the names of fields that can differ in every answer.
const RESTLESS: &str = "time timestamp now request trace nonce seen took elapsed";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PreviewRow {
    pub field: String,
    pub now: String,
    /// What the call would make it.
    pub new: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Previewed {
    pub rows: Vec<PreviewRow>,
    /// The chosen fields that the answer lacks.
    #[serde(default)]
    pub missing: Vec<String>,
    /// Of the values whose change means asking again.
    pub print: [u8; 16],
}

impl Release {
    /// The read that previews this call, with its arguments.
    pub fn preview_call(
        &self,
        change: &CompiledAction,
        arguments: &CheckedArguments<'_>,
    ) -> Option<(&CompiledAction, Json<'static>)> {
        let read = self
            .compiled(
                self.app()
                    .previewer(change.action().settings.preview.as_ref()?)?
                    .0,
            )
            .filter(|read| read.level() == Level::Read)?;
        let given: Vec<_> = change.slots.iter().map(|slot| &slot.input).collect();
        let mut values = Json::Object(Vec::new());
        let listed = read.slots.iter().filter(|slot| slot.is_listed());
        for (name, wanted) in listed.map(|slot| (slot.name(), &slot.input)) {
            let Some(input) = source_of(change.action(), &given, read.action(), wanted) else {
                continue;
            };
            let parameter = change
                .slots
                .iter()
                .zip(&arguments.parameters)
                .find(|(slot, _)| slot.input.key() == input.key())
                .and_then(|(_, value)| value.as_ref());
            let value = parameter.or_else(|| arguments.body.as_ref()?.get(&input.wire));
            // As text, a value fits the read whether it takes a number or a string.
            value.into_iter().for_each(|value| {
                values.set(
                    name.to_owned(),
                    value
                        .scalar_text()
                        .map_or(value.to_static(), |text| Json::string(text.to_owned())),
                )
            });
        }
        Some((read, values))
    }
}

impl CompiledAction {
    pub fn previewed(&self, arguments: &CheckedArguments<'_>, body: &ResponseBody) -> Previewed {
        let answer = match body {
            ResponseBody::Json(value) => value,
            ResponseBody::Text(_) | ResponseBody::Bytes(_) => &Json::Null,
        };
        let chosen = self
            .action()
            .settings
            .preview
            .as_ref()
            .map(|preview| preview.fields.clone())
            .unwrap_or_default();
        let body = arguments.body.clone().unwrap_or_default();
        let changed: Vec<_> = body
            .members()
            .iter()
            .map(|(name, _)| name.to_string())
            .filter(|name| answer.get(name).is_some())
            .collect();
        let is_telling = |(name, value): &&(std::borrow::Cow<'_, str>, Json<'_>)| {
            value.scalar_text().is_some_and(|text| !text.is_empty())
                && !words::any_in(RESTLESS, &words::split(name))
        };
        let others: Vec<_> = answer
            .members()
            .iter()
            .filter(|_| chosen.is_empty())
            .filter(is_telling)
            .map(|(name, _)| name.to_string())
            .take(6)
            .collect();
        let watched = [&chosen, &changed]
            .into_iter()
            .find(|fields| !fields.is_empty())
            .unwrap_or(&others);
        let names: indexmap::IndexSet<_> = watched.iter().chain(&changed).chain(&others).collect();
        let text = |holder: &Json<'_>, field: &str| fields::at(holder, field).map(Json::to_text);
        let short = |text: String| {
            if text.chars().nth(300).is_some() {
                format!("{text:.300}…")
            } else {
                text
            }
        };
        let row = |field: &String| PreviewRow {
            now: text(answer, field).map_or("(not given)".into(), short),
            new: text(&body, field).map(short),
            field: format!("{field:.80}"),
        };
        let watched_values: Vec<_> = watched.iter().map(|field| text(answer, field)).collect();
        let print = Sha256::digest(serde_json::to_vec(&watched_values).unwrap_or_default());
        Previewed {
            rows: names.into_iter().take(MAX_ROWS).map(row).collect(),
            missing: chosen
                .iter()
                .filter(|field| text(answer, field).is_none())
                .map(|field| format!("{field:.80}"))
                .collect(),
            print: print.first_chunk().copied().unwrap_or_default(),
        }
    }
}
