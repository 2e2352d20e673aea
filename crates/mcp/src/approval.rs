//! The form with which a client asks its user about a call, and the user's answer.

use footbridge_runtime::{Consent, FormAnswer, Question};
use rmcp::ErrorData;
use rmcp::model::{
    CallToolRequestParams, ElicitRequestParams, ElicitResult, ElicitationAction,
    ElicitationCapability, ElicitationSchema,
};

/// The key of our one input request, and the name of its form's one field.
pub(crate) const APPROVE: &str = "approve";

/// The consent of a call that nobody has been asked about. A client that names no mode means
/// forms.
pub(crate) fn first_consent(modes: Option<&ElicitationCapability>) -> Consent<'static> {
    if modes.is_some_and(|modes| modes.form.is_some() || modes.url.is_none()) {
        Consent::CanAsk
    } else {
        Consent::CannotAsk
    }
}

/// The answer that a stateless client sends along when it repeats a call.
pub(crate) fn answer_in(request: &CallToolRequestParams) -> Option<Consent<'_>> {
    let ticket = request.request_state.as_ref()?;
    let answer = request.input_responses.as_ref()?.get(APPROVE)?;
    let answer = serde_json::from_value(answer.clone());
    Some(Consent::Answered {
        ticket,
        answer: answer.map_or(FormAnswer::Dismissed, |answer| answer_of(&answer)),
    })
}

pub(crate) fn form(question: &Question) -> Result<ElicitRequestParams, ErrorData> {
    let title = match question.waiting.calls().len() {
        1 => "Send this request",
        _ => "Send these requests",
    };
    let schema = ElicitationSchema::builder()
        .required_bool_with(APPROVE, |field| field.title(title).with_default(false));
    let requested_schema = schema
        .build()
        .map_err(|error| ErrorData::internal_error(error, None))?;
    Ok(ElicitRequestParams::FormElicitationParams {
        meta: None,
        message: question.message.clone(),
        requested_schema,
    })
}

/// Some clients accept a form by themselves, with nothing in it, so its box must be ticked too.
pub(crate) fn answer_of(answer: &ElicitResult) -> FormAnswer {
    let ticked = answer.content.as_ref().and_then(|form| form.get(APPROVE));
    match ticked.and_then(|ticked| ticked.as_bool()) {
        Some(is_ticked) if answer.action == ElicitationAction::Accept => {
            FormAnswer::yes_if(is_ticked)
        }
        _ => FormAnswer::Dismissed,
    }
}
