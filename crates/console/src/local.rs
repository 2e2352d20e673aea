//! The approval page of a process with no console. The secret in its address goes only to the
//! user's own browser.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Path, Request};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use footbridge_identity::Site;
use footbridge_runtime::LocalApprovals;
use maud::html;

use crate::layout::Frame;
use crate::pages::{approvals, assets};
use crate::reply::{Failure, Reply};

pub fn local_router(desk: Arc<LocalApprovals>, site: Site) -> Router {
    let page = move |Path(secret): Path<String>, request: Request| {
        page(desk.clone(), site.clone(), secret, request)
    };
    Router::new()
        .route("/approve/{secret}", get(page.clone()).post(page))
        .route(
            "/assets/{file}",
            get(async |Path(file): Path<String>| assets::response(&file)),
        )
        .layer(axum::middleware::map_response(crate::middleware::protect))
}

async fn page(desk: Arc<LocalApprovals>, site: Site, secret: String, request: Request) -> Response {
    if let Err(reason) = site.check(request.uri(), request.headers()) {
        return (StatusCode::FORBIDDEN, reason).into_response();
    }
    let frame = Frame::of(&request);
    let address = request.uri().path().to_owned();
    let outcome = match desk.page(&secret) {
        None => Err(Failure::new(
            StatusCode::NOT_FOUND,
            "no such call waits for you. It may have run, or expired",
        )),
        Some(_) if request.method() == "POST" => {
            let form = axum::body::to_bytes(request.into_body(), 1_000)
                .await
                .unwrap_or_default();
            desk.answer(&secret, form == "answer=allow");
            Ok(Reply::go(address))
        }
        Some(waiting) => Reply::page(
            "Approve a call",
            approvals::whole(
                &waiting,
                html! { form method="post" action=(address) { (approvals::buttons(false)) } },
            ),
        ),
    };
    frame.respond(outcome).await
}
