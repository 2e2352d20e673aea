//! Inputs that should not pass through an agent: passwords, and switches that reveal secrets.

use std::cell::LazyCell;

use footbridge_api::words::{self, any_in};
use footbridge_api::{Place, Types};
use footbridge_app::inputs::{Input, Inputs, passwords};
use footbridge_app::{Dropped, Reason, Settings};
use footbridge_engine::is_filter_on;
use footbridge_redact as redact;

use crate::draft::subject::Subject;

/// An owner who switches on one of these wants it for the very password or secret.
const MEANT_FOR_SECRETS: [Reason; 3] = [Reason::Password, Reason::SignIn, Reason::Security];

/// A switch such as `include_secrets` has one word of each of these.
const SHOWING: &str = "include show with return expose reveal";
const SECRETS: &str = "secret password credential sensitive";
/// A switch with one of these words asks for what the API would hide.
const UNMASKING: &str = "reveal decrypt decrypted decryption unmask unmasked unredacted";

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
        let is_useless = cannot_do_without(input, inputs) || reveals_secrets(input, inputs);
        let dropped = if is_useless {
            Dropped::Input
        } else {
            Dropped::Passwords
        };
        found.push((input.key(), dropped));
    }
    found
}

pub(in crate::draft) fn has_to_do_with_secrets(input: &Input, inputs: &Inputs<'_>) -> bool {
    passwords::has_any(&input.wire, &inputs.schema(input)) || reveals_secrets(input, inputs)
}

fn cannot_do_without(input: &Input, inputs: &Inputs<'_>) -> bool {
    passwords::is_needed(&input.wire, &inputs.schema(input))
}

fn reveals_secrets(input: &Input, inputs: &Inputs<'_>) -> bool {
    if input.required || inputs.schema(input).likely_types() != Types::BOOLEAN {
        return false;
    }
    let name = words::split(&input.wire);
    any_in(UNMASKING, &name) || (any_in(SHOWING, &name) && any_in(SECRETS, &name))
}
