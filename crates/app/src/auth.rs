//! The owner's choice of how to sign in to an API.

use std::fmt;
use std::str::FromStr;

use footbridge_api::{Place, Scheme, SchemeKind};

/// The owner's choice.
#[derive(Debug, Clone, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Auth {
    /// Whatever the source declares for each operation.
    #[default]
    Declared,
    None,
    Bearer,
    Basic,
    Key(Place, String),
    Scheme(String),
}

impl FromStr for Auth {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let key = |place: Place, name: &str| {
            let is_token =
                |byte: u8| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte);
            if name.is_empty() || (place != Place::Query && !name.bytes().all(is_token)) {
                return Err(format!("{name:?} is not a valid {} name", place.as_str()));
            }
            Ok(Self::Key(place, name.to_owned()))
        };
        match text.split_once(':') {
            Some(("header", name)) => key(Place::Header, name),
            Some(("query", name)) => key(Place::Query, name),
            Some(("cookie", name)) => key(Place::Cookie, name),
            _ => Ok(match text {
                "auto" => Self::Declared,
                "none" => Self::None,
                "bearer" => Self::Bearer,
                "basic" => Self::Basic,
                name => Self::Scheme(name.to_owned()),
            }),
        }
    }
}

impl TryFrom<String> for Auth {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Auth> for String {
    fn from(auth: Auth) -> Self {
        auth.to_string()
    }
}

impl fmt::Display for Auth {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Declared => formatter.write_str("auto"),
            Self::None => formatter.write_str("none"),
            Self::Bearer => formatter.write_str("bearer"),
            Self::Basic => formatter.write_str("basic"),
            Self::Key(place, name) => write!(formatter, "{}:{name}", place.as_str()),
            Self::Scheme(name) => formatter.write_str(name),
        }
    }
}

impl Auth {
    /// Why this choice cannot be used with a source that declares `schemes`.
    pub fn problem(&self, schemes: &[Scheme]) -> Option<String> {
        let Self::Scheme(name) = self else {
            return None;
        };
        match schemes
            .iter()
            .find(|scheme| scheme.name == *name)
            .map(|scheme| &scheme.kind)
        {
            Some(SchemeKind::Unsupported(what)) => {
                Some(format!("{name} signs in by {what}, which is not supported"))
            }
            Some(_) => None,
            None => {
                let declared: String = schemes
                    .iter()
                    .map(|scheme| format!(", {}", scheme.name))
                    .collect();
                Some(format!(
                    "{name:?} is not a way to sign in. The choices are: none, bearer, basic, header:NAME, \
                     query:NAME, cookie:NAME{declared}"
                ))
            }
        }
    }
}
