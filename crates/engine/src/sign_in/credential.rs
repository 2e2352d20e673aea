//! The secret that signs a person in to an API, and the forms in which an API could echo it.

use std::borrow::Cow;
use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use footbridge_api::Json;
use footbridge_redact::Echoes;
use secrecy::{ExposeSecret, SecretString};

use super::{Carrier, Form};
use crate::request::encode;

pub struct Credential {
    whole: SecretString,
    /// For an API that needs several keys, each under the name that it is sent as.
    parts: Vec<(String, SecretString)>,
    pub(crate) echoes: Echoes,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum CredentialError {
    #[error("the credential is empty")]
    Empty,
    #[error(
        "the credential has a line break or another control character in it; give it as one line"
    )]
    Control,
}

impl fmt::Debug for Credential {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Credential(..)")
    }
}

impl Credential {
    /// `text` is one secret, `name:password`, or a JSON object with a secret under each key's name.
    pub fn new(text: &str) -> Result<Self, CredentialError> {
        let text = text.trim_start_matches('\u{feff}').trim();
        let object = Json::parse(text).unwrap_or_default();
        let parts: Vec<_> = object
            .members()
            .iter()
            .filter_map(|(name, part)| Some((&**name, part.as_str()?)))
            .collect();
        let secrets = if parts.is_empty() {
            vec![text]
        } else {
            parts.iter().map(|(_, part)| *part).collect()
        };
        if secrets.iter().any(|secret| secret.is_empty()) {
            return Err(CredentialError::Empty);
        }
        if secrets
            .iter()
            .any(|secret| secret.contains(char::is_control))
        {
            return Err(CredentialError::Control);
        }
        let echoes = secrets
            .iter()
            .flat_map(|secret| secret_pieces(secret))
            .flat_map(spellings)
            .collect();
        Ok(Self {
            whole: secrets.first().copied().unwrap_or_default().into(),
            parts: parts
                .iter()
                .map(|(name, part)| ((*name).to_owned(), (*part).into()))
                .collect(),
            echoes: Echoes::new(echoes),
        })
    }

    pub(crate) fn is_name_and_password(&self) -> bool {
        self.parts.is_empty() && self.whole.expose_secret().contains(':')
    }

    /// The text to put in the carrier's place.
    pub(crate) fn for_carrier(&self, carrier: &Carrier) -> String {
        let part = self
            .parts
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(&carrier.name));
        let secret = part.map_or(&self.whole, |(_, part)| part).expose_secret();
        match &carrier.form {
            _ if carrier.name == "Authorization" && after_scheme(secret).is_some() => {
                secret.to_owned()
            }
            Form::After(Some(word)) => format!("{word} {secret}"),
            Form::After(None) => secret.to_owned(),
            // A key alone goes in as the user name, which is how key-based APIs use basic sign-in.
            Form::Basic if secret.contains(':') => format!("Basic {}", STANDARD.encode(secret)),
            Form::Basic => format!("Basic {}", STANDARD.encode(format!("{secret}:"))),
        }
    }

    pub fn is_in(&self, bytes: &[u8]) -> bool {
        self.echoes.are_in(bytes)
    }

    pub fn scrub<'t>(&self, text: &'t str) -> Cow<'t, str> {
        self.echoes.redact(text)
    }
}

/// The rest of a credential that was given with its scheme, as in `Bearer abc`.
fn after_scheme(secret: &str) -> Option<&str> {
    let (word, rest) = secret.split_once(' ')?;
    (word
        .bytes()
        .all(|byte| byte.is_ascii_alphabetic() || byte == b'-')
        && !rest.contains(' '))
    .then_some(rest)
}

fn secret_pieces(secret: &str) -> Vec<&str> {
    let mut pieces = vec![secret];
    pieces.extend(after_scheme(secret));
    if let Some((name, password)) = secret.split_once(':') {
        // Some APIs take the key as the name, with a fixed word or nothing as the password.
        let is_key =
            password.is_empty() || (name.len() >= 16 && password.len() < 16 && !name.contains('@'));
        pieces.push(password);
        pieces.extend(is_key.then_some(name));
    }
    pieces
}

fn spellings(secret: &str) -> Vec<String> {
    let encoded = encode(secret);
    let lower_hex = lazy_regex::regex_replace_all!("%[0-9A-F]{2}", &encoded, |hex: &str| hex
        .to_ascii_lowercase());
    let mut spellings = vec![
        secret.to_owned(),
        lower_hex.into_owned(),
        encoded.replace("%20", "+"),
        encoded.replace("%2F", "/"),
        encode(&encoded),
        html_escape::encode_quoted_attribute(secret).into_owned(),
        Json::string(secret).to_text().trim_matches('"').to_owned(),
        Json::string(secret)
            .to_text()
            .trim_matches('"')
            .replace('/', "\\/"),
        STANDARD.encode(secret),
        STANDARD.encode(format!("{secret}:")),
        encoded,
    ];
    // Inside longer base64 the secret can start at any of three offsets. The characters at each end
    // also depend on its neighbours.
    for (offset, shared) in [(0, 0), (1, 2), (2, 3)] {
        for engine in [STANDARD_NO_PAD, URL_SAFE_NO_PAD] {
            let shifted = engine.encode(" ".repeat(offset) + secret);
            let own = shifted
                .get(shared..(offset + secret.len()) * 8 / 6)
                .filter(|own| own.len() >= 8);
            spellings.extend(own.map(str::to_owned));
        }
    }
    spellings
}
