//! What every request passes: the checks of Host, session, role and CSRF token, and the headers on the way out.

use std::sync::Arc;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Request};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodFilter, on};
use footbridge_manage::store::Role;

use crate::context::{RequestContext, encoded};
use crate::layout::Frame;
use crate::reply::{Failure, Outcome, Reply};
use crate::{Console, Need, Route, routes};

const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub fn router(console: Console) -> Router {
    let console = Arc::new(console);
    let mut router = Router::new();
    for route in routes() {
        let (console, method) = (
            console.clone(),
            if route.method == "GET" {
                MethodFilter::GET
            } else {
                MethodFilter::POST
            },
        );
        let limit = match route.need {
            Need::Nobody => 16 << 10,
            Need::Member => 1 << 20,
            // A source of the largest size, and an environment beside it.
            Need::Admin => 70 << 20,
        };
        router = router.route(
            route.path,
            on(method, move |request| enter(console, route, request))
                .layer(DefaultBodyLimit::max(limit)),
        );
    }
    let missing = async || {
        Frame::default()
            .respond(Err(Failure::new(
                StatusCode::NOT_FOUND,
                "there is no page at this address",
            )))
            .await
    };
    router
        .fallback(missing)
        .layer(axum::middleware::map_response(protect))
}

pub(crate) async fn protect(mut response: Response) -> Response {
    for (name, value) in HEADERS {
        response
            .headers_mut()
            .entry(name)
            .or_insert(HeaderValue::from_static(value));
    }
    response
}

async fn enter(console: Arc<Console>, route: Route, request: Request) -> Response {
    if let Err(reason) = console.site.check(request.uri(), request.headers()) {
        return (StatusCode::FORBIDDEN, reason).into_response();
    }
    let mut frame = Frame::of(&request);
    let outcome = admit(&console, route, request, &mut frame).await;
    if route.method == "POST" && console.registry.is_in_contact() {
        // This node's agents see the change at once; the others do within a poll.
        drop(console.registry.refresh().await);
    }
    if let (Some((user, _)), Ok(Reply::Page(..))) = (&frame.session, &outcome) {
        frame.waiting = console
            .registry
            .workspace
            .waiting(user)
            .await
            .map_or(0, |waiting| waiting.len());
    }
    frame.respond(outcome).await
}

async fn admit(
    console: &Arc<Console>,
    route: Route,
    request: Request,
    frame: &mut Frame,
) -> Outcome {
    let is_foreign = request
        .headers()
        .get("sec-fetch-site")
        .is_some_and(|site| site != "same-origin" && site != "none");
    let has_bearer = request.headers().contains_key(header::AUTHORIZATION);
    let mut context =
        RequestContext::begin(console.clone(), request.uri(), request.headers()).await?;
    frame.session = context
        .user()
        .ok()
        .map(|user| (user.clone(), context.csrf_token()));
    let refusal = |why| Err(Failure::new(StatusCode::FORBIDDEN, why));
    match (route.need, context.user().ok().map(|user| user.role)) {
        (Need::Nobody, _) | (Need::Member, Some(_)) | (Need::Admin, Some(Role::Admin)) => {}
        (_, Some(_)) => return refusal("only an admin may do this"),
        (_, None) if route.method == "GET" => {
            return Ok(Reply::go(format!(
                "/sign-in?then={}",
                encoded(&context.address)
            )));
        }
        (_, None) if has_bearer => {
            return Err(Failure::new(
                StatusCode::UNAUTHORIZED,
                "an agent's token is no use in the console",
            ));
        }
        (_, None) => {
            return Err(Failure::new(
                StatusCode::UNAUTHORIZED,
                "you are signed out. Sign in in another tab, then try this again",
            ));
        }
    }
    context.read(request).await?;
    if route.method == "POST"
        && (is_foreign || (route.need != Need::Nobody && !context.has_csrf_token()))
    {
        return refusal(
            "this form is from another site or an earlier sign-in. Copy your edits, and reload the page",
        );
    }
    (route.handler)(context).await
}
