//! What one request's query and body show of its endpoint.

use footbridge_api::{BodyKind, Json, Place, Types, is_json_media_type};
use lazy_regex::{regex_captures, regex_is_match, regex_replace_all};

use super::{Endpoint, Field, is_identifier};

const FORM: &str = "application/x-www-form-urlencoded";
/// Inputs whose value says which action a request is.
const DISPATCHERS: [&str; 6] = ["action", "method", "op", "operation", "cmd", "command"];
/// A longer key is data and not the name of an input.
const MAX_NAME_BYTES: usize = 100;
/// From this length, the value of `key` or `token` is taken for a credential.
const MIN_CREDENTIAL_BYTES: usize = 20;

fn dispatches(name: &str, value: &str) -> bool {
    DISPATCHERS.contains(&name.to_lowercase().as_str())
        && regex_is_match!(r"^[A-Za-z][\w./]{1,60}$", value)
        && !is_identifier(value)
}

/// A key that is random is a value with no name.
pub(super) fn is_name(name: &str) -> bool {
    !name.is_empty()
        && name.len() <= MAX_NAME_BYTES
        && !is_identifier(name)
        && name != "_"
        && name != "_method"
        && !name.contains("{{")
}

impl Endpoint {
    /// `None` where the pair is no input.
    pub fn observe_query(&mut self, name: &str, value: &str) -> Option<&mut Field> {
        if regex_is_match!(
            "(?i-u)^(api[-_]?(key|token)|access[-_]?(token|key)|(auth|private|oauth)[-_]?token|\
             appid)$",
            name
        ) || (matches!(name, "key" | "token")
            && (value.len() >= MIN_CREDENTIAL_BYTES || value.contains("{{")))
        {
            self.sign_in_with_key(Place::Query, name);
            return None;
        } else if dispatches(name, value) && !self.operation.path.contains('?') {
            self.operation.path += &format!("?{name}={value}");
            return None;
        }
        let is_repeat = self
            .parameters
            .get(&(Place::Query, name.to_owned()))
            .is_some_and(|known| known.shape.types.is_some() && known.line.is_none());
        if !is_name(name) {
            return None;
        }
        let field = self.parameter(Place::Query, name);
        field.shape.observe_text(name, value);
        if is_repeat {
            field.shape.admit(Types::ARRAY);
        }
        Some(field)
    }

    pub fn name_variant(&mut self, name: &str) {
        self.variant = name.to_owned();
        self.operation.id = Some(name.to_owned());
    }

    pub fn observe_form(
        &mut self,
        is_multipart: bool,
        name: &str,
        value: &str,
    ) -> Option<&mut Field> {
        let (media_type, kind) = if is_multipart {
            ("multipart/form-data", BodyKind::Multipart)
        } else {
            (FORM, BodyKind::Form)
        };
        let is_action = dispatches(name, value) && name != "method";
        if is_action {
            self.name_variant(value);
        }
        if !is_name(name) {
            return None;
        }
        let field = self.body(media_type, kind).shape.property(name);
        field.shape.observe_text(name, value);
        if is_action {
            field.fix(value);
        }
        Some(field)
    }

    pub fn observe_json(
        &mut self,
        media_type: &str,
        value: &Json<'_>,
        line: Option<usize>,
        is_data: &dyn Fn(&str) -> bool,
    ) {
        let essence = media_type.split(';').next().unwrap_or_default().trim();
        let is_sendable =
            is_json_media_type(essence) && http::HeaderValue::from_str(essence).is_ok();
        let body = self.body(
            if is_sendable {
                essence
            } else {
                "application/json"
            },
            BodyKind::Json,
        );
        body.line = body.line.or(line);
        body.shape.observe(value, line, is_data);
        let is_remote_call = value.get("jsonrpc").is_some() || value.get("params").is_some();
        let text = |name: &str| value.get(name).and_then(Json::as_str);
        if text("jsonrpc") == Some("2.0") {
            body.shape.property("jsonrpc").fix("2.0");
        }
        let mut dispatchers = DISPATCHERS
            .into_iter()
            .filter(|name| *name != "method" || is_remote_call);
        if let Some((name, action)) = dispatchers
            .find_map(|name| Some((name, text(name).filter(|action| dispatches(name, action))?)))
        {
            body.shape.property(name).fix(action);
            self.name_variant(action);
        } else if let Some(query) = text("query").filter(|query| {
            regex_is_match!(r"^\s*(query|mutation|fragment|\{)[^\x00]*\}\s*$", query)
        }) {
            self.observe_graphql(query);
        }
    }

