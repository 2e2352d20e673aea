//! What goes into the call path, and what comes out.

use std::time::Duration;

use footbridge_api::Json;
use footbridge_engine::{Content, ToolResult};

use crate::approvals::{ApprovalRequest, LIFETIME};

pub const MAX_ARGUMENT_BYTES: usize = 1 << 20;

#[derive(Clone, Copy)]
pub struct Call<'c> {
    pub tool: &'c str,
    /// JSON, exactly as the client wrote it.
    pub arguments: &'c str,
    pub consent: Consent<'c>,
}

/// Where a call stands with the person behind it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Consent<'c> {
    CannotAsk,
    CanAsk,
    /// The person is at the console or the terminal, so no other page is needed.
    Present,
    Answered {
        ticket: &'c str,
        answer: FormAnswer,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FormAnswer {
    Yes,
    No,
    /// The client declined or closed the form. Some do so without showing it.
    Dismissed,
}

impl FormAnswer {
    pub fn yes_if(is_approved: bool) -> Self {
        if is_approved { Self::Yes } else { Self::No }
    }
}

impl Consent<'_> {
    pub(super) fn is_answer(self) -> bool {
        matches!(self, Self::Answered { .. })
    }
}

pub enum Outcome {
    Done(ToolResult),
    /// Ask the person, then make the same call again with their answer.
    Ask(Box<Question>),
    UnknownTool(String),
}

impl Outcome {
    /// For a front end that shows a call's end as one text.
    pub fn into_text(self) -> String {
        match self {
            Self::Done(result) => match result.content {
                Content::Text(text) => text,
                Content::Image { .. } => "The API answered with an image.".into(),
                Content::File { .. } => "The API answered with a file.".into(),
            },
            Self::Ask(question) => question.message,
            Self::UnknownTool(message) => message,
        }
    }
}

pub struct Question {
    pub waiting: ApprovalRequest,
    pub message: String,
    pub ticket: String,
}

impl Question {
    pub const LIFETIME: Duration = LIFETIME;
}

/// The outcome of a call that a stage ends early.
pub(super) type Stop = Outcome;

pub(super) fn refuse(message: impl Into<String>) -> Stop {
    Outcome::Done(ToolResult::error(message))
}

pub(super) fn parse_arguments(arguments: &str) -> Result<Json<'_>, Stop> {
    if arguments.len() > MAX_ARGUMENT_BYTES {
        return Err(refuse(
            "The call was not run: its arguments are too large. The limit is 1 MB.",
        ));
    }
    Json::parse(arguments)
        .map_err(|error| refuse(format!("The arguments cannot be read: {error}.")))
}
