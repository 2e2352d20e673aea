//! Where a person may be sent with a code.

use url::Url;

use crate::site::is_loopback;

/// Anyone may register a client, so what is stored of one is small.
pub(super) const MAX_REDIRECTS: usize = 10;
const MAX_REDIRECT_BYTES: usize = 500;

/// A native app may have a scheme of its own, but not one of these.
const REFUSED_SCHEMES: [&str; 9] = [
    // A browser runs these, or shows them as a page.
    "javascript",
    "vbscript",
    "data",
    "blob",
    "about",
    // These lead to the person's own files, or to no app at all.
    "file",
    "ftp",
    "ws",
    "wss",
];

pub(super) fn are_safe(uris: &[String]) -> bool {
    (1..=MAX_REDIRECTS).contains(&uris.len()) && uris.iter().all(|uri| is_safe(uri))
}

fn is_safe(uri: &str) -> bool {
    let Ok(url) = Url::parse(uri) else {
        return false;
    };
    let has_safe_scheme = match url.scheme() {
        "http" => is_loopback(&url),
        scheme => !REFUSED_SCHEMES.contains(&scheme),
    };
    has_safe_scheme
        && uri.len() <= MAX_REDIRECT_BYTES
        && url.fragment().is_none()
        && url.username().is_empty()
}

/// A native app listens on whichever loopback port is free, so there the port may differ.
pub(super) fn is_match(registered: &str, given: &str) -> bool {
    if registered == given {
        return true;
    }
    let registered = loopback_without_port(registered);
    registered.is_some() && registered == loopback_without_port(given)
}

fn loopback_without_port(uri: &str) -> Option<Url> {
    let mut url = Url::parse(uri).ok()?;
    if url.scheme() != "http" || !is_loopback(&url) {
        return None;
    }
    url.set_port(None).ok()?;
    Some(url)
}
