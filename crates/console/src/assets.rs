//! The style sheet, the script and the icon, which are part of the binary.

use std::sync::LazyLock;

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;

use crate::fingerprint::fingerprint;

#[derive(Serialize)]
struct Asset {
    name: &'static str,
    media_type: &'static str,
    content: &'static str,
}

const ASSETS: [Asset; 3] = [
    Asset {
        name: "console.css",
        media_type: "text/css; charset=utf-8",
        content: include_str!("../assets/console.css"),
    },
    Asset {
        name: "console.js",
        media_type: "text/javascript; charset=utf-8",
        content: include_str!("../assets/console.js"),
    },
    Asset {
        name: "icon.svg",
        media_type: "image/svg+xml",
        content: include_str!("../assets/icon.svg"),
    },
];

const CACHE_FOR_A_YEAR: &str = "max-age=31536000";
/// Enough of the files' fingerprint to tell one version of them from another.
const VERSION_CHARS: usize = 8;

/// The address changes with the files, so they can be cached for good.
pub fn address(name: &str) -> String {
    static VERSION: LazyLock<String> = LazyLock::new(|| fingerprint(&ASSETS));
    format!("/assets/{name}?v={:.VERSION_CHARS$}", *VERSION)
}

pub fn response(name: &str) -> Response {
    let Some(asset) = ASSETS.iter().find(|asset| asset.name == name) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let headers = [
        (header::CONTENT_TYPE, asset.media_type),
        (header::CACHE_CONTROL, CACHE_FOR_A_YEAR),
    ];
    (headers, asset.content).into_response()
}
