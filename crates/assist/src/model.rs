//! Talking to one of the operator's models, through the address guard.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use footbridge_actions::Tool;
use footbridge_egress::{Destination, Grants, asked_pause, root_cause};
use futures_util::StreamExt;
use genai::adapter::AdapterKind;
use genai::chat::{
    self, ChatMessage, ChatOptions, ChatRequest, ChatStreamEvent, ContentPart, JsonSpec,
    MessageContent, StopReason,
};
use genai::resolver::{AuthData, Endpoint};
use genai::{ModelIden, ServiceTarget};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;

/// Before each further attempt, where the provider asks for no pause of its own.
const PAUSES: [Duration; 3] = [
    Duration::from_millis(500),
    Duration::from_millis(1_500),
    Duration::from_secs(4),
];
const LONGEST_PAUSE: Duration = Duration::from_secs(20);
/// A model on a CPU takes minutes over a long tool list.
const ANSWER_TIME: Duration = Duration::from_secs(600);
const ANSWER_TOKENS: u32 = 4_096;
const ANSWER_BYTES: usize = 200_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    OpenAi,
    Anthropic,
    Gemini,
    Ollama,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Model {
    pub name: String,
    pub provider: Provider,
    /// The provider's name for it.
    pub id: String,
    pub url: Option<String>,
    /// The variable that holds its key. Where that is not set, the sealed copy is used.
    pub key_env: Option<String>,
    pub grants: Vec<String>,
}

impl Model {
    /// With a trailing slash. An origin alone gets the provider's usual path.
    pub fn endpoint(&self) -> Result<Url, ModelError> {
        let (origin, path) = match self.provider {
            Provider::OpenAi => ("https://api.openai.com", "/v1"),
            Provider::Anthropic => ("https://api.anthropic.com", "/v1"),
            Provider::Gemini => ("https://generativelanguage.googleapis.com", "/v1beta"),
            Provider::Ollama => ("http://localhost:11434", ""),
        };
        let mut url = Url::parse(self.url.as_deref().unwrap_or(origin))
            .map_err(|error| ModelError::Failed(error.to_string()))?;
        let path = Some(url.path().trim_end_matches('/'))
            .filter(|own| !own.is_empty())
            .unwrap_or(path);
        url.set_path(&format!("{path}/"));
        Ok(url)
    }

