//! Inputs that should not pass through an agent: passwords, and switches that reveal secrets.

use std::cell::LazyCell;

use footbridge_api::Place;
use footbridge_app::inputs::{Input, Inputs, passwords};
use footbridge_app::{Dropped, Level, Reason, Settings};
use footbridge_engine::is_filter_on;
use footbridge_redact as redact;

use super::switches::{may_reveal_secrets, reveals_secrets};
use crate::draft::subject::Subject;

/// An owner who switches on one of these wants it for the very password or secret.
const MEANT_FOR_SECRETS: [Reason; 3] = [Reason::Password, Reason::SignIn, Reason::Security];

/// Whether the operation cannot be called without a password.
pub(super) fn needs_password(subject: &Subject<'_>) -> bool {
    let body = subject.operation.body.as_ref();
    let in_body = LazyCell::new(|| {
        let schema = body.map(|body| subject.graph.combined(body.schema));
        schema.map(|schema| schema.required()).unwrap_or_default()
    });
    // An optional body that is useless without its password needs one too.
    let is_required = |input: &Input| {
        input.required || (input.place == Place::Body && in_body.contains(&*input.wire))
    };
    subject.inputs.passing(cannot_do_without).any(is_required)
}

/// Takes optional passwords from the action, and the switches that would reveal secrets.
pub(in crate::draft) fn drop_secret_inputs(subject: &Subject<'_>, settings: &mut Settings) {
    for (key, dropped) in secret_inputs(subject, settings) {
        settings.inputs.entry(key).or_default().dropped = Some(dropped);
    }
}

/// The keys of those inputs, each with how much of it should go.
pub(in crate::draft) fn secret_inputs(
    subject: &Subject<'_>,
    settings: &Settings,
) -> Vec<(String, Dropped)> {
    let reason = settings.left_out.as_ref().map(|why| why.reason);
    if subject.operation.by_hand || reason.is_some_and(|why| MEANT_FOR_SECRETS.contains(&why)) {
        return Vec::new();
    }
    // An action that is off for another reason may need its password all the same.
    if needs_password(subject) {
        return Vec::new();
    }
    let documented = LazyCell::new(|| redact::documented(subject.operation, subject.graph));
    let inputs = subject.inputs;
    let mut found = Vec::new();
    for input in inputs.passing(has_to_do_with_secrets) {
        // A list's filter on a `password` column takes no one's password.
        if input.place == Place::Query && is_filter_on(input, &documented) {
            continue;
        }
        let is_read = settings.level == Level::Read;
        let is_switch = !input.required && reveals_secrets(subject, input, is_read);
        if is_switch || cannot_do_without(input, inputs) {
            found.push((input.key(), Dropped::Input));
        } else if passwords::has_any(&input.wire, &inputs.schema(input)) {
            found.push((input.key(), Dropped::Passwords));
        }
    }
    found
}

pub(in crate::draft) fn has_to_do_with_secrets(input: &Input, inputs: &Inputs<'_>) -> bool {
    passwords::has_any(&input.wire, &inputs.schema(input)) || may_reveal_secrets(input, inputs)
}

fn cannot_do_without(input: &Input, inputs: &Inputs<'_>) -> bool {
    passwords::is_needed(&input.wire, &inputs.schema(input))
}
