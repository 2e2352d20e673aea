//! A short way for the common request: a well-formed, stateless `tools/call`. The SDK would start a
//! service for each. Anything else, a mistake above all, is left to the SDK.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use axum::http::request::Parts;
use axum::http::{Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use footbridge_manage::{Admitted, Call, Consent, Gateway};
use rmcp::model::{ClientCapabilities, ProtocolVersion, RequestId, ServerJsonRpcMessage};
use serde::Deserialize;
use serde_json::value::RawValue;
use tracing::Instrument;

use crate::handler::{first_consent, response};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Message<'m> {
    jsonrpc: &'m str,
    id: RequestId,
    method: &'m str,
    params: Params<'m>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Params<'m> {
    name: &'m str,
    #[serde(borrow)]
    arguments: &'m RawValue,
    #[serde(rename = "_meta")]
    meta: Meta<'m>,
}

#[derive(Deserialize)]
struct Meta<'m> {
    #[serde(rename = "io.modelcontextprotocol/protocolVersion")]
    version: &'m str,
    #[serde(rename = "io.modelcontextprotocol/clientCapabilities")]
    capabilities: ClientCapabilities,
}

pub(crate) struct DirectCall {
    id: RequestId,
    tool: String,
    arguments: String,
    consent: Consent<'static>,
}

/// Goes on as a task of its own if it is dropped early, so that a client who hangs up leaves no call half done.
/// A task from the start would wake a second thread for every call.
struct Lasting<F: Future<Output: Send> + Send + 'static>(Option<Pin<Box<F>>>);

impl<F: Future<Output: Send> + Send + 'static> Future for Lasting<F> {
    type Output = F::Output;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<F::Output> {
        let Some(mut work) = self.0.take() else {
            return Poll::Pending;
        };
        let outcome = work.as_mut().poll(context);
        self.0 = outcome.is_pending().then_some(work);
        outcome
    }
}

impl<F: Future<Output: Send> + Send + 'static> Drop for Lasting<F> {
    fn drop(&mut self) {
        self.0
            .take()
            .into_iter()
            .for_each(|work| drop(tokio::spawn(work)));
    }
}

impl DirectCall {
    pub fn read(parts: &Parts, body: &[u8]) -> Option<Self> {
        let only = |name: &str| {
            let mut values = parts.headers.get_all(name).iter();
            values
                .next()
                .filter(|_| values.next().is_none())?
                .to_str()
                .ok()
        };
        let version = only("mcp-protocol-version")
            .filter(|version| *version == ProtocolVersion::V_2026_07_28.as_str())?;
        let accepts =
            |kind| only("accept").is_some_and(|all| all.split(',').any(|own| own.trim() == kind));
        let Message {
            jsonrpc,
            id,
            method,
            params,
        } = serde_json::from_slice(body).ok()?;
        let is_plain = parts.method == Method::POST
            && (jsonrpc, method, params.meta.version) == ("2.0", "tools/call", version)
            && (
                only("mcp-method")?,
                only("mcp-name")?,
                only("content-type")?,
            ) == (method, params.name, "application/json")
            && params.arguments.get().starts_with('{')
            && accepts("application/json")
            && accepts("text/event-stream")
            && !parts.headers.contains_key("mcp-session-id");
        is_plain.then(|| Self {
            id,
            tool: params.name.to_owned(),
            arguments: params.arguments.get().to_owned(),
            consent: first_consent(params.meta.capabilities.elicitation.as_ref()),
        })
    }

    pub async fn answer(self, gateway: Arc<Gateway>, admitted: Admitted) -> Response {
        let Self {
            id,
            tool,
            arguments,
            consent,
        } = self;
        let calling = async move {
            let message = match response(
                gateway
                    .call_at(
                        &admitted,
                        Call {
                            tool: &tool,
                            arguments: &arguments,
                            consent,
                        },
                    )
                    .await,
            ) {
                Ok(result) => ServerJsonRpcMessage::response(result.into(), id),
                Err(error) => ServerJsonRpcMessage::error(error, Some(id)),
            };
            let mut body = Vec::with_capacity(4_096);
            serde_json::to_writer(&mut body, &message).map(|()| body)
        };
        match Lasting(Some(Box::pin(calling.in_current_span()))).await {
            Ok(body) => (
                [(
                    header::CONTENT_TYPE,
                    header::HeaderValue::from_static("application/json"),
                )],
                body,
            )
                .into_response(),
            _ => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
        }
    }
}
