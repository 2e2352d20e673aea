//! The headers that are part of an answer: where a new record is, its version, and what the docs
//! list.

use footbridge_api::Json;
use footbridge_api::words::is_in;

use super::shaper::Shaper;

/// Shown whether or not the docs list them.
const ALWAYS_SHOWN: [&str; 2] = ["location", "etag"];
/// Headers about the connection or the form of the body, and those that carry a session.
const NEVER_SHOWN: &str = "set-cookie set-cookie2 authorization www-authenticate content-type \
    content-length content-encoding transfer-encoding connection keep-alive date server vary \
    cache-control pragma expires strict-transport-security content-security-policy \
    x-content-type-options x-frame-options x-xss-protection";
/// With no body, these are all that there is to know of a file.
const SHOWN_FOR_HEAD: [&str; 3] = ["content-type", "content-length", "last-modified"];

impl Shaper<'_> {
    /// The headers to show, as a JSON object with no secret in it.
    pub(super) fn shown_headers(&mut self) -> Option<String> {
        let operation = &self.compiled.action().operation;
        let documented = operation
            .response
            .iter()
            .flat_map(|response| &response.headers);
        let documented = documented.map(String::as_str).filter(|name| {
            !is_in(NEVER_SHOWN, name)
                && !name.starts_with("access-control-")
                && !self.is_about_quota(name)
        });
        let for_head = SHOWN_FOR_HEAD
            .into_iter()
            .filter(|_| operation.method == "HEAD");

        // APIs have many names for the header that says where a new or accepted thing is.
        let may_point_on = matches!(self.answer.status, 201 | 202) || self.answer.body.is_empty();
        let addresses = self.answer.headers.iter().filter(|(_, value)| {
            may_point_on
                && [&b"/"[..], b"http://", b"https://"]
                    .iter()
                    .any(|start| value.as_bytes().starts_with(start))
        });
        let addresses = addresses
            .map(|(name, _)| name.as_str())
            .filter(|name| !name.starts_with("access-control-"));

        let mut members = Vec::new();
        for name in ALWAYS_SHOWN
            .into_iter()
            .chain(documented)
            .chain(for_head)
            .chain(addresses)
        {
            let Some(value) = self.answer.header(name).filter(|value| !value.is_empty()) else {
                continue;
            };
            if !self.spent_headers.iter().any(|spent| spent == name) {
                members.push((name.into(), Json::string(value)));
            }
        }
        if members.is_empty() {
            return None;
        }
        let mut headers = Json::object(members);
        let written = headers.to_text();
        self.redactor.redact_json(&mut headers, &written);
        (!headers.members().is_empty()).then(|| headers.to_text())
    }

    /// APIs repeat the state of their rate limit in every answer. It matters once the limit is
    /// reached, and the error then says how long to wait.
    fn is_about_quota(&self, name: &str) -> bool {
        let is_the_answer = self.answer.body.is_empty();
        (name.contains("ratelimit") || name.contains("rate-limit")) && !is_the_answer
    }
}
