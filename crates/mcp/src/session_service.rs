//! The SDK's service for one caller of one app. As each has its own sessions, a session id is of no use to another
//! caller or at another app.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use axum::body::Body;
use axum::extract::Request;
use axum::http::request::Parts;
use axum::http::{HeaderMap, Method, StatusCode, header};
use axum::response::Response;
use rmcp::transport::streamable_http_server::SessionManager;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use tokio_util::sync::CancellationToken;

use crate::handler::Handler;
use crate::{MAX_MESSAGE_BYTES, exact};

/// Older clients hold a session, and not all of them recover when it ends while they are idle.
const SESSION_IDLE_TIME: Duration = Duration::from_secs(12 * 60 * 60);
/// Past it, the session that was used longest ago makes way.
const MAX_SESSIONS: usize = 1_000;

pub(crate) struct Lane {
    service: StreamableHttpService<Handler, LocalSessionManager>,
    sessions: Arc<LocalSessionManager>,
    used_at: Mutex<HashMap<String, Instant>>,
}

fn session_id(headers: &HeaderMap) -> Option<String> {
    Some(headers.get("mcp-session-id")?.to_str().ok()?.to_owned())
}

impl Lane {
    /// `stopping` ends the open streams.
    pub fn new(handler: Handler, stopping: CancellationToken) -> Self {
        let mut sessions = LocalSessionManager::default();
        sessions.session_config.keep_alive = Some(SESSION_IDLE_TIME);
        let sessions = Arc::new(sessions);
        // Host and Origin were checked before the token was.
        let config = StreamableHttpServerConfig::default()
            .disable_allowed_hosts()
            .with_legacy_session_mode(true)
            .with_json_response(true)
            .with_max_request_body_bytes(3 * MAX_MESSAGE_BYTES)
            .with_cancellation_token(stopping);
        let service =
            StreamableHttpService::new(move || Ok(handler.clone()), sessions.clone(), config);
        Self {
            service,
            sessions,
            used_at: Mutex::default(),
        }
    }

    pub async fn answer(&self, mut parts: Parts, message: Vec<u8>) -> Response {
        parts.headers.remove(header::CONTENT_LENGTH);
        let message = exact::wrap(&message).map_or_else(|| Body::from(message), Body::from);
        let (is_ending, session) = (parts.method == Method::DELETE, session_id(&parts.headers));
        let mut response = self
            .service
            .handle(Request::from_parts(parts, message))
            .await
            .map(Body::new);
        if let Some(id) = session
            .or_else(|| session_id(response.headers()))
            .filter(|_| response.status().is_success())
            && let Some(spare) = self.note_use(id, is_ending)
            && let Err(error) = self.sessions.close_session(&spare.into()).await
        {
            tracing::debug!("a session did not close: {error}");
        }
        // The official Python client takes the SDK's 202 for a failure.
        if is_ending && response.status() == StatusCode::ACCEPTED {
            *response.status_mut() = StatusCode::OK;
        }
        response
    }

    /// Gives the session that must make way, if one must.
    fn note_use(&self, id: String, is_ending: bool) -> Option<String> {
        let mut used_at = self.used_at.lock().unwrap_or_else(PoisonError::into_inner);
        if is_ending {
            used_at.remove(&id)
        } else {
            used_at.insert(id, Instant::now())
        };
        let is_full = used_at.len() > MAX_SESSIONS;
        let oldest = is_full
            .then(|| used_at.iter().min_by_key(|(_, at)| **at))??
            .0
            .clone();
        used_at.remove_entry(&oldest).map(|(id, _)| id)
    }
}
