//! Requests that fail: saying why, and trying again where that can help.

use std::time::Duration;

use footbridge_egress::{asked_pause, root_cause};
use genai::webc::Error as WebError;
use serde_json::Value;

use crate::conversation::Answer;
use crate::error::ModelError;

/// The pause before each further attempt, where the provider asks for none of its own.
const PAUSES: [Duration; 3] = [
    Duration::from_millis(500),
    Duration::from_millis(1_500),
    Duration::from_secs(4),
];
/// Someone is waiting, so a provider that asks for a longer pause gets no further attempt.
const LONGEST_PAUSE: Duration = Duration::from_secs(20);
/// A model on a CPU takes minutes over a long tool list.
const ANSWER_MINUTES: u64 = 10;
/// This much of a provider's own message is shown.
const MESSAGE_CHARS: usize = 200;

/// Repeats `attempt` while the model is busy, a few times at most.
pub async fn with_retries<F>(attempt: impl Fn() -> F) -> Result<Answer, ModelError>
where
    F: Future<Output = Result<Answer, ModelError>>,
{
    for usual_pause in PAUSES {
        let outcome = in_time(attempt()).await;
        let Err(ModelError::Busy { asked_pause, .. }) = &outcome else {
            return outcome;
        };
        let pause = asked_pause.unwrap_or(usual_pause);
        if pause > LONGEST_PAUSE {
            return outcome;
        }
        tokio::time::sleep(pause).await;
    }
    in_time(attempt()).await
}

async fn in_time(
    attempt: impl Future<Output = Result<Answer, ModelError>>,
) -> Result<Answer, ModelError> {
    let limit = Duration::from_secs(ANSWER_MINUTES * 60);
    match tokio::time::timeout(limit, attempt).await {
        Ok(outcome) => outcome,
        Err(_) => Err(ModelError::TooSlow {
            minutes: ANSWER_MINUTES,
        }),
    }
}

/// Words the error anew, since the messages of `genai` repeat the whole request, and a provider's
/// can repeat the `key`.
pub fn explain(error: &genai::Error, key: &str) -> ModelError {
    match error {
        genai::Error::WebStream { error, .. } => match error.downcast_ref() {
            Some(inner) => explain(inner, key),
            None => out_of_reach("the connection broke".into()),
        },
        genai::Error::WebModelCall {
            webc_error: WebError::Reqwest(error),
            ..
        } => out_of_reach(root_cause(error)),
        _ => explain_status(error, key),
    }
}

fn out_of_reach(cause: String) -> ModelError {
    ModelError::Busy {
        cause,
        asked_pause: None,
    }
}

fn explain_status(error: &genai::Error, key: &str) -> ModelError {
    let Some(code) = error.status() else {
        return ModelError::Unreadable;
    };
    let mut status = format!("status {}", code.as_u16());
    if let Some(message) = providers_message(error) {
        status += &format!(": {:.MESSAGE_CHARS$}", message.replace(key, "…"));
    }
    match code.as_u16() {
        // A timeout, too many requests, or the server's own trouble.
        408 | 429 | 500.. => ModelError::Busy {
            cause: status,
            asked_pause: error
                .headers()
                .and_then(|headers| asked_pause(code, headers)),
        },
        // A bad request, or one that cannot be processed.
        400 | 422 => ModelError::Rejected { status },
        _ => ModelError::OtherStatus { status },
    }
}

/// Ollama gives `{"error": "..."}`, and the other providers `{"error": {"message": "..."}}`.
fn providers_message(error: &genai::Error) -> Option<String> {
    let body = match error {
        genai::Error::HttpError { body, .. } => body,
        genai::Error::WebModelCall {
            webc_error: WebError::ResponseFailedStatus { body, .. },
            ..
        } => body,
        _ => return None,
    };
    let body: Value = serde_json::from_str(body).ok()?;
    let message = body.pointer("/error/message").or(body.get("error"))?;
    message.as_str().map(str::to_owned)
}
