//! `NAME_text`: the twin of a base64 input, which takes text and has it encoded.

use footbridge_api::{Combined, Json, Place, Types};
use footbridge_check::{MAX_PROBLEMS, Problem};
use serde_json::{Value, json};

use super::marks::{self, Alphabet, Decoded, Marked};
use crate::compiled::CompiledAction;
use crate::slot::Slot;

const SUFFIX: &str = "_text";

pub(crate) struct TextTwin {
    pub name: String,
    /// The name of the input that takes base64.
    original: String,
    alphabet: Alphabet,
    /// One of the two must be given, which a schema cannot say in a way that every client reads.
    is_required: bool,
}

impl TextTwin {
    /// The twin of a field of `record`, unless the API has a field of that name itself.
    pub fn of_field(record: &Combined<'_>, field: &str) -> Option<Self> {
        let alphabet = marks::documented(record, field)?;
        let twin = Self::new(field, alphabet, record.required().contains(field));
        record.property(&twin.name).is_none().then_some(twin)
    }

    fn new(original: &str, alphabet: Alphabet, is_required: bool) -> Self {
        Self {
            name: format!("{original}{SUFFIX}"),
            original: original.to_owned(),
            alphabet,
            is_required,
        }
    }

    pub fn schema(&self) -> Value {
        let how_many = if self.is_required {
            "exactly"
        } else {
            "at most"
        };
        let description = format!(
            "{} as plain text, which is encoded for you. Give {how_many} one of the two.",
            self.original
        );
        json!({"type": "string", "description": description})
    }

    /// Replaces the twin in `holder` by its original.
    fn encode(&self, holder: &mut Json<'_>, problems: &mut Vec<Problem>) {
        self.refuse_plain_text(holder, problems);
        let Some(given) = holder.remove(&self.name).filter(|given| !given.is_null()) else {
            return;
        };
        // Strict models fill in the one that they do not need with null or an empty text.
        let is_filled = |value: &Json<'_>| !value.is_null() && value.as_str() != Some("");
        let has_original = holder.get(&self.original).is_some_and(is_filled);
        match given.as_str() {
            None => problems.push(Problem::about(&self.name, "must be a string")),
            Some("") if has_original || !self.is_required => {}
            Some(_) if has_original => {
                let message = format!("cannot be given together with {}", self.original);
                problems.push(Problem::about(&self.name, message));
            }
            Some(text) => {
                let encoded = Json::string(self.alphabet.encode(text));
                holder.set(self.original.clone(), encoded);
            }
        }
    }

    /// An agent that has read content as text may well send it back where it came from.
    fn refuse_plain_text(&self, holder: &Json<'_>, problems: &mut Vec<Problem>) {
        // Docs also say "base64" of a data URL and of PEM.
        let is_wrapped =
            |written: &str| written.starts_with("data:") || written.starts_with("-----");
        if let Some(written) = holder.get(&self.original).and_then(Json::as_str)
            && !is_wrapped(written)
            && matches!(marks::decode(written), Decoded::NotBase64)
            && problems.len() <= MAX_PROBLEMS
        {
            let message = format!("is not base64. Give text as {}", self.name);
            problems.push(Problem::about(&self.original, message));
        }
    }
}

/// What the description of a base64 input ends with.
pub(crate) fn pointer_to_twin(description: String, twin: &TextTwin) -> String {
    let before = footbridge_app::text::with_stop(description);
    let whole = format!("{before} For text, give {} instead.", twin.name);
    whole.trim_start().to_owned()
}

impl CompiledAction {
    pub(crate) fn text_twin(&self, slot: &Slot) -> Option<TextTwin> {
        if slot.input.place != Place::Body || slot.takes_any_value {
            return None;
        }
        let alphabet = marks::documented(&self.body_schema()?, &slot.input.wire)?;
        let twin = TextTwin::new(slot.argument()?, alphabet, slot.is_required());
        self.slot_named(&twin.name).is_none().then_some(twin)
    }

