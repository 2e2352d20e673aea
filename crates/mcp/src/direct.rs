//! A short way for the common request: a well-formed, stateless `tools/call`. The SDK would start a
//! service for each. Anything else, a mistake above all, is left to the SDK.

use std::sync::Arc;

use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use footbridge_runtime::{Admitted, Call, Consent, Gateway};
use rmcp::model::{ClientCapabilities, ProtocolVersion, RequestId, ServerJsonRpcMessage};
use serde::Deserialize;
use serde_json::value::RawValue;
use tracing::Instrument;

use crate::approval::first_consent;
use crate::convert::sdk_response;
use crate::lasting::Lasting;

const CALL_METHOD: &str = "tools/call";
const JSON: &str = "application/json";
/// Room for an ordinary reply, so that writing one allocates once.
const USUAL_REPLY_BYTES: usize = 4_096;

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

impl DirectCall {
    /// `None` for a request that is left to the SDK.
    pub fn read(parts: &Parts, body: &[u8]) -> Option<Self> {
        let headers = &parts.headers;
        let version = single_header(headers, "mcp-protocol-version")?;
        if version != ProtocolVersion::V_2026_07_28.as_str() {
            return None;
        }
        let message: Message<'_> = serde_json::from_slice(body).ok()?;
        let params = message.params;
        let is_plain_call = parts.method == Method::POST
            && message.jsonrpc == "2.0"
            && message.method == CALL_METHOD
            && params.meta.version == version
            && params.arguments.get().starts_with('{');
        if !is_plain_call || !are_headers_of_call(headers, params.name) {
            return None;
        }
        Some(Self {
            id: message.id,
            tool: params.name.to_owned(),
            arguments: params.arguments.get().to_owned(),
            consent: first_consent(params.meta.capabilities.elicitation.as_ref()),
        })
    }

    pub async fn answer(self, gateway: Arc<Gateway>, admitted: Admitted) -> Response {
        let calling = async move {
            let call = Call {
                tool: &self.tool,
                arguments: &self.arguments,
                consent: self.consent,
            };
            let outcome = gateway.call_at(&admitted, call).await;
            let message = match sdk_response(outcome) {
                Ok(result) => ServerJsonRpcMessage::response(result.into(), self.id),
                Err(error) => ServerJsonRpcMessage::error(error, Some(self.id)),
            };
            let mut body = Vec::with_capacity(USUAL_REPLY_BYTES);
            serde_json::to_writer(&mut body, &message).map(|()| body)
        };
        let Ok(body) = Lasting::new(calling.in_current_span()).await else {
            return StatusCode::INTERNAL_SERVER_ERROR.into_response();
        };
        let headers = [(header::CONTENT_TYPE, HeaderValue::from_static(JSON))];
        (headers, body).into_response()
    }
}

/// Whether the headers are those that the protocol asks of a stateless call of `tool`.
fn are_headers_of_call(headers: &HeaderMap, tool: &str) -> bool {
    let accepted = single_header(headers, "accept").unwrap_or_default();
    let accepts = |wanted| accepted.split(',').any(|kind| kind.trim() == wanted);
    single_header(headers, "mcp-method") == Some(CALL_METHOD)
        && single_header(headers, "mcp-name") == Some(tool)
        && single_header(headers, "content-type") == Some(JSON)
        && accepts(JSON)
        && accepts("text/event-stream")
        && !headers.contains_key("mcp-session-id")
}

/// `None` unless the header is given exactly once.
fn single_header<'h>(headers: &'h HeaderMap, name: &str) -> Option<&'h str> {
    let mut values = headers.get_all(name).iter();
    let first = values.next()?;
    if values.next().is_some() {
        return None;
    }
    first.to_str().ok()
}
