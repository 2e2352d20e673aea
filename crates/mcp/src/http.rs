//! MCP over streamable HTTP, behind the checks of Host, Origin and token.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use axum::Router;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use footbridge_manage::{Admission, Admitted, Denied, Gateway, Site};
use futures_util::StreamExt;
use tokio_util::sync::CancellationToken;

use crate::direct::DirectCall;
use crate::handler::Handler;
use crate::lane::Lane;
use crate::share::{Held, Shares};

/// How long a check of a token holds for a request that stays open.
const ADMITTED_TIME: Duration = Duration::from_secs(1);

struct Door<A> {
    gateway: Arc<Gateway>,
    admission: A,
    site: Site,
    shares: Shares,
    lanes: Mutex<HashMap<(String, String), Arc<Lane>>>,
    stopping: CancellationToken,
}

/// Serves `/mcp` and everything under it. `stopping` ends the open streams.
pub fn router(
    gateway: Arc<Gateway>,
    admission: impl Admission,
    site: Site,
    stopping: CancellationToken,
) -> Router {
    let door = Arc::new(Door {
        gateway,
        admission,
        site,
        shares: Shares::default(),
        lanes: Mutex::default(),
        stopping,
    });
    let handler = axum::routing::any(enter);
    Router::new()
        .route("/mcp", handler.clone())
        .route("/mcp/", handler.clone())
        .route("/mcp/{*app}", handler)
        .with_state(door)
}

async fn enter<A: Admission>(
    State(door): State<Arc<Door<A>>>,
    request: Request,
) -> Result<Response, Response> {
    let (parts, body) = request.into_parts();
    door.site
        .check(&parts.uri, &parts.headers)
        .map_err(|reason| (StatusCode::FORBIDDEN, reason).into_response())?;
    let refused = |denied| {
        let metadata = || {
            format!(
                "{}/.well-known/oauth-protected-resource/mcp/{}",
                door.site.url_for(&parts.headers),
                app(&parts)
            )
        };
        refusal(denied, A::HAS_OAUTH.then(metadata))
    };
    let (mut admitted, at) = (door.admit(&parts).await.map_err(refused)?, Instant::now());
    let (message, held) = door
        .shares
        .receive(&admitted.caller().id, body)
        .await
        .map_err(IntoResponse::into_response)?;
    if at.elapsed() > ADMITTED_TIME {
        admitted = Box::pin(door.admit(&parts)).await.map_err(refused)?;
    }
    Ok(match DirectCall::read(&parts, &message) {
        Some(call) => call.answer(door.gateway.clone(), admitted).await,
        None => Box::pin(door.through_the_sdk(admitted, parts, message, held)).await,
    })
}

fn app(parts: &Parts) -> &str {
    parts
        .uri
        .path()
        .strip_prefix("/mcp")
        .unwrap_or_default()
        .trim_matches('/')
}

fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers
        .get(header::AUTHORIZATION)?
        .to_str()
        .ok()?
        .split_once(' ')?;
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
        Denied::Unavailable => {
            return (StatusCode::SERVICE_UNAVAILABLE, denied.to_string()).into_response();
        }
        Denied::NoSuchApp => return (StatusCode::NOT_FOUND, denied.to_string()).into_response(),
    };
    let challenge = challenge.to_owned()
        + &metadata
            .map(|url| format!(", resource_metadata={url:?}"))
            .unwrap_or_default();
    (
        StatusCode::UNAUTHORIZED,
        [(header::WWW_AUTHENTICATE, challenge)],
        denied.to_string(),
    )
        .into_response()
}

impl<A: Admission> Door<A> {
    async fn admit(&self, parts: &Parts) -> Result<Admitted, Denied> {
        self.admission
            .admit(app(parts), bearer_token(&parts.headers))
            .await
    }

    fn lane(&self, admitted: Admitted) -> Arc<Lane> {
        let mut lanes = self.lanes.lock().unwrap_or_else(PoisonError::into_inner);
        let lane = lanes.entry(admitted.key()).or_insert_with(|| {
            Arc::new(Lane::new(
                Handler {
                    gateway: self.gateway.clone(),
                    admitted,
                    input_ended: CancellationToken::new(),
                },
                self.stopping.child_token(),
            ))
        });
        lane.clone()
    }

    async fn through_the_sdk(
        self: Arc<Self>,
        admitted: Admitted,
        parts: Parts,
        message: Vec<u8>,
        held: Held,
    ) -> Response {
        let only_listens = parts.method == Method::GET
            || parts
                .headers
                .get("mcp-method")
                .is_some_and(|method| method == "subscriptions/listen");
        let (listening, lane) = (only_listens.then(|| parts.clone()), self.lane(admitted));
        let response = lane.answer(parts, message).await;
        if response
            .headers()
            .get(header::CONTENT_TYPE)
            .is_none_or(|kind| kind != "text/event-stream")
        {
            return response;
        }
        // A call's stream runs to its end, so that its outcome is known. One that only listens ends with its token.
        let revoked = async move {
            let _held = held;
            let Some(parts) = listening else {
                return std::future::pending().await;
            };
            loop {
                tokio::time::sleep(match self.admit(&parts).await {
                    Err(Denied::BadToken | Denied::NotAMember | Denied::OtherApp) => break,
                    // It may be published again. If it is gone, each check is a query.
                    Err(Denied::NoSuchApp) => 30 * ADMITTED_TIME,
                    _ => ADMITTED_TIME,
                })
                .await;
            }
        };
        response.map(|body| Body::from_stream(body.into_data_stream().take_until(revoked)))
    }
}
