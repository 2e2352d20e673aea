//! What an API answered, as it arrived.

use std::time::Duration;

pub struct Answer<'a> {
    pub status: u16,
    pub headers: &'a http::HeaderMap,
    pub body: &'a [u8],
    /// How long the headers ask callers to wait.
    pub wait: Option<Duration>,
    /// Set where `body` is only the start of what the API sent.
    pub cut: Option<Cut>,
}

/// Why an answer was not read to its end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cut {
    TooLarge,
    OutOfTime,
}

impl<'a> Answer<'a> {
    pub fn whole(status: u16, headers: &'a http::HeaderMap, body: &'a [u8]) -> Self {
        Self {
            status,
            headers,
            body,
            wait: None,
            cut: None,
        }
    }

    pub(crate) fn header(&self, name: &str) -> Option<&'a str> {
        std::str::from_utf8(self.headers.get(name)?.as_bytes()).ok()
    }

    /// The `Link` headers.
    pub(crate) fn links(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.headers
            .get_all(http::header::LINK)
            .into_iter()
            .filter_map(|links| links.to_str().ok())
    }

    pub(crate) fn is_redirect(&self) -> bool {
        (300..400).contains(&self.status) && self.status != 304
    }

    /// Such as `404 Not Found`.
    pub(crate) fn status_line(&self) -> String {
        let status = http::StatusCode::from_u16(self.status).ok();
        match status.and_then(|status| status.canonical_reason()) {
            Some(reason) => format!("{} {reason}", self.status),
            None => self.status.to_string(),
        }
    }
}
