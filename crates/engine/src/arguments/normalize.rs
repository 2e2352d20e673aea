//! Values that agents give in more than one way, brought to the one that is checked and sent.

use footbridge_api::{BodyKind, Json, Place};
use footbridge_app::Level;
use footbridge_check::Checker;
use lazy_regex::regex_is_match;
use percent_encoding::percent_decode_str;

use crate::CompiledAction;
use crate::slot::Slot;

/// Formats that no empty text has, though the check leaves some of them to the API.
const NEVER_EMPTY: [&str; 11] = [
    "date",
    "date-time",
    "time",
    "duration",
    "uuid",
    "email",
    "uri",
    "url",
    "hostname",
    "ipv4",
    "ipv6",
];

impl CompiledAction {
    pub(super) fn normalize<'g>(
        &'g self,
        values: &mut [Option<Json<'_>>],
        checker: &mut Checker<'g>,
    ) {
        for (slot, value) in self.slots.iter().zip(values) {
            value.take_if(|value| self.is_blank(slot, value, checker));
            if let Some(given) = value
                && let Some(decoded) = self.decoded(slot, given)
            {
                *given = decoded;
            }
        }
    }

    /// Whether the value is a model's way to give nothing for a parameter.
    fn is_blank<'g>(&'g self, slot: &Slot, value: &Json<'_>, checker: &mut Checker<'g>) -> bool {
        let is_optional_parameter = !matches!(slot.input.place, Place::Path | Place::Body)
            && slot.argument().is_some()
            && !slot.is_required();
        // Without its filter, a deletion could take far more than was meant.
        if value.as_str() != Some("") || !is_optional_parameter || self.level() == Level::Delete {
            return false;
        }
        let schema = self.accepted_by(slot);
        let choices = schema.choices().unwrap_or_default();
        let is_documented = choices.iter().any(|choice| choice.as_str() == Some(""));
        let has_format = schema
            .format()
            .is_some_and(|format| NEVER_EMPTY.contains(&format));
        !is_documented && (has_format || !checker.run(&mut Json::string(""), &schema).is_empty())
    }

    /// The value without the encoding that its docs told the agent to add, since binding adds it.
    fn decoded(&self, slot: &Slot, value: &Json<'_>) -> Option<Json<'static>> {
        let operation = &self.action().operation;
        let is_in_form = slot.input.place == Place::Body
            && !slot.input.is_whole_body()
            && operation
                .body
                .as_ref()
                .is_some_and(|body| body.kind == BodyKind::Form);
        let is_in_pairs = is_in_form || slot.input.place == Place::Query;
        if !is_in_pairs && slot.input.place != Place::Path {
            return None;
        }
        let decode = |value: &Json<'_>| decode(value.as_str()?, is_in_pairs).map(Json::string);
        let decoded = match value {
            Json::Array(items) if items.iter().any(|item| decode(item).is_some()) => Json::Array(
                items
                    .iter()
                    .map(|item| decode(item).unwrap_or_else(|| item.to_static()))
                    .collect(),
            ),
            _ => decode(value)?,
        };
        self.is_told_to_encode(slot).then_some(decoded)
    }

    /// Whether the agent is told to encode the value: by the docs, or by the owner's description,
    /// which is the one that agents read.
    pub(crate) fn is_told_to_encode(&self, slot: &Slot) -> bool {
        let action = self.action();
        let settings = action.settings.inputs.get(&slot.input.key());
        says_to_encode(slot.input.description(&action.operation, &self.app.schemas))
            || settings
                .and_then(|settings| settings.description.as_deref())
                .is_some_and(says_to_encode)
    }
}

fn says_to_encode(description: &str) -> bool {
    let names_encoding = regex_is_match!(
        r"(?ix-u) (^|(?u:[^a-z0-9-])) (ur[il]|percent) [-_\ ]? (encod|escap)
            | \b encodeURI | \b encoded\ (as|for|in)\ (a\ )? url \b
            | (as|with|to|by|using)\ [[:punct:]]? %2F",
        description
    );
    let is_denied = regex_is_match!(
        r"(?ix-u) (\bnot|n't|\bnever|\bno\ need\ to|\bwithout|\bnon) [-\ ] (\w+\ ){0,3}
                (ur[il]|percent) [-_\ ]? (encod|escap)
            | (encoding|escaping)\ is\ not",
        description
    );
    // Of two encodings, the agent's is the first and binding's the second.
    let wants_two = regex_is_match!(
        r"(?i-u)\bdoubl[ey][- ](\w+[- ])?encod|encod\w* (\w+ )?twice",
        description
    );
    names_encoding && !is_denied && !wants_two
}

/// Gives `None` where the text is not encoded. In a query or form, an encoder writes a space as
/// `+`.
fn decode(text: &str, is_in_pairs: bool) -> Option<String> {
    if !text.contains('%') {
        return None;
    }
    let has_bare_percent = regex_is_match!(r"%([^0-9A-Fa-f]|.[^0-9A-Fa-f]|.?$)", text);
    // The escapes in a link that is written out are the link's own.
    if has_bare_percent || text.contains("://") {
        return None;
    }
    let spaced = if is_in_pairs {
        text.replace('+', " ")
    } else {
        text.to_owned()
    };
    Some(percent_decode_str(&spaced).decode_utf8().ok()?.into_owned())
}
