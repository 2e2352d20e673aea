//! Maps MCP's requests to the gateway's calls, for one caller of one app or agent.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use footbridge_manage::actions::{self, Content, ToolResult};
use footbridge_manage::{Admitted, Call, Consent, Gateway, Outcome, Question};
use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock,
    ElicitRequest, ElicitRequestParams, ElicitResult, ElicitationAction, ElicitationCapability,
    ElicitationSchema, Implementation, InputRequest, InputRequiredResult, ListToolsResult,
    PaginatedRequestParams, ProtocolVersion, ServerCapabilities, ServerConfig, SubscriptionFilter,
    Tool, ToolAnnotations,
};
use rmcp::service::{NotificationContext, RequestContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio_util::sync::CancellationToken;

use crate::exact;

const VERSIONS: [ProtocolVersion; 4] = [
    ProtocolVersion::V_2025_03_26,
    ProtocolVersion::V_2025_06_18,
    ProtocolVersion::V_2025_11_25,
    ProtocolVersion::V_2026_07_28,
];

/// The key of our one input request, and the name of its form's one field.
const APPROVE: &str = "approve";

#[derive(Clone)]
pub(crate) struct Handler {
    pub gateway: Arc<Gateway>,
    pub admitted: Admitted,
    /// Cancelled once nothing more can come from the client, which only stdio can know.
    pub input_ended: CancellationToken,
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(
            ServerCapabilities::builder()
                .enable_tools()
                .enable_tool_list_changed()
                .build(),
        )
        .with_server_info(Implementation::new("footbridge", env!("CARGO_PKG_VERSION")))
        .with_instructions(self.admitted.instructions())
    }

    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]> {
        VERSIONS.to_vec().into()
    }

    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        let mut releases = self.admitted.watch();
        tokio::spawn(async move {
            while !context.peer.is_transport_closed() {
                match tokio::time::timeout(Duration::from_secs(60), releases.changed()).await {
                    Ok(Ok(())) => drop(context.peer.notify_tool_list_changed().await),
                    Ok(Err(_)) => break,
                    Err(_) => {}
                }
            }
        });
    }

    fn accepted_subscription_filter(
        &self,
        requested: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        Some(requested.clone())
    }

    async fn listen(&self, context: SubscriptionContext) -> Result<(), ErrorData> {
        let mut releases = self.admitted.watch();
        loop {
            tokio::select! {
                () = context.cancelled() => return Ok(()),
                () = self.input_ended.cancelled() => return Ok(()),
                Ok(()) = releases.changed() => drop(context.sink().notify_tool_list_changed().await),
            }
        }
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let mut list = ListToolsResult::with_all_items(self.admitted.tools(sdk_tool));
        (list.ttl_ms, list.cache_scope) = (Some(1_000), Some(CacheScope::Private));
        Ok(list)
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let arguments = exact::unwrap(request.arguments.as_ref())
            .ok_or_else(|| ErrorData::invalid_params("The call repeats a key.", None))?;
        let call = |consent| {
            self.gateway.call_at(
                &self.admitted,
                Call {
                    tool: &request.name,
                    arguments,
                    consent,
                },
            )
        };
        let is_stateless = context
            .protocol_version()
            .is_some_and(|version| version.as_str() >= ProtocolVersion::V_2026_07_28.as_str());
        let capabilities = context.client_capabilities();
        let answer = request
            .input_responses
            .as_ref()
            .and_then(|answers| answers.get(APPROVE));
        let consent = match (&request.request_state, answer) {
            (Some(ticket), Some(answer)) => Consent::Answered {
                ticket,
                is_approved: serde_json::from_value(answer.clone())
                    .is_ok_and(|answer| is_approval(&answer)),
            },
            _ => first_consent(
                capabilities
                    .as_ref()
                    .and_then(|all| all.elicitation.as_ref()),
            ),
        };
        let mut outcome = call(consent).await;
        // It asks again where the preview has changed while the user was reading.
        while let (Outcome::Ask(question), false) = (&outcome, is_stateless) {
            let asking = context
                .peer
                .create_elicitation_with_timeout(form(question)?, Some(Question::LIFETIME));
            let answer = tokio::select! {
                // An answer that came just before the end of input counts.
                biased;
                answer = context.ct.run_until_cancelled(asking) => answer,
                () = self.input_ended.cancelled() => None,
            };
            let is_approved =
                answer.is_some_and(|answer| answer.is_ok_and(|answer| is_approval(&answer)));
            let consent = Consent::Answered {
                ticket: &question.ticket,
                is_approved,
            };
            outcome = self
                .gateway
                .call_at(
                    &self.admitted,
                    Call {
                        tool: &request.name,
                        arguments,
                        consent,
                    },
                )
                .await;
        }
        response(outcome)
    }
}

/// A client that names no mode means forms.
pub(crate) fn first_consent(modes: Option<&ElicitationCapability>) -> Consent<'static> {
    if modes.is_some_and(|modes| modes.form.is_some() || modes.url.is_none()) {
        Consent::CanAsk
    } else {
        Consent::CannotAsk
    }
}

pub(crate) fn response(outcome: Outcome) -> Result<CallToolResponse, ErrorData> {
    match outcome {
        Outcome::Done(result) => Ok(sdk_result(result).into()),
        Outcome::UnknownTool(message) => Err(ErrorData::invalid_params(message, None)),
        Outcome::Ask(question) => {
            let requests = [(
                APPROVE.to_owned(),
                InputRequest::Elicitation(ElicitRequest::new(form(&question)?)),
            )];
            Ok(InputRequiredResult::new(Some(requests.into()), Some(question.ticket)).into())
        }
    }
}

fn form(question: &Question) -> Result<ElicitRequestParams, ErrorData> {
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

/// Some clients accept a form by themselves, with nothing in it.
fn is_approval(answer: &ElicitResult) -> bool {
    answer.action == ElicitationAction::Accept
        && answer
            .content
            .as_ref()
            .and_then(|content| content.get(APPROVE))
            == Some(&true.into())
}

fn sdk_tool(tool: &actions::Tool) -> Tool {
    let hints = &tool.annotations;
    let annotations = ToolAnnotations::with_title(&hints.title)
        .read_only(hints.read_only_hint)
        .destructive(hints.destructive_hint)
        .idempotent(hints.idempotent_hint)
        .open_world(hints.open_world_hint);
    Tool::new(
        tool.name.clone(),
        tool.description.clone(),
        tool.input_schema.clone(),
    )
    .with_title(&hints.title)
    .with_annotations(annotations)
}

fn sdk_result(result: ToolResult) -> CallToolResult {
    let content = match result.content {
        Content::Text(text) => ContentBlock::text(text),
        Content::Image { media_type, base64 } => ContentBlock::image(base64, media_type),
    };
    let blocks = [content]
        .into_iter()
        .chain(result.note.map(ContentBlock::text))
        .collect();
    if result.is_error {
        CallToolResult::error(blocks)
    } else {
        CallToolResult::success(blocks)
    }
}
