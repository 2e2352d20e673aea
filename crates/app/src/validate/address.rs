//! The one spelling in which an app holds each kind of address.

use url::Url;

/// A source that names no host gives only a path.
pub(super) fn is_server(text: &str) -> bool {
    is_address(text) || text.is_empty() || (text.starts_with('/') && !text.contains("://"))
}

pub(super) fn is_origin(text: &str) -> bool {
    is_address(text) && text.matches('/').count() == 2
}

pub(super) fn is_oauth_endpoint(text: &str) -> bool {
    web_url(text).is_some_and(|url| url.password().is_none())
}

fn is_address(text: &str) -> bool {
    web_url(text).is_some_and(|url| {
        text == url.origin().ascii_serialization() + url.path().trim_end_matches('/')
    })
}

fn web_url(text: &str) -> Option<Url> {
    let url = Url::parse(text).ok()?;
    matches!(url.scheme(), "http" | "https").then_some(url)
}
