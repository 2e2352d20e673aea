//! What a read shows of the thing that a call is about to change.

use footbridge_api::json::Member;
use footbridge_api::{Json, words};
use footbridge_app::Level;
use footbridge_app::inputs::Input;
use footbridge_app::preview::source_of;
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::shape::ResponseBody;
use crate::stable_text::quoted_option;
use crate::{CheckedArguments, CompiledAction, Release, fields};

// A preview stands in a question, which a person should take in at a glance.
const MAX_ROWS: usize = 20;
const MAX_TELLING_FIELDS: usize = 6;
const MAX_NAME_LENGTH: usize = 80;
const MAX_VALUE_LENGTH: usize = 300;

/// Words in the names of fields that can differ in every answer.
const VOLATILE: &str = "time timestamp now request trace nonce seen took elapsed";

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
    /// A fingerprint of the values whose change means asking again.
    pub print: [u8; 16],
}

impl Release {
    /// The read that previews this call, with its arguments.
    pub fn preview_call(
        &self,
        change: &CompiledAction,
        arguments: &CheckedArguments<'_>,
    ) -> Option<(&CompiledAction, Json<'static>)> {
        let preview = change.action().settings.preview.as_ref()?;
        let (position, _) = self.app().with_id(&preview.read)?;
        let read = self
            .compiled(position)
            .filter(|read| read.level() == Level::Read)?;

        let given: Vec<_> = change.slots.iter().map(|slot| &slot.input).collect();
        let mut values = Json::Object(Vec::new());
        for wanted in read.listed_slots() {
            let source = source_of(change.action(), &given, read.action(), &wanted.input);
            let Some(value) = source.and_then(|input| change.value_of(input, arguments)) else {
                continue;
            };
            // As text, a value fits the read whether it takes a number or a string.
            let value = match value.scalar_text() {
                Some(text) => Json::string(text.to_owned()),
                None => value.to_static(),
            };
            values.set(wanted.name().to_owned(), value);
        }
        Some((read, values))
    }
}

impl CompiledAction {
    /// What to show of the preview's answer, beside what this call would change.
    pub fn previewed(&self, arguments: &CheckedArguments<'_>, body: &ResponseBody) -> Previewed {
        let answer = match body {
            ResponseBody::Json(value) => value,
            ResponseBody::Text(_) | ResponseBody::Bytes(_) => &Json::Null,
        };
        let sent = arguments.body.as_ref().unwrap_or(&Json::Null);
        let preview = self.action().settings.preview.as_ref();
        let chosen: Vec<_> = preview
            .iter()
            .flat_map(|preview| &preview.fields)
            .map(String::as_str)
            .collect();
        let mut changed: Vec<_> = sent.members().iter().map(|(name, _)| &**name).collect();
        changed.retain(|name| answer.get(name).is_some());
        let telling = if chosen.is_empty() {
            telling_fields(answer)
        } else {
            Vec::new()
        };

        let watched = if !chosen.is_empty() {
            &chosen
        } else if !changed.is_empty() {
            &changed
        } else {
            &telling
        };
        let shown: IndexSet<_> = watched.iter().chain(&changed).chain(&telling).collect();
        let row = |field: &&str| PreviewRow {
            now: text_at(answer, field).map_or("(not given)".into(), shortened),
            new: text_at(sent, field).map(shortened),
            field: format!("{field:.MAX_NAME_LENGTH$}"),
        };
        let missing = chosen
            .iter()
            .filter(|field| fields::at(answer, field).is_none());
        Previewed {
            rows: shown.into_iter().take(MAX_ROWS).map(row).collect(),
            missing: missing
                .map(|field| format!("{field:.MAX_NAME_LENGTH$}"))
                .collect(),
            print: fingerprint(answer, watched),
        }
    }

    fn value_of<'a>(
        &self,
        input: &Input,
        arguments: &'a CheckedArguments<'a>,
    ) -> Option<&'a Json<'a>> {
        let key = input.key();
        let position = self.slots.iter().position(|slot| slot.input.key() == key)?;
        match arguments.parameters.get(position) {
            Some(Some(parameter)) => Some(parameter),
            _ => arguments.body.as_ref()?.get(&input.wire),
        }
    }
}

/// The first fields by which a person could recognise the record.
fn telling_fields<'a>(answer: &'a Json<'_>) -> Vec<&'a str> {
    let is_telling = |(name, value): &&Member<'_>| {
        let has_text = value.scalar_text().is_some_and(|text| !text.is_empty());
        has_text && !words::any_in(VOLATILE, &words::split(name))
    };
    let telling = answer.members().iter().filter(is_telling);
    telling
        .map(|(name, _)| &**name)
        .take(MAX_TELLING_FIELDS)
        .collect()
}

fn text_at(holder: &Json<'_>, field: &str) -> Option<String> {
    fields::at(holder, field).map(Json::to_text)
}

fn shortened(text: String) -> String {
    if text.chars().nth(MAX_VALUE_LENGTH).is_none() {
        return text;
    }
    format!("{text:.MAX_VALUE_LENGTH$}…")
}

/// It is stored with a question that waits, so its form must stay as it is.
fn fingerprint(answer: &Json<'_>, watched: &[&str]) -> [u8; 16] {
    let values: Vec<_> = watched
        .iter()
        .map(|field| quoted_option(text_at(answer, field).as_deref()))
        .collect();
    let hash = Sha256::digest(format!("[{}]", values.join(", ")));
    hash.first_chunk().copied().unwrap_or_default()
}
