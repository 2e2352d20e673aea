//! Words the question about a call: what is at stake, and what the person should beware of.

use footbridge_app::{Decision, Level};
use footbridge_domain::{hex, random};
use footbridge_engine::{Previewed, Request};

use super::context::CallContext;
use crate::approvals::{self, ApprovalRequest};

/// `is_asked_again`: the person approved the call, and its preview has changed since.
pub(super) fn question(
    context: CallContext<'_>,
    request: &Request,
    preview: Option<Previewed>,
    is_asked_again: bool,
) -> ApprovalRequest {
    let action = context.action;
    let mut stakes = Vec::new();
    if is_asked_again {
        stakes.push("What you were shown has changed since, so you are asked again.".to_owned());
    }
    stakes.push(what_it_does(action.level()).to_owned());
    let lost = action.lost_fields(request);
    if !lost.is_empty() {
        let lost = lost.join(", ");
        stakes.push(format!(
            "It replaces the whole record, so these hidden fields may be lost: {lost}."
        ));
    }
    match &preview {
        None if action.action().settings.preview.is_some() => {
            stakes.push("Its preview could not be read.".to_owned())
        }
        Some(preview) if !preview.missing.is_empty() => {
            let missing = preview.missing.join(", ");
            stakes.push(format!(
                "Its preview lacks {missing}, so a change there would go unnoticed."
            ));
        }
        _ => {}
    }
    ApprovalRequest {
        serial: hex(&random::<8>().unwrap_or_default()),
        caller: context.access.caller.name.clone(),
        app: context.live.release.app().settings.name.clone(),
        action: action.name().to_owned(),
        level: action.level(),
        stakes: stakes.join(" "),
        request: request.describe(),
        fingerprint: Some(request.fingerprint()),
        preview,
        standing_key: standing_key(context),
        is_approved: None,
    }
}

fn what_it_does(level: Level) -> &'static str {
    match level {
        Level::Delete => "It deletes something.",
        Level::Confirm => "It may move money, change who has access, or be hard to take back.",
        Level::Read | Level::Write => "It changes something.",
    }
}

/// What "always allow" is remembered under. Only a person can choose it, only for an ordinary
/// change, and not against an agent that insists on asking.
pub(super) fn standing_key(context: CallContext<'_>) -> Option<String> {
    let access = context.access;
    let may_stand = context.action.level() == Level::Write
        && access.policy.write == Decision::Allow
        && !access.caller.is_service;
    if !may_stand {
        return None;
    }
    Some(approvals::standing_key(
        &access.caller.id,
        &access.app.id,
        context.action.action(),
    ))
}
