//! The OAuth endpoints that MCP clients call. The page on which a user agrees is the console's.

use std::collections::HashMap;
use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use axum::{Json, Router};
use base64::Engine;
use footbridge_manage::workspace::OAuthError;
use footbridge_manage::{Site, Workspace};
use serde_json::{Value, json};

pub struct Server {
    workspace: Workspace,
    site: Site,
}

type Shared = State<Arc<Server>>;
type Route = (
    &'static str,
    &'static str,
    fn() -> MethodRouter<Arc<Server>>,
);

/// Each with its method. Anyone may call them.
pub const OAUTH_ROUTES: [Route; 5] = [
    (
        "GET",
        "/.well-known/oauth-protected-resource/mcp/{*app}",
        || get(resource),
    ),
    ("GET", "/.well-known/oauth-authorization-server", || {
        get(metadata)
    }),
    ("POST", "/oauth/register", || post(register)),
    ("POST", "/oauth/token", || post(token)),
    ("POST", "/oauth/revoke", || post(revoke)),
];

pub fn oauth_router(workspace: Workspace, site: &Site) -> Router {
    let router = OAUTH_ROUTES
        .into_iter()
        .fold(Router::new(), |router, (_, path, handler)| {
            router.route(path, handler())
        });
    router
        .layer(DefaultBodyLimit::max(16 << 10))
        .with_state(Arc::new(Server {
            workspace,
            site: site.clone(),
        }))
}

/// The same for any name, so that it does not tell which apps exist.
async fn resource(
    State(server): Shared,
    Path(app): Path<String>,
    headers: HeaderMap,
) -> Json<Value> {
    let url = server.site.url_for(&headers);
    Json(
        json!({"resource": format!("{url}/mcp/{app}"), "authorization_servers": [url], "bearer_methods_supported": ["header"]}),
    )
}

async fn metadata(State(server): Shared, headers: HeaderMap) -> Json<Value> {
    let url = server.site.url_for(&headers);
    let endpoint = |name| format!("{url}/oauth/{name}");
    Json(json!({
        "issuer": url,
        "authorization_endpoint": endpoint("authorize"),
        "token_endpoint": endpoint("token"),
        "registration_endpoint": endpoint("register"),
        "revocation_endpoint": endpoint("revoke"),
        "response_types_supported": ["code"],
        "grant_types_supported": ["authorization_code", "refresh_token"],
        "code_challenge_methods_supported": ["S256"],
        "token_endpoint_auth_methods_supported": ["none"],
        "revocation_endpoint_auth_methods_supported": ["none"],
        "client_id_metadata_document_supported": true,
        "authorization_response_iss_parameter_supported": true,
    }))
}

fn answer(status: StatusCode, outcome: Result<impl serde::Serialize, OAuthError>) -> Response {
    let headers = [(header::CACHE_CONTROL, "no-store")];
    match outcome {
        Ok(value) => (status, headers, Json(value)).into_response(),
        Err(error) if error.error == "server_error" => {
            (StatusCode::SERVICE_UNAVAILABLE, headers, Json(error)).into_response()
        }
        Err(error) => (StatusCode::BAD_REQUEST, headers, Json(error)).into_response(),
    }
}

/// Every client is public: a secret that anyone can register for proves nothing, and PKCE does the work.
async fn register(State(server): Shared, body: Bytes) -> Response {
    let registered = match serde_json::from_slice(&body) {
        Ok(client) => server.workspace.register_client(client).await,
        Err(error) => Err(OAuthError::new("invalid_client_metadata", error)),
    };
    answer(
        StatusCode::CREATED,
        registered.map(|client| {
            json!({
                "client_id": client.client_id,
                "client_name": client.client_name,
                "redirect_uris": client.redirect_uris,
                "token_endpoint_auth_method": "none",
                "grant_types": ["authorization_code", "refresh_token"],
                "response_types": ["code"],
            })
        }),
    )
}

fn fields(body: &[u8]) -> HashMap<String, String> {
    url::form_urlencoded::parse(body).into_owned().collect()
}

async fn token(State(server): Shared, headers: HeaderMap, body: Bytes) -> Response {
    let mut fields = fields(&body);
    let basic = headers.get(header::AUTHORIZATION).and_then(|value| {
        base64::engine::general_purpose::STANDARD
            .decode(value.to_str().ok()?.strip_prefix("Basic ")?)
            .ok()
    });
    if let Some((id, _)) = basic
        .as_deref()
        .and_then(|basic| std::str::from_utf8(basic).ok()?.split_once(':'))
    {
        fields
            .entry("client_id".into())
            .or_insert_with(|| id.to_owned());
    }
    answer(
        StatusCode::OK,
        server
            .workspace
            .grant_tokens(|name| fields.get(name).map_or("", String::as_str))
            .await,
    )
}

async fn revoke(State(server): Shared, body: Bytes) -> Response {
    let token = fields(&body).remove("token").unwrap_or_default();
    answer(
        StatusCode::OK,
        server
            .workspace
            .revoke_for_client(&token)
            .await
            .map(|()| json!({}))
            .map_err(Into::into),
    )
}
