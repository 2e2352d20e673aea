//! Asking one of the operator's models, through the address guard.

use std::sync::atomic::{AtomicU64, Ordering};

use footbridge_egress::{Destination, Grants};
use footbridge_engine::Tool;
use futures_util::StreamExt;
use genai::chat::{ChatOptions, ChatRequest, ChatStreamEvent, JsonSpec, Usage};
use genai::resolver::{AuthData, Endpoint};
use genai::{ModelIden, ServiceTarget};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::conversation::{Answer, Message, Tokens};
use crate::error::ModelError;
use crate::failures::{explain, with_retries};
use crate::model::Model;
use crate::wire::{self, PartialAnswer};

/// The longest answer that a model is allowed.
const MAX_ANSWER_TOKENS: u32 = 4_096;
/// A stream is given up at this length, in case its server ignores the limit on tokens.
const MAX_ANSWER_BYTES: usize = 200_000;
/// `genai` wants a key even for a server that needs none.
const PLACEHOLDER_KEY: &str = "no-key";

/// A model that is ready to be asked. It counts the tokens that it uses.
pub struct Speaker {
    pub name: String,
    client: genai::Client,
    target: ServiceTarget,
    key: String,
    input_tokens: AtomicU64,
    output_tokens: AtomicU64,
}

impl Speaker {
    /// Fails where the guard refuses the model's address. Nothing is sent yet.
    pub fn new(model: &Model, key: Option<&str>) -> Result<Self, ModelError> {
        let endpoint = model.endpoint()?;
        let destination = Destination::new(&endpoint, &Grants::from(model.grants.clone()))?;
        let guarded_client = destination.client().map_err(no_client)?;
        let client = genai::Client::builder()
            .with_reqwest(guarded_client.clone())
            .build()
            .map_err(no_client)?;
        let key = key.unwrap_or(PLACEHOLDER_KEY).to_owned();
        let target = ServiceTarget {
            endpoint: Endpoint::from_owned(endpoint.as_str()),
            auth: AuthData::from_single(&key),
            model: ModelIden::new(wire::adapter(model.provider), model.id.clone()),
        };
        Ok(Self {
            name: model.name.clone(),
            client,
            target,
            key,
            input_tokens: AtomicU64::new(0),
            output_tokens: AtomicU64::new(0),
        })
    }

    /// The tokens that all answers so far have used.
    pub fn tokens(&self) -> Tokens {
        Tokens {
            input: self.input_tokens.load(Ordering::Relaxed),
            output: self.output_tokens.load(Ordering::Relaxed),
        }
    }

    pub async fn ask(
        &self,
        system: &str,
        messages: &[Message],
        tools: &[Tool],
    ) -> Result<Answer, ModelError> {
        let request = wire::request(system, messages, tools);
        self.send(&request, ChatOptions::default()).await
    }

    /// Like [`Self::ask`], but `on_text` is given all the text so far, each time that it grows.
    pub async fn stream(
        &self,
        system: &str,
        messages: &[Message],
        tools: &[Tool],
        on_text: &(dyn Fn(&str) + Sync),
    ) -> Result<Answer, ModelError> {
        let request = wire::request(system, messages, tools);
        let options = ChatOptions::default()
            .with_max_tokens(MAX_ANSWER_TOKENS)
            .with_capture_usage(true)
            .with_capture_content(true)
            .with_capture_tool_calls(true);
        with_retries(|| self.stream_once(&request, &options, on_text)).await
    }

    /// Asks for JSON that fits `schema`. Not every server can hold a model to a schema, so `system`
    /// must describe the shape too, and a server that rejects the schema is asked again without it.
    pub(crate) async fn ask_for<T: DeserializeOwned>(
        &self,
        system: &str,
        question: String,
        schema: Value,
    ) -> Result<T, ModelError> {
        let request = wire::request(system, &[Message::User(question)], &[]);
        let strict = ChatOptions::default().with_response_format(JsonSpec::new("answer", schema));
        let answer = match self.send(&request, strict).await {
            Err(ModelError::Rejected { .. }) => self.send(&request, ChatOptions::default()).await?,
            outcome => outcome?,
        };
        first_object(&answer.text).ok_or(ModelError::WrongForm)
    }

    async fn send(
        &self,
        request: &ChatRequest,
        options: ChatOptions,
    ) -> Result<Answer, ModelError> {
        // A garbled call can only be read from the raw body.
        let options = options
            .with_max_tokens(MAX_ANSWER_TOKENS)
            .with_capture_raw_body(true);
        with_retries(|| self.send_once(request, &options)).await
    }

    async fn send_once(
        &self,
        request: &ChatRequest,
        options: &ChatOptions,
    ) -> Result<Answer, ModelError> {
        let outcome = self
            .client
            .exec_chat(self.target.clone(), request.clone(), Some(options))
            .await;
        match outcome {
            Ok(response) => {
                self.count(&response.usage);
                wire::read_answer(response.content, response.stop_reason)
            }
            Err(error) => wire::garbled_call(&error).ok_or_else(|| explain(&error, &self.key)),
        }
    }

    async fn stream_once(
        &self,
        request: &ChatRequest,
        options: &ChatOptions,
        on_text: &(dyn Fn(&str) + Sync),
    ) -> Result<Answer, ModelError> {
        let mut response = self
            .client
            .exec_chat_stream(self.target.clone(), request.clone(), Some(options))
            .await
            .map_err(|error| explain(&error, &self.key))?;
        let mut answer = PartialAnswer::default();
        while let Some(event) = response.stream.next().await {
            if answer.text.len() > MAX_ANSWER_BYTES {
                break;
            }
            match event.map_err(|error| explain(&error, &self.key))? {
                ChatStreamEvent::Chunk(chunk) => {
                    answer.text += &chunk.content;
                    on_text(&answer.text);
                }
                ChatStreamEvent::ToolCallChunk(chunk) => answer.add_call(chunk.tool_call),
                ChatStreamEvent::End(end) => {
                    if let Some(usage) = &end.captured_usage {
                        self.count(usage);
                    }
                    return answer.finish(end);
                }
                _ => {}
            }
        }
        Err(ModelError::BrokeOff)
    }

    fn count(&self, usage: &Usage) {
        let input = usage.prompt_tokens.unwrap_or(0).unsigned_abs();
        let output = usage.completion_tokens.unwrap_or(0).unsigned_abs();
        self.input_tokens.fetch_add(input.into(), Ordering::Relaxed);
        self.output_tokens
            .fetch_add(output.into(), Ordering::Relaxed);
    }
}

fn no_client(cause: impl ToString) -> ModelError {
    ModelError::NoClient {
        cause: cause.to_string(),
    }
}

/// Reads the first JSON object in `text`, since models put words or a code fence around it.
fn first_object<T: DeserializeOwned>(text: &str) -> Option<T> {
    let start = text.find('{').unwrap_or(0);
    let mut values = serde_json::Deserializer::from_str(text.get(start..)?).into_iter();
    values.next()?.ok()
}
