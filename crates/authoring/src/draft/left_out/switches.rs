//! Inputs by which a caller asks an API to show what it would otherwise hide.

use footbridge_api::words::{self, any_in, any_pair_in, is_in};
use footbridge_api::{Combined, Json, Types};
use footbridge_app::inputs::{Input, Inputs};

use crate::draft::levels::{any_field, choices_of};
use crate::draft::subject::Subject;

/// A switch such as `include_secrets` has one word of each of these.
const SHOWING: &str = "include show with return expose reveal";
const SECRETS: &str = "secret password credential sensitive";
/// A switch with one of these words asks for what the API would hide.
const UNMASKING: &str = "reveal decrypt decrypted decryption unmask unmasked unredacted";
/// A switch such as `mask_secrets` reveals them when it is turned off.
const HIDING: &str = "mask masked hide redact redacted obfuscate exclude omit censor";
/// Of those, the ones that need no object.
const HIDING_ALONE: &str = "redact redacted obfuscate";
/// The choices of a switch that is written as text.
const ON_AND_OFF: &str = "true false yes no on off 0 1";

/// Inputs whose choices add to an answer, without case or separators.
const EXPANDING: &str = "expand include includes with embed show reveal extrafields";
/// What it takes to pay with a card.
const CARD_SECRETS: &str = "pan cvc cvv";
const CARD_SECRET_PAIRS: &str = "card_number full_number";

/// Records that say how a call is answered, and hold nothing of what a change stores.
const OPTIONS: &str = "options opts flags";

/// Whether the input reveals secrets in some operation. [`reveals_secrets`] says if it does in one.
pub(super) fn may_reveal_secrets(input: &Input, inputs: &Inputs<'_>) -> bool {
    reveals(input, inputs, true, true)
}

pub(super) fn reveals_secrets(subject: &Subject<'_>, input: &Input, is_read: bool) -> bool {
    let is_of_cards = any_in("card", &subject.route.path_words);
    let looks_inside = is_read || is_in(OPTIONS, &words::squash(&input.wire));
    reveals(input, subject.inputs, is_of_cards, looks_inside)
}

/// Whether a read cannot be called without an input that reveals secrets.
pub(super) fn cannot_be_dropped(subject: &Subject<'_>) -> bool {
    let mut revealing = subject.inputs.passing(may_reveal_secrets);
    revealing.any(|input| input.required && reveals_secrets(subject, input, true))
}

fn reveals(input: &Input, inputs: &Inputs<'_>, is_of_cards: bool, looks_inside: bool) -> bool {
    let is_revealing = |name: &str, schema: &Combined<'_>| {
        is_switch(name, schema) || expands_to_secrets(name, schema, is_of_cards)
    };
    let schema = inputs.schema(input);
    is_revealing(&input.wire, &schema)
        || (looks_inside
            && any_field(&input.wire, schema, |field| {
                is_revealing(field.name, field.schema)
            }))
}

fn is_switch(name: &str, schema: &Combined<'_>) -> bool {
    let name = words::split(name);
    let Some(last) = name.last() else {
        return false;
    };
    let names_secrets = any_in(SECRETS, &name);
    let shows = any_in(UNMASKING, &name) || (any_in(SHOWING, &name) && names_secrets);
    let hides = (any_in(HIDING, &name) && names_secrets) || is_in(HIDING_ALONE, &name.concat());
    // One that is off by default can only hide more.
    let can_stop_hiding = hides && schema.default() != Some(&Json::Bool(false));
    if !shows && !can_stop_hiding {
        return false;
    }
    // `show_secrets` is a switch whatever its type, while `decryption_key` and `reveal_at` are not.
    let ends_as_a_switch = is_in(SECRETS, &words::singular(last))
        || is_in(UNMASKING, last)
        || is_in(HIDING_ALONE, last);
    let types = schema.likely_types();
    is_on_or_off(schema) || (ends_as_a_switch && types != Types::OBJECT && types != Types::ARRAY)
}

fn is_on_or_off(schema: &Combined<'_>) -> bool {
    let choices = choices_of(schema);
    let is_one = |choice: &&str| is_in(ON_AND_OFF, &choice.to_lowercase());
    let mut forms = schema.branches().chain([schema.clone()]);
    forms.any(|form| form.likely_types() == Types::BOOLEAN)
        || (!choices.is_empty() && choices.iter().all(is_one))
}

/// `expand=secrets`, and `expand=number` for a card.
fn expands_to_secrets(name: &str, schema: &Combined<'_>, is_of_cards: bool) -> bool {
    if !is_in(EXPANDING, &words::squash(name)) {
        return false;
    }
    let forms = schema.branches().chain([schema.clone()]);
    let in_lists = forms.flat_map(|form| choices_of(&form.items()));
    let mut choices = in_lists.chain(choices_of(schema)).map(words::split);
    choices.any(|choice| {
        let last = choice.last().map(std::slice::from_ref).unwrap_or_default();
        any_in(SECRETS, last)
            || any_in(CARD_SECRETS, last)
            || any_pair_in(CARD_SECRET_PAIRS, &choice)
            || (is_of_cards && choice == ["number"])
    })
}