    /// As far as can be told. One server can hold many makers' models, and their ids start differently.
    pub fn maker(&self) -> (Provider, &str) {
        let is_hosted = self.url.is_some() || self.provider == Provider::Ollama;
        (
            self.provider,
            self.id
                .split(|letter: char| !letter.is_alphabetic())
                .next()
                .filter(|_| is_hosted)
                .unwrap_or_default(),
        )
    }
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ModelError {
    #[error("it stayed busy or out of reach ({0})")]
    Busy(String, Option<Duration>),
    #[error("it refused the request ({0})")]
    Rejected(String),
    #[error("{0}")]
    Failed(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolCall {
    pub id: String,
    pub name: String,
    /// As JSON text, which keeps a number's digits.
    pub arguments: String,
    /// Some providers want these back with the call.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signatures: Option<Vec<String>>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Answer {
    pub text: String,
    pub calls: Vec<ToolCall>,
}

pub enum Message {
    User(String),
    Model(Answer),
    /// Of each of the calls before it.
    Results(Vec<(ToolCall, String)>),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tokens {
    pub input: u64,
    pub output: u64,
}

impl Tokens {
    pub fn total(self) -> u64 {
        self.input + self.output
    }
}

/// A model that is ready to be asked. It counts the tokens that it uses.
pub struct Speaker {
    pub name: String,
    client: genai::Client,
    target: ServiceTarget,
    key: String,
    used: [AtomicU64; 2],
}

impl ToolCall {
    /// Takes the model's own spelling, unless it is another call's: some servers give all calls one id.
    fn respell(&mut self, written: Option<&String>) {
        let read = |text: &str| serde_json::from_str::<Value>(text).ok();
        if let Some(written) = written.filter(|written| read(written) == read(&self.arguments)) {
            self.arguments.clone_from(written);
        }
    }
}

impl From<&ToolCall> for chat::ToolCall {
    fn from(
        ToolCall {
            id,
            name,
            arguments,
            signatures,
        }: &ToolCall,
    ) -> Self {
        Self {
            call_id: id.clone(),
            fn_name: name.clone(),
            fn_arguments: Value::Object(serde_json::from_str(arguments).unwrap_or_default()),
            thought_signatures: signatures.clone(),
        }
    }
}

impl From<MessageContent> for Answer {
    fn from(content: MessageContent) -> Self {
        let call = |call: chat::ToolCall| ToolCall {
            id: call.call_id,
            name: call.fn_name,
            arguments: call.fn_arguments.to_string(),
            signatures: call.thought_signatures,
        };
        Self {
            text: content.joined_texts().unwrap_or_default(),
            calls: content.into_tool_calls().into_iter().map(call).collect(),
        }
    }
}

fn request(system: &str, messages: &[Message], tools: &[Tool]) -> ChatRequest {
    let message = |message: &Message| match message {
        Message::User(text) => ChatMessage::user(text.clone()),
        Message::Model(Answer { text, calls }) => {
            let text = Some(text.clone())
                .filter(|text| !text.trim().is_empty())
                .map(ContentPart::Text);
            ChatMessage::assistant(MessageContent::from_parts(
                text.into_iter()
                    .chain(calls.iter().map(|call| ContentPart::ToolCall(call.into())))
                    .collect::<Vec<_>>(),
            ))
        }
        Message::Results(results) => ChatMessage::tool(MessageContent::from_tool_responses(
            results
                .iter()
                .map(|(call, text)| chat::ToolResponse::from_tool_call(&call.into(), text))
                .collect(),
        )),
    };
    let tool = |tool: &Tool| {
        chat::Tool::new(tool.name.clone())
            .with_description(&tool.description)
            .with_schema(tool.input_schema.clone().into())
    };
    let request = ChatRequest::new(messages.iter().map(message).collect()).with_system(system);
    if tools.is_empty() {
        request
    } else {
        request.with_tools(tools.iter().map(tool))
    }
}

impl Speaker {
    pub fn new(model: &Model, key: Option<&str>) -> Result<Self, ModelError> {
        let (endpoint, failed) = (model.endpoint()?, |why: &dyn ToString| {
            ModelError::Failed(why.to_string())
        });
        let destination = Destination::new(&endpoint, &Grants::from(model.grants.clone()))
            .map_err(|refused| failed(&refused))?;
        let client = genai::Client::builder()
            .with_reqwest(destination.client().map_err(|why| failed(why))?.clone())
            .build()
            .map_err(|error| failed(&error))?;
        let kind = match model.provider {
            Provider::OpenAi => AdapterKind::OpenAI,
            Provider::Anthropic => AdapterKind::Anthropic,
            Provider::Gemini => AdapterKind::Gemini,
            Provider::Ollama => AdapterKind::Ollama,
        };
        let key = key.unwrap_or("no-key").to_owned();
        let target = ServiceTarget {
            endpoint: Endpoint::from_owned(endpoint.as_str()),
            auth: AuthData::from_single(&key),
            model: ModelIden::new(kind, model.id.clone()),
        };
        Ok(Self {
            name: model.name.clone(),
            client,
            target,
            key,
            used: Default::default(),
        })
    }

    pub fn tokens(&self) -> Tokens {
        let [input, output] = self
            .used
            .each_ref()
            .map(|used| used.load(Ordering::Relaxed));
        Tokens { input, output }
    }

    fn count(&self, usage: &chat::Usage) {
        for (used, more) in self
            .used
            .iter()
            .zip([usage.prompt_tokens, usage.completion_tokens])
        {
            used.fetch_add(more.unwrap_or(0).unsigned_abs().into(), Ordering::Relaxed);
        }
    }

    /// The library's own messages repeat the whole request, and a provider's can repeat the key.
    fn failure(&self, error: &genai::Error) -> ModelError {
        use genai::webc::Error as Web;
        let body = match error {
            genai::Error::WebStream { error, .. } => {
                return error.downcast_ref().map_or_else(
                    || ModelError::Busy("the connection broke".into(), None),
                    |inner| self.failure(inner),
                );
            }
            genai::Error::WebModelCall {
                webc_error: Web::Reqwest(error),
                ..
            } => {
                return ModelError::Busy(root_cause(error), None);
            }
            genai::Error::WebModelCall {
                webc_error: Web::ResponseFailedStatus { body, .. },
                ..
            }
            | genai::Error::HttpError { body, .. } => {
                serde_json::from_str(body).unwrap_or_default()
            }
            _ => Value::Null,
        };
        let Some(status) = error.status() else {
            return ModelError::Failed("its answer could not be read".into());
        };
        let said = body
            .pointer("/error/message")
            .or(body.get("error"))
            .and_then(Value::as_str)
            .map(|said| format!(": {:.200}", said.replace(&self.key, "…")));
        let why = format!("status {}{}", status.as_u16(), said.unwrap_or_default());
        match status.as_u16() {
            408 | 429 | 500.. => ModelError::Busy(
                why,
                error
                    .headers()
                    .and_then(|headers| asked_pause(status, headers)),
            ),
            400 | 422 => ModelError::Rejected(why),
            _ => ModelError::Failed(format!("it answered with {why}")),
        }
    }

    async fn patiently<F: Future<Output = Result<Answer, ModelError>>>(
        attempt: impl Fn() -> F,
    ) -> Result<Answer, ModelError> {
        let mut pauses = PAUSES.into_iter();
        loop {
            let outcome = tokio::time::timeout(ANSWER_TIME, attempt())
                .await
                .map_err(|_| ModelError::Failed("it gave no answer within 10 minutes".into()))?;
            match (&outcome, pauses.next()) {
                (Err(ModelError::Busy(_, asked)), Some(usual))
                    if asked.is_none_or(|asked| asked <= LONGEST_PAUSE) =>
                {
                    tokio::time::sleep(asked.unwrap_or(usual)).await
                }
                _ => return outcome,
            }
        }
    }

    async fn whole(
        &self,
        request: &ChatRequest,
        options: ChatOptions,
    ) -> Result<Answer, ModelError> {
        let options = options
            .with_max_tokens(ANSWER_TOKENS)
            .with_capture_raw_body(true);
        Self::patiently(async || {
            match self
                .client
                .exec_chat(self.target.clone(), request.clone(), Some(&options))
                .await
            {
                Ok(response) => {
                    self.count(&response.usage);
                    // With no content and no reason for stopping, the model has not answered at all.
                    if response.content.is_empty() && response.stop_reason.is_none() {
                        return Err(ModelError::Failed("its answer was empty".into()));
                    }
                    finished(response.content.into(), response.stop_reason)
                }
                Err(error) => garbled_call(&error).ok_or_else(|| self.failure(&error)),
            }
        })
        .await
    }

    pub async fn ask(
        &self,
        system: &str,
        messages: &[Message],
        tools: &[Tool],
    ) -> Result<Answer, ModelError> {
        self.whole(&request(system, messages, tools), ChatOptions::default())
            .await
    }

    /// Not every server can hold a model to a schema, so the prompt describes the shape too.
    pub(crate) async fn ask_for<T: DeserializeOwned>(
        &self,
        system: &str,
        question: String,
        schema: Value,
    ) -> Result<T, ModelError> {
        let request = request(system, &[Message::User(question)], &[]);
        let Answer { text, .. } = match self
            .whole(
                &request,
                ChatOptions::default().with_response_format(JsonSpec::new("answer", schema)),
            )
            .await
        {
            Err(ModelError::Rejected(_)) => self.whole(&request, ChatOptions::default()).await,
            outcome => outcome,
        }?;
        let object = text.get(text.find('{').unwrap_or(0)..).unwrap_or_default();
        let first = serde_json::Deserializer::from_str(object)
            .into_iter()
            .next();
        first.and_then(Result::ok).ok_or_else(|| {
            ModelError::Failed("it did not answer in the form that was asked for".into())
        })
    }

    /// `on_text` is given all the text so far, as it grows.
    pub async fn stream(
        &self,
        system: &str,
        messages: &[Message],
        tools: &[Tool],
        on_text: &(dyn Fn(&str) + Sync),
    ) -> Result<Answer, ModelError> {
        let request = request(system, messages, tools);
        let options = ChatOptions::default()
            .with_max_tokens(ANSWER_TOKENS)
            .with_capture_usage(true)
            .with_capture_content(true)
            .with_capture_tool_calls(true);
        Self::patiently(async || {
            let mut events = self
                .client
                .exec_chat_stream(self.target.clone(), request.clone(), Some(&options))
                .await
                .map_err(|error| self.failure(&error))?
                .stream;
            let (mut text, mut written) = (String::new(), HashMap::new());
            while let Some(event) = events.next().await.filter(|_| text.len() <= ANSWER_BYTES) {
                match event.map_err(|error| self.failure(&error))? {
                    ChatStreamEvent::Chunk(chunk) => {
                        text += &chunk.content;
                        on_text(&text);
                    }
                    // The arguments so far, from the providers that stream them as text.
                    ChatStreamEvent::ToolCallChunk(chat::ToolChunk { tool_call }) => {
                        if let Value::String(arguments) = tool_call.fn_arguments {
                            written.insert(tool_call.call_id, arguments);
                        }
                    }
                    ChatStreamEvent::End(end) => {
                        end.captured_usage
                            .iter()
                            .for_each(|usage| self.count(usage));
                        let mut calls = end
                            .captured_content
                            .map(Answer::from)
                            .unwrap_or_default()
                            .calls;
                        calls
                            .iter_mut()
                            .for_each(|call| call.respell(written.get(&call.id)));
                        return finished(Answer { text, calls }, end.captured_stop_reason);
                    }
                    _ => {}
                }
            }
            Err(ModelError::Failed("its answer broke off".into()))
        })
        .await
    }
}

fn finished(answer: Answer, reason: Option<StopReason>) -> Result<Answer, ModelError> {
    match reason {
        Some(StopReason::MaxTokens(_)) if answer.calls.is_empty() => {
            Err(ModelError::Failed("its answer was cut off".into()))
        }
        Some(reason)
            if matches!(reason, StopReason::ContentFilter(_)) || reason.raw() == "refusal" =>
        {
            Err(ModelError::Failed(
                "its provider withheld the answer".into(),
            ))
        }
        _ => Ok(answer),
    }
}

/// A call whose arguments are not JSON is the model's own mistake, and so it counts as an answer.
fn garbled_call(error: &genai::Error) -> Option<Answer> {
    let genai::Error::ChatResponseGeneration { response_body, .. } = error else {
        return None;
    };
    let function = response_body.pointer("/choices/0/message/tool_calls/0/function")?;
    let written = function
        .get("arguments")
        .and_then(Value::as_str)
        .unwrap_or_default();
    let arguments = if written.trim().is_empty() {
        serde_json::json!({})
    } else {
        serde_json::from_str(written).unwrap_or(written.into())
    };
    Some(Answer {
        text: String::new(),
        calls: vec![ToolCall {
            id: "call".into(),
            name: function.get("name")?.as_str()?.into(),
            arguments: arguments.to_string(),
            signatures: None,
        }],
    })
}