    fn body_schema(&self) -> Option<Combined<'_>> {
        let body = self.action().operation.body.as_ref()?;
        Some(self.app.schemas.combined(body.schema))
    }

    /// Replaces each twin among an agent's arguments, at any depth, by its original.
    pub(crate) fn encode_twins(&self, given: &mut Json<'_>, problems: &mut Vec<Problem>) {
        for slot in self.slots_in(Place::Body) {
            if let Some(twin) = self.text_twin(slot) {
                twin.encode(given, problems);
            } else if let Some(value) = slot.argument().and_then(|name| given.get_mut(name)) {
                let schema = self.accepted_by(slot);
                // Some clients send an object as its JSON text.
                if let Some(text) = value.as_str().filter(|text| text.starts_with(['{', '[']))
                    && !schema.likely_types().has(Types::STRING)
                    && let Ok(parsed) = Json::parse(text)
                {
                    *value = parsed.to_static();
                }
                encode_within(value, &schema, problems);
            }
        }
    }

    /// The body as a person is shown it: its base64 as the text that it spells.
    pub(crate) fn readable_body(&self, body: Option<&Json<'_>>) -> Option<Json<'static>> {
        let mut body = body?.to_static();
        make_readable(&mut body, &self.body_schema()?);
        Some(body)
    }
}

fn encode_within(value: &mut Json<'_>, schema: &Combined<'_>, problems: &mut Vec<Problem>) {
    let members = value.members().iter();
    let texts = members.filter(|(_, member)| !member.is_object() && !member.is_array());
    let originals = texts.map(|(name, _)| name.strip_suffix(SUFFIX).unwrap_or(name));
    let mut twins: Vec<_> = originals
        .filter_map(|original| TextTwin::of_field(schema, original))
        .collect();
    twins.sort_by(|one, other| one.name.cmp(&other.name));
    twins.dedup_by(|one, other| one.name == other.name);
    for twin in twins {
        twin.encode(value, problems);
    }
    for_each_part(value, schema, |part, schema| {
        encode_within(part, schema, problems);
    });
}

fn make_readable(value: &mut Json<'_>, schema: &Combined<'_>) {
    if let Some(marked) = Marked::in_record(value)
        && let Some(written) = value.get(&marked.content).and_then(Json::as_str)
        && let Decoded::Text(text) = marks::decode(written)
    {
        marked.replace_by_text(value, text);
    } else if let Json::Object(members) = value {
        for (name, member) in members {
            if let Some(written) = member.as_str()
                && marks::documented(schema, name).is_some()
            {
                *member = readable(written);
            }
        }
    }
    for_each_part(value, schema, make_readable);
}

/// What is not text becomes a record, so that no text can pass for it.
fn readable(written: &str) -> Json<'static> {
    let (label, value) = match marks::decode(written) {
        Decoded::Text(text) => return Json::string(text),
        Decoded::Bytes(size) => ("is_not_text_and_has_bytes", Json::count(size as u64)),
        Decoded::NotBase64 => ("is_not_base64_but", Json::string(written.to_owned())),
    };
    Json::Object(vec![(label.into(), value)])
}

/// A field's schema, unless the record's alternatives describe it differently.
fn field_of<'g>(record: &Combined<'g>, name: &str) -> Option<Combined<'g>> {
    if let Some(field) = record.property(name) {
        return Some(field);
    }
    let mut fields = record.branches().filter_map(|form| form.property(name));
    let first = fields.next()?;
    fields
        .all(|other| other.ids() == first.ids())
        .then_some(first)
}

/// Visits the items of a list, or the documented fields of a record that have parts themselves.
fn for_each_part(
    value: &mut Json<'_>,
    schema: &Combined<'_>,
    mut visit: impl FnMut(&mut Json<'_>, &Combined<'_>),
) {
    match value {
        Json::Array(items) => {
            let mut lists = schema.branches().map(|branch| branch.items());
            let item_schema = lists.find(Combined::has_properties);
            let item_schema = item_schema.unwrap_or_else(|| schema.items());
            for item in items {
                visit(item, &item_schema);
            }
        }
        Json::Object(members) => {
            for (name, member) in members {
                if (member.is_object() || member.is_array())
                    && let Some(field) = field_of(schema, name)
                {
                    visit(member, &field);
                }
            }
        }
        _ => {}
    }
}
