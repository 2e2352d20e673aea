//! MCP over streamable HTTP, behind the checks of Host, Origin and token.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use footbridge_gateway::{Admission, Admitted, Denied, Gateway, Site};
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use tokio_util::sync::CancellationToken;

use crate::direct::DirectCall;
use crate::handler::Handler;
use crate::{MAX_MESSAGE_BYTES, exact};

/// Older clients hold a session, and not all of them recover when it ends while they are idle.
const SESSION_IDLE_TIME: Duration = Duration::from_secs(12 * 60 * 60);
const SENDING_TIME: Duration = Duration::from_secs(30);
/// For one caller of one app. Past it, an earlier session makes way.
const MAX_SESSIONS: usize = 1_000;

/// The SDK's service for one caller of one app. As each has its own sessions, a session id is of no
/// use to another caller or at another app.
#[derive(Clone)]
struct Lane {
    service: StreamableHttpService<Handler, LocalSessionManager>,
    sessions: Arc<LocalSessionManager>,
}

struct Door<A> {
    gateway: Arc<Gateway>,
    admission: A,
    site: Site,
    lanes: Mutex<HashMap<(String, String), Lane>>,
    stopping: CancellationToken,
}

/// Serves `/mcp` and everything under it. `stopping` ends the open streams.
pub fn router(
    gateway: Arc<Gateway>,
    admission: impl Admission,
    site: Site,
    stopping: CancellationToken,
) -> Router {
    let door = Arc::new(Door { gateway, admission, site, lanes: Mutex::default(), stopping });
    let handler = axum::routing::any(enter);
    Router::new()
        .route("/mcp", handler.clone())
        .route("/mcp/", handler.clone())
        .route("/mcp/{*app}", handler)
        .with_state(door)
}

async fn enter<A: Admission>(State(door): State<Arc<Door<A>>>, request: Request) -> Response {
    let (parts, body) = request.into_parts();
    if let Err(reason) = door.site.check(&parts.uri, &parts.headers) {
        return (StatusCode::FORBIDDEN, reason).into_response();
    }
    let app = parts.uri.path().strip_prefix("/mcp").unwrap_or_default().trim_matches('/');
    let admitted = match door.admission.admit(app, bearer_token(&parts.headers)).await {
        Ok(admitted) => admitted,
        Err(denied) => {
            return refusal(
                denied,
                A::HAS_OAUTH.then(|| {
                    format!(
                        "{}/.well-known/oauth-protected-resource/mcp/{app}",
                        door.site.url_for(&parts.headers)
                    )
                }),
            );
        }
    };
    let Ok(message) = tokio::time::timeout(SENDING_TIME, axum::body::to_bytes(body, MAX_MESSAGE_BYTES)).await
    else {
        return (StatusCode::REQUEST_TIMEOUT, "The message did not arrive within 30 seconds.")
            .into_response();
    };
    let Ok(message) = message else {
        return (
            StatusCode::PAYLOAD_TOO_LARGE,
            "The message is too large: a call's arguments are limited to 1 MB.",
        )
            .into_response();
    };
    match DirectCall::read(&parts, &message) {
        Some(call) => call.answer(door.gateway.clone(), admitted).await,
        None => Box::pin(through_the_sdk(door.lane(admitted), parts, message)).await,
    }
}

async fn through_the_sdk(
    lane: Lane,
    mut parts: axum::http::request::Parts,
    message: bytes::Bytes,
) -> Response {
    if parts.method == Method::POST && !parts.headers.contains_key("mcp-session-id") {
        lane.make_room().await;
    }
    parts.headers.remove(header::CONTENT_LENGTH);
    let message = exact::wrap(&message).map_or(message, Into::into);
    let is_ending = parts.method == Method::DELETE;
    let mut response =
        lane.service.handle(Request::from_parts(parts, Body::from(message))).await.map(Body::new);
    // The official Python client takes the SDK's 202 for a failure.
    if is_ending && response.status() == StatusCode::ACCEPTED {
        *response.status_mut() = StatusCode::OK;
    }
    response
}

fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

/// `metadata` tells a client where to get a token.
fn refusal(denied: Denied, metadata: Option<String>) -> Response {
    let challenge = match denied {
        Denied::NoToken => "Bearer realm=\"Footbridge\"",
        Denied::BadToken => "Bearer realm=\"Footbridge\", error=\"invalid_token\"",
        Denied::OtherApp | Denied::NotAMember | Denied::NoUsableApp => {
            return (StatusCode::FORBIDDEN, denied.to_string()).into_response();
        }
        Denied::Unavailable => return (StatusCode::SERVICE_UNAVAILABLE, denied.to_string()).into_response(),
        Denied::NoSuchApp => return (StatusCode::NOT_FOUND, denied.to_string()).into_response(),
    };
    let challenge = challenge.to_owned()
        + &metadata.map(|url| format!(", resource_metadata={url:?}")).unwrap_or_default();
    (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, challenge)], denied.to_string()).into_response()
}

impl<A> Door<A> {
    fn lane(&self, admitted: Admitted) -> Lane {
        let mut lanes = self.lanes.lock().unwrap_or_else(PoisonError::into_inner);
        let lane = lanes.entry(admitted.key()).or_insert_with(|| {
            let mut sessions = LocalSessionManager::default();
            sessions.session_config.keep_alive = Some(SESSION_IDLE_TIME);
            let sessions = Arc::new(sessions);
            // Host and Origin were checked before the token was.
            let config = StreamableHttpServerConfig::default()
                .disable_allowed_hosts()
                .with_legacy_session_mode(true)
                .with_json_response(true)
                .with_max_request_body_bytes(3 * MAX_MESSAGE_BYTES)
                .with_cancellation_token(self.stopping.child_token());
            let handler = Handler { gateway: self.gateway.clone(), admitted };
            Lane {
                service: StreamableHttpService::new(move || Ok(handler.clone()), sessions.clone(), config),
                sessions,
            }
        });
        lane.clone()
    }
}

impl Lane {
    async fn make_room(&self) {
        use rmcp::transport::streamable_http_server::SessionManager;
        let sessions = self.sessions.sessions.read().await;
        let spare = sessions.keys().next().filter(|_| sessions.len() >= MAX_SESSIONS).cloned();
        drop(sessions);
        if let Some(id) = spare
            && let Err(error) = self.sessions.close_session(&id).await
        {
            tracing::debug!("a session did not close: {error}");
        }
    }
}
