//! The form with which a client asks its user about a call, and the user's answer.

use footbridge_runtime::{Consent, Question};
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
        is_approved: answer.is_ok_and(|answer| is_approval(&answer)),
    })
}

pub(crate) fn form(question: &Question) -> Result<ElicitRequestParams, ErrorData> {
    let schema = ElicitationSchema::builder().required_bool_with(APPROVE, |field| {
        field.title("Send this request").with_default(false)
    });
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
pub(crate) fn is_approval(answer: &ElicitResult) -> bool {
    let ticked = answer.content.as_ref().and_then(|form| form.get(APPROVE));
    answer.action == ElicitationAction::Accept && ticked == Some(&true.into())
}
