//! Every server that the stored data names, behind one outbound proxy on loopback.
//!
//! A credential is bound to an origin. The stored origins are names under `.test`, which Footbridge
//! leaves to its proxy, so each test stands in for them on a port of its own.

use std::collections::HashMap;

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde_json::{Value, json};

use super::fixture::file;
use crate::support::{Api, Received, json_text};

/// What the models say to everything.
pub const MODEL_SAYS: &str = "Nothing more to do.";

pub struct StandIn(Api);

impl StandIn {
    pub async fn start() -> Self {
        Self(Api::start(answer).await)
    }

    pub fn url(&self) -> &str {
        &self.0.url
    }

    /// The requests so far whose host and path start with `address`.
    pub fn received(&self, address: &str) -> Vec<Received> {
        let mut requests = self.0.received();
        requests.retain(|request| address_of(request).starts_with(address));
        requests
    }

    #[track_caller]
    pub fn last(&self, address: &str) -> Received {
        self.received(address)
            .pop()
            .expect("nothing was sent there")
    }

    /// The bodies of the requests to `address` that are not reads.
    pub fn changes(&self, address: &str) -> Vec<String> {
        let requests = self.received(address).into_iter();
        let changes = requests.filter(|request| request.method != "GET");
        changes.map(|request| request.body).collect()
    }
}

pub fn form(request: &Received) -> HashMap<String, String> {
    url::form_urlencoded::parse(request.body.as_bytes())
        .into_owned()
        .collect()
}

/// An OAuth client's id and secret, which it may send in the form or by basic sign-in.
pub fn oauth_client(request: &Received) -> String {
    let Some(header) = request.header("authorization") else {
        let form = form(request);
        return format!("{}:{}", form["client_id"], form["client_secret"]);
    };
    let encoded = header.strip_prefix("Basic ").unwrap();
    let decoded = base64::engine::general_purpose::STANDARD
        .decode(encoded)
        .unwrap();
    String::from_utf8(decoded).unwrap()
}

fn address_of(request: &Received) -> String {
    format!("{}{}", request.header("host").unwrap(), request.path)
}

fn answer(request: &Received) -> Response {
    let is_revoked = request.header("authorization") == Some("Bearer meter-access");
    let body = match address_of(request).as_str() {
        "docs.test/shop.yaml" => return file("shop-docs.yaml").into_response(),
        "docs.test/next.yaml" => return next_docs().into_response(),
        "model.test/v1/chat/completions" => return openai_answer(request),
        "meter.test/readings" if is_revoked => return StatusCode::UNAUTHORIZED.into_response(),
        "spare.test/v1/messages" => anthropic_answer(),
        "shop.test/v1/products" if request.method == "GET" => products(request),
        "calendar.test/token" | "meter.test/token" => json!({
            "access_token": "new-access",
            "token_type": "Bearer",
            "refresh_token": "new-refresh",
            "expires_in": 3600,
        }),
        "login.test/.well-known/openid-configuration" => provider_metadata(),
        "login.test/token" => provider_tokens(request),
        _ => kettle(),
    };
    json_text(body.to_string())
}

/// The shop's docs after a change that the stored watch has not seen.
fn next_docs() -> String {
    file("shop-docs.yaml").replace("/leaflets/", "/brochures/")
}

/// The stored approvals previewed this price.
fn kettle() -> Value {
    json!({
        "id": 7,
        "name": "Kettle",
        "price": 30,
        "cost": 12,
        "email": "sales@shop.test",
        "shelf_token": "B4",
        "blurb": "It whistles.",
        "maker": {"id": 3, "name": "Hob & Co", "email": "owner@hob.test"},
    })
}

fn products(request: &Received) -> Value {
    match request.parameter("after") {
        None => json!({"products": [{"name": "Kettle", "cost": 12}], "onward": "past-the-kettle"}),
        Some(_) => json!({"products": [{"name": "Teapot", "cost": 5}]}),
    }
}

fn provider_metadata() -> Value {
    json!({
        "issuer": "http://login.test",
        "authorization_endpoint": "http://login.test/authorize",
        "token_endpoint": "http://login.test/token",
    })
}

/// No one signs in here, so the nonce comes as the code. The person's email address is not the
/// stored one, so that only the stored link can tell who they are.
fn provider_tokens(request: &Received) -> Value {
    let now = jiff::Timestamp::now().as_second();
    let claims = json!({
        "iss": "http://login.test",
        "aud": "footbridge-at-login",
        "sub": "person-41",
        "iat": now,
        "exp": now + 600,
        "nonce": form(request)["code"],
        "email": "olga.moved@example.com",
        "email_verified": true,
    });
    let header = URL_SAFE_NO_PAD.encode(r#"{"alg":"RS256"}"#);
    let payload = URL_SAFE_NO_PAD.encode(claims.to_string());
    json!({
        "access_token": "login-access",
        "token_type": "Bearer",
        "id_token": format!("{header}.{payload}."),
    })
}

fn openai_answer(request: &Received) -> Response {
    let message = json!({"role": "assistant", "content": MODEL_SAYS});
    let asked: Value = serde_json::from_str(&request.body).unwrap();
    if asked["stream"] != true {
        let choice = json!({"index": 0, "message": message, "finish_reason": "stop"});
        return json_text(json!({"model": "small", "choices": [choice]}).to_string());
    }
    let text = json!({"choices": [{"index": 0, "delta": message}]});
    let end = json!({"choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}]});
    let events = format!("data: {text}\n\ndata: {end}\n\ndata: [DONE]\n\n");
    ([("content-type", "text/event-stream")], events).into_response()
}

fn anthropic_answer() -> Value {
    json!({
        "type": "message",
        "role": "assistant",
        "model": "big",
        "content": [{"type": "text", "text": MODEL_SAYS}],
        "stop_reason": "end_turn",
        "usage": {"input_tokens": 100, "output_tokens": 10},
    })
}
