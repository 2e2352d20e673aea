//! Operations, as their docs describe them.

use serde::Serialize;

use crate::{SchemaId, Schemas};

#[derive(Debug, Clone, Default)]
pub struct Api {
    pub name: String,
    pub description: String,
    /// Such as `openapi-3.1` or `swagger-2.0`.
    pub format: String,
    /// With no trailing slash. Relative (`/api/v1`) when the source names no host and came from no link.
    pub base_url: Option<String>,
    pub schemes: Vec<Scheme>,
    pub operations: Vec<Operation>,
    pub schemas: Schemas,
    pub warnings: Vec<Warning>,
}

/// A flaw in a source that did not stop the import.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Warning {
    /// A JSON pointer, after `file#` when it is in another file.
    pub at: String,
    pub message: String,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Operation {
    pub id: Option<String>,
    /// In upper case.
    pub method: String,
    /// As the source writes it, which can include a query string or a fragment. See [`crate::Template`].
    pub path: String,
    pub summary: String,
    pub description: String,
    pub tags: Vec<String>,
    pub deprecated: bool,
    pub internal: bool,
    /// Set only where it differs from the API's base URL.
    pub server: Option<String>,
    pub parameters: Vec<Parameter>,
    pub body: Option<Body>,
    pub response: Option<Response>,
    /// Ways to sign in, each needing all of its requirements. `None`: the source does not say.
    /// Empty: the operation is public.
    pub security: Option<Vec<Vec<Requirement>>>,
    /// Why no correct request can be built.
    pub flaw: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Place {
    Path,
    Query,
    Header,
    Cookie,
    Body,
}

impl Place {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Path => "path",
            Self::Query => "query",
            Self::Header => "header",
            Self::Cookie => "cookie",
            Self::Body => "body",
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Parameter {
    /// The name on the wire.
    pub name: String,
    pub place: Place,
    pub description: String,
    pub required: bool,
    pub deprecated: bool,
    pub schema: SchemaId,
    pub style: Style,
    /// Characters such as `/` and `:` go into the query string unencoded.
    pub allow_reserved: bool,
}

/// How a value, above all an array or an object, is written outside JSON.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// Members joined by one character: `a,b`, and `key,value` for objects.
    Joined(char),
    /// `id=a&id=b` in a query or form, `key=value,key=value` in a path or header.
    Exploded,
    /// `.a.b`
    Label { explode: bool },
    /// `;id=a;id=b`
    Matrix { explode: bool },
    /// `filter[state]=open`
    Brackets,
    /// The value as JSON text.
    Json,
    /// The value is the whole query string.
    WholeQuery { json: bool },
}

#[derive(Debug, Clone, PartialEq)]
pub struct Body {
    pub media_type: String,
    pub kind: BodyKind,
    pub description: String,
    /// `None` where the source does not say, as many generators never do.
    pub required: Option<bool>,
    pub schema: SchemaId,
    /// For forms: the fields that name a style of their own.
    pub styles: Vec<(String, Style)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BodyKind {
    Json,
    Form,
    Multipart,
    Text,
    File,
}

/// What a successful call answers.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Response {
    /// The status is 201 or 202, which a mere look-up never answers.
    pub creates: bool,
    /// The JSON type alone where there is one.
    pub media_types: Vec<String>,
    pub schema: Option<SchemaId>,
    /// In lower case.
    pub headers: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Requirement {
    pub scheme: String,
    pub scopes: Vec<String>,
}

/// A way of signing in that the source declares.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Scheme {
    pub name: String,
    pub description: String,
    pub kind: SchemeKind,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum SchemeKind {
    /// Also OAuth 2 and OpenID Connect, whose access tokens are sent the same way.
    Bearer,
    Basic,
    Key {
        place: Place,
        name: String,
    },
    /// Such as digest or mutual TLS.
    Unsupported(String),
}

/// `application/json`, `text/json` or any `+json` type, with or without parameters.
pub fn is_json_media_type(media_type: &str) -> bool {
    let essence = media_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
    essence.ends_with("/json") || essence.ends_with("+json")
}
