//! The addresses of an OAuth server, which come from owners, sources and providers as text.

use footbridge_error::Cause;
use url::Url;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0:.200} is not a web address")]
pub struct NotAWebAddress(pub String);

impl Cause for NotAWebAddress {}

/// Reads an `http` or `https` address. Any other, such as `javascript:`, must not reach a browser.
pub fn parse_web_address(text: &str) -> Result<Url, NotAWebAddress> {
    match Url::parse(text) {
        Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(url),
        _ => Err(NotAWebAddress(text.to_owned())),
    }
}