    /// The document is fixed, and its variables are the inputs.
    pub fn observe_graphql(&mut self, query: &str) {
        let query = &*regex_replace_all!(
            r#"((?s:""".*?""")|"(?:[^"\\]|\\.)*")|#.*"#,
            query,
            |_, text: &str| text.to_owned()
        );
        let name = regex_captures!(r"(?:query|mutation)\s+(\w+)", query)
            .or(regex_captures!(r"\{\s*(\w+)", query));
        self.name_variant(name.map_or("query", |(_, name)| name));
        let has_values = query.contains('"') || query.contains("{{");
        let body = &mut self.body("application/json", BodyKind::Json).shape;
        body.properties.shift_remove("operationName");
        for (_, [name, list, kind, required]) in
            lazy_regex::regex!(r"\$(\w+)\s*:\s*(\[?)\s*(\w+)[!\s]*?\]?\s*(!?\s*[=,)$\n])")
                .captures_iter(query)
                .map(|found| found.extract())
        {
            let variables = body.property("variables");
            let is_required = required.starts_with('!') && !required.ends_with('=');
            variables.required |= is_required;
            let field = variables.shape.property(name);
            field.required = is_required;
            field.shape.types = if list.is_empty() {
                super::named_type(kind).or(field.shape.types)
            } else {
                Some(Types::ARRAY)
            };
        }
        let field = body.property("query");
        if has_values {
            // Its own values may be secrets or someone's data, so the agent gets the document to
            // fill in.
            field.description = format!(
                "A GraphQL document like: {:.2000}",
                regex_replace_all!(r#"(?s)""".*?"""|"(?:[^"\\]|\\.)*""#, query, "VALUE")
            );
            field.required = true;
            field.shape.admit(Types::STRING);
        } else {
            field.fix(query.trim());
        }
    }

    /// A body that is neither JSON nor a form. Of XML, the tags are kept as a pattern.
    pub fn observe_text(&mut self, media_type: &str, text: &str) {
        let is_sendable = media_type.contains('/')
            && http::HeaderValue::from_str(media_type).is_ok()
            && !media_type.contains("{{");
        let is_xml = text.trim_start().starts_with('<');
        if let Some((_, name)) =
            regex_captures!(r"Body>\s*<(?:\w+:)?(\w+)", text).filter(|_| self.variant.is_empty())
        {
            self.name_variant(name);
        }
        let body = self.body(
            if is_sendable {
                media_type
            } else if is_xml {
                "application/xml"
            } else {
                "text/plain"
            },
            BodyKind::Text,
        );
        body.shape.admit(Types::STRING);
        if is_xml {
            let tags = lazy_regex::regex!(r"</?[A-Za-z][^<>]*>")
                .find_iter(text)
                .map(|tag| {
                    regex_replace_all!(
                        r#"([\w:-]+)=("[^"]*"|'[^']*')"#,
                        tag.as_str(),
                        |all: &str, name: &str, _| if name.starts_with("xmlns") {
                            all.to_owned()
                        } else {
                            format!("{name}=\"\"")
                        }
                    )
                });
            body.description = format!("XML in this form: `{:.3000}`", tags.collect::<String>());
        }
    }

    /// Of a successful answer.
    pub fn observe_answer<'h>(
        &mut self,
        status: u16,
        headers: impl Iterator<Item = &'h str>,
        text: &str,
        is_data: &dyn Fn(&str) -> bool,
    ) {
        self.response.creates |= matches!(status, 201 | 202);
        self.response.headers.extend(
            headers
                .filter(|name| name.eq_ignore_ascii_case("link"))
                .take(usize::from(self.response.headers.is_empty()))
                .map(str::to_lowercase),
        );
        if let Some(value) = Json::parse(text)
            .ok()
            .filter(|value| value.is_object() || value.is_array())
        {
            self.answer.observe(&value, None, is_data);
            if self.response.media_types.is_empty() {
                self.response.media_types.push("application/json".into());
            }
        }
    }
}
