//! Between a conversation and the types of `genai`, which speaks each provider's own format.

use std::collections::HashMap;

use footbridge_engine::Tool;
use genai::adapter::AdapterKind;
use genai::chat::{
    self, ChatMessage, ChatRequest, ContentPart, MessageContent, StopReason, StreamEnd,
};
use serde_json::Value;

use crate::conversation::{Answer, Message, ToolCall};
use crate::error::ModelError;
use crate::model::Provider;

/// Anthropic's reason for stopping where the model declines, which `genai` has no variant for.
const REFUSAL: &str = "refusal";

pub fn adapter(provider: Provider) -> AdapterKind {
    match provider {
        Provider::OpenAi => AdapterKind::OpenAI,
        Provider::Anthropic => AdapterKind::Anthropic,
        Provider::Gemini => AdapterKind::Gemini,
        Provider::Ollama => AdapterKind::Ollama,
    }
}

pub fn request(system: &str, messages: &[Message], tools: &[Tool]) -> ChatRequest {
    let messages = messages.iter().map(write_message).collect();
    let request = ChatRequest::new(messages).with_system(system);
    if tools.is_empty() {
        return request;
    }
    request.with_tools(tools.iter().map(write_tool))
}

fn write_message(message: &Message) -> ChatMessage {
    match message {
        Message::User(text) => ChatMessage::user(text.clone()),
        Message::Model(answer) => {
            let mut parts = Vec::new();
            if !answer.text.trim().is_empty() {
                parts.push(ContentPart::Text(answer.text.clone()));
            }
            for call in &answer.calls {
                parts.push(ContentPart::ToolCall(write_call(call)));
            }
            ChatMessage::assistant(MessageContent::from_parts(parts))
        }
        Message::Results(results) => {
            let responses = results
                .iter()
                .map(|(call, text)| chat::ToolResponse::from_tool_call(&write_call(call), text));
            ChatMessage::tool(MessageContent::from_tool_responses(responses.collect()))
        }
    }
}

fn write_call(call: &ToolCall) -> chat::ToolCall {
    // Providers take only an object back, whatever the model wrote.
    let arguments = serde_json::from_str(&call.arguments).unwrap_or_default();
    chat::ToolCall {
        call_id: call.id.clone(),
        fn_name: call.name.clone(),
        fn_arguments: Value::Object(arguments),
        thought_signatures: call.signatures.clone(),
    }
}

fn write_tool(tool: &Tool) -> chat::Tool {
    chat::Tool::new(tool.name.clone())
        .with_description(&tool.description)
        .with_schema(tool.input_schema.clone().into())
}

/// Reads an answer that came in one piece.
pub fn read_answer(
    content: MessageContent,
    stop_reason: Option<StopReason>,
) -> Result<Answer, ModelError> {
    // With no content and no reason for stopping, the model has not answered at all.
    if content.is_empty() && stop_reason.is_none() {
        return Err(ModelError::Empty);
    }
    let answer = Answer {
        text: content.joined_texts().unwrap_or_default(),
        calls: read_calls(content),
    };
    require_whole(answer, stop_reason)
}

fn read_calls(content: MessageContent) -> Vec<ToolCall> {
    let read = |call: chat::ToolCall| ToolCall {
        id: call.call_id,
        name: call.fn_name,
        arguments: call.fn_arguments.to_string(),
        signatures: call.thought_signatures,
    };
    content.into_tool_calls().into_iter().map(read).collect()
}

fn require_whole(answer: Answer, stop_reason: Option<StopReason>) -> Result<Answer, ModelError> {
    match stop_reason {
        Some(StopReason::MaxTokens(_)) if answer.calls.is_empty() => Err(ModelError::CutOff),
        Some(StopReason::ContentFilter(_)) => Err(ModelError::Withheld),
        Some(reason) if reason.raw() == REFUSAL => Err(ModelError::Withheld),
        _ => Ok(answer),
    }
}

/// What has come so far of an answer that is streamed.
#[derive(Default)]
pub struct PartialAnswer {
    pub text: String,
    /// Each call's arguments as the model spelt them, by the call's id. `genai` parses them in the
    /// end, which would round a long number.
    spelt_arguments: HashMap<String, String>,
}

impl PartialAnswer {
    /// The providers that stream arguments as text give all of them so far with each chunk.
    pub fn add_call(&mut self, call: chat::ToolCall) {
        if let Value::String(arguments) = call.fn_arguments {
            self.spelt_arguments.insert(call.call_id, arguments);
        }
    }

    pub fn finish(self, end: StreamEnd) -> Result<Answer, ModelError> {
        let mut calls = end.captured_content.map(read_calls).unwrap_or_default();
        for call in &mut calls {
            // Some servers give all calls one id, so the spelling can be that of another call.
            if let Some(spelt) = self.spelt_arguments.get(&call.id)
                && is_same_json(spelt, &call.arguments)
            {
                call.arguments.clone_from(spelt);
            }
        }
        let text = self.text;
        require_whole(Answer { text, calls }, end.captured_stop_reason)
    }
}

fn is_same_json(one: &str, other: &str) -> bool {
    let parse = |text| serde_json::from_str::<Value>(text).ok();
    parse(one) == parse(other)
}

/// The call in an answer that `genai` failed to read. Arguments that are not JSON are the model's
/// own mistake, and so they count as an answer.
pub fn garbled_call(error: &genai::Error) -> Option<Answer> {
    let genai::Error::ChatResponseGeneration { response_body, .. } = error else {
        return None;
    };
    let function = response_body.pointer("/choices/0/message/tool_calls/0/function")?;
    let spelt = function.get("arguments").and_then(Value::as_str);
    let spelt = spelt.unwrap_or_default();
    let arguments = if spelt.trim().is_empty() {
        serde_json::json!({})
    } else {
        serde_json::from_str(spelt).unwrap_or(spelt.into())
    };
    let call = ToolCall {
        id: "call".into(),
        name: function.get("name")?.as_str()?.into(),
        arguments: arguments.to_string(),
        signatures: None,
    };
    Some(Answer {
        text: String::new(),
        calls: vec![call],
    })
}
