//! What one request's headers show of its endpoint: inputs, sign-in, a version or an action.

use footbridge_api::{Place, SchemeKind, Types, is_reserved_header};
use lazy_regex::{regex_captures, regex_is_match};

use super::request::is_name;
use super::{Endpoint, Field};

/// Headers that browsers, proxies and tracers add. They are no inputs of the API.
const PLUMBING_HEADERS: &[&str] = &[
    "user-agent",
    "origin",
    "referer",
    "cookie",
    "cache-control",
    "pragma",
    "dnt",
    "priority",
    "keep-alive",
    "upgrade-insecure-requests",
    "x-requested-with",
    "traceparent",
    "tracestate",
    "baggage",
    "sentry-trace",
    "x-request-id",
    "x-correlation-id",
    "proxy-connection",
];
/// How whole families of such headers start.
const PLUMBING_PREFIXES: &[&str] = &[
    "sec-",
    "accept-",
    "if-none",
    "if-modified",
    "x-forwarded",
    "x-b3",
    "x-datadog",
    "postman-",
    "x-amzn-trace",
];
/// Headers whose value says which action a request is, in SOAP and in AWS's JSON protocol.
const ACTION_HEADERS: [&str; 2] = ["soapaction", "x-amz-target"];

impl Endpoint {
    /// `None` where the header is no input. With `keeps_version`, a version's value is fixed.
    pub fn observe_header(
        &mut self,
        name: &str,
        value: &str,
        keeps_version: bool,
    ) -> Option<&mut Field> {
        let name = name.trim();
        let lower = name.to_ascii_lowercase();
        if lower == "authorization" {
            self.observe_authorization(value);
            return None;
        }
        if lower == "accept" && chooses_version(value) {
            self.response.media_types = vec![value.to_owned()];
        }
        let is_sendable = !is_reserved_header(name) && http::HeaderName::try_from(name).is_ok();
        if !is_sendable || !is_name(name) || is_plumbing(&lower) {
            return None;
        }
        if holds_credential(&lower) {
            self.sign_in_with_key(Place::Header, name);
            return None;
        }
        let is_version =
            lower.ends_with("version") && regex_is_match!(r"^v?[0-9][\w.-]{0,20}$", value);
        let action = named_action(&lower, value);
        if let Some(action) = action {
            self.name_variant(action);
        }
        let field = self.parameter(Place::Header, name);
        field.shape.admit(Types::STRING);
        field.required |= is_version;
        if action.is_some() || (is_version && keeps_version) {
            field.fix(value);
        }
        Some(field)
    }

    /// Notes how an `Authorization` header signs in. The credential itself is not kept.
    fn observe_authorization(&mut self, value: &str) {
        let key = SchemeKind::Key {
            place: Place::Header,
            name: "Authorization".into(),
        };
        match regex_captures!(r"^\s*([A-Za-z][\w-]{1,20}) +\S", value).map(|(_, word)| word) {
            Some(word) if word.eq_ignore_ascii_case("bearer") => {
                self.sign_in(SchemeKind::Bearer, "")
            }
            Some(word) if word.eq_ignore_ascii_case("basic") => self.sign_in(SchemeKind::Basic, ""),
            Some(word)
                if regex_is_match!(r"(?i-u)^(digest|aws4[\w-]*|hawk|ntlm|negotiate)$", word) =>
            {
                self.sign_in(SchemeKind::Unsupported(word.to_owned()), "")
            }
            Some(word) => self.sign_in(key, &format!("Authorization: {word} CREDENTIAL")),
            None => self.sign_in(key, ""),
        }
    }
}

/// Whether the value of `Accept` chooses the API's version.
fn chooses_version(accept: &str) -> bool {
    regex_is_match!(r"^application/(vnd\.[\w.+-]+|json; *v\w*=[\w.-]+)$", accept)
}

fn is_plumbing(lower_name: &str) -> bool {
    PLUMBING_HEADERS.contains(&lower_name)
        || PLUMBING_PREFIXES
            .iter()
            .any(|prefix| lower_name.starts_with(prefix))
        || regex_is_match!("[cx]srf", lower_name)
}

fn holds_credential(lower_name: &str) -> bool {
    regex_is_match!(
        r"(?x) (api|access|auth|subscription|secret|app|client) -?_? (key|token|secret) $
        | token $
        | ^ (x-)? (key|auth) $",
        lower_name
    )
}

/// The last part of an action header's value, such as `GetUser` of `"urn:users#GetUser"`.
fn named_action<'v>(lower_name: &str, value: &'v str) -> Option<&'v str> {
    let is_literal = !value.contains("{{") && !value.contains(char::is_control);
    if !ACTION_HEADERS.contains(&lower_name) || !is_literal {
        return None;
    }
    value.trim_matches('"').rsplit(['/', '#', '.', ':']).next()
}
