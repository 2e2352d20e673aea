//! The style sheet, the script and the icon, which are part of the binary.

use std::sync::LazyLock;

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

use crate::context::{RequestContext, fingerprint};
use crate::reply::{Outcome, Reply};

const FILES: [(&str, &str, &str); 3] = [
    (
        "console.css",
        "text/css; charset=utf-8",
        include_str!("../../assets/console.css"),
    ),
    (
        "console.js",
        "text/javascript; charset=utf-8",
        include_str!("../../assets/console.js"),
    ),
    (
        "icon.svg",
        "image/svg+xml",
        include_str!("../../assets/icon.svg"),
    ),
];

/// It changes with the files, so they can be cached for good.
pub fn address(name: &str) -> String {
    static VERSION: LazyLock<String> = LazyLock::new(|| fingerprint(&FILES));
    format!("/assets/{name}?v={:.8}", *VERSION)
}

pub fn response(name: &str) -> Response {
    match FILES.into_iter().find(|(own, ..)| *own == name) {
        Some((_, kind, content)) => (
            [
                (header::CONTENT_TYPE, kind),
                (header::CACHE_CONTROL, "max-age=31536000"),
            ],
            content,
        )
            .into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

pub async fn file(context: RequestContext) -> Outcome {
    Ok(Reply::Raw(response(context.part("file"))))
}
