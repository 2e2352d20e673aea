//! An HTTP request, complete but for the credential.

use std::borrow::Cow;
use std::fmt::Write;

use footbridge_api::{Json, Place};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use sha2::{Digest, Sha256};

use crate::sign_in::{Carrier, Credential, Form, SignIn};

pub(crate) const UNRESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');
const IN_KEY: &AsciiSet = &UNRESERVED.remove(b'$');

/// Makes any text plain data in a path, a query or a form.
pub(crate) fn encode(text: &str) -> String {
    utf8_percent_encode(text, UNRESERVED).to_string()
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Request {
    pub method: String,
    /// With no trailing slash.
    pub server: String,
    /// Encoded. Braces appear only around the name of a path input that carries the credential.
    pub path: String,
    pub query: Vec<Pair>,
    pub headers: Vec<(String, String)>,
    /// Each as `name=value`.
    pub cookies: Vec<String>,
    pub payload: Payload,
}

/// One `key=value` of a query or form.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pair {
    /// Not encoded.
    pub key: String,
    /// The whole pair as it is sent.
    pub text: String,
}

impl Pair {
    pub(crate) fn new(key: &str, encoded_value: &str) -> Self {
        Self {
            key: key.to_owned(),
            text: format!("{}={encoded_value}", utf8_percent_encode(key, IN_KEY)),
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Payload {
    #[default]
    None,
    Json {
        media_type: String,
        value: Json<'static>,
    },
    Text {
        media_type: String,
        text: String,
    },
    Form(Vec<Pair>),
    Multipart(Vec<FormPart>),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FormPart {
    pub name: String,
    pub text: String,
    pub is_json: bool,
}

fn joined(pairs: &[Pair]) -> String {
    pairs
        .iter()
        .map(|pair| pair.text.as_str())
        .collect::<Vec<_>>()
        .join("&")
}

impl Payload {
    /// The media type and the text.
    pub fn written(&self) -> Option<(String, String)> {
        Some(match self {
            Self::None => return None,
            Self::Json { media_type, value } => (media_type.clone(), value.to_text()),
            Self::Text { media_type, text } => (media_type.clone(), text.clone()),
            Self::Form(pairs) => ("application/x-www-form-urlencoded".into(), joined(pairs)),
            Self::Multipart(parts) => multipart(parts),
        })
    }
}

/// Characters that move the cursor or reorder text could make one request look like another.
pub fn escape_invisible(text: &str) -> String {
    let is_deceptive = |letter: char| {
        (letter.is_control() && !matches!(letter, '\n' | '\t'))
            || matches!(letter, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
            || ('\u{e0000}'..='\u{e007f}').contains(&letter)
    };
    let shown = |letter: char| {
        if is_deceptive(letter) {
            letter.escape_unicode().collect()
        } else {
            letter.to_string()
        }
    };
    text.chars().map(shown).collect()
}

fn multipart(parts: &[FormPart]) -> (String, String) {
    // No text can contain its own hash, so no value can end its part early.
    let hash = parts.iter().fold(Sha256::new(), |hash, part| {
        hash.chain_update(&part.name).chain_update(&part.text)
    });
    let boundary: String = hash
        .finalize()
        .iter()
        .take(16)
        .map(|byte| format!("{byte:02x}"))
        .collect();
    let mut body = String::new();
    for FormPart {
        name,
        text,
        is_json,
    } in parts
    {
        const IN_NAME: &AsciiSet = &percent_encoding::CONTROLS.add(b'"').add(b'\\');
        let escaped = |letter: char| match letter.is_ascii() {
            true => utf8_percent_encode(&letter.to_string(), IN_NAME).to_string(),
            false => letter.to_string(),
        };
        let name: String = name.chars().map(escaped).collect();
        let media_type = if *is_json {
            "Content-Type: application/json\r\n"
        } else {
            ""
        };
        let _ = write!(
            body,
            "--{boundary}\r\nContent-Disposition: form-data; name=\"{name}\"\r\n{media_type}\r\n{text}\r\n"
        );
    }
    (
        format!("multipart/form-data; boundary={boundary}"),
        format!("{body}--{boundary}--\r\n"),
    )
}

impl Request {
    pub fn url(&self) -> String {
        let mark = if self.query.is_empty() { "" } else { "?" };
        format!("{}{}{mark}{}", self.server, self.path, joined(&self.query))
    }

    /// The headers that the action's inputs make, with the cookies as one.
    pub fn header_lines(&self) -> impl Iterator<Item = (&str, Cow<'_, str>)> {
        let cookies =
            (!self.cookies.is_empty()).then(|| ("Cookie", self.cookies.join("; ").into()));
        self.headers
            .iter()
            .map(|(name, value)| (name.as_str(), value.into()))
            .chain(cookies)
    }

    /// The request as a person is shown it, which is also what an approval is bound to.
    pub fn describe(&self) -> String {
        let mut text = format!("{} {}", self.method, self.url());
        for (name, value) in self.header_lines().filter(|(name, _)| *name != "Accept") {
            let _ = write!(text, "\n{name}: {value}");
        }
        if let Some((media_type, body)) = self.payload.written() {
            let _ = write!(
                text,
                "\nContent-Type: {media_type}\n\n{}",
                body.replace("\r\n", "\n")
            );
        }
        escape_invisible(&text)
    }

    /// Differs for any two requests that would be sent differently.
    pub fn fingerprint(&self) -> [u8; 32] {
        Sha256::digest(format!("{self:?}")).into()
    }

    /// Adds the credential, in place of anything else under its name.
    pub(crate) fn sign(&mut self, sign_in: &SignIn, credential: &Credential) {
        if sign_in.or_basic && credential.is_name_and_password() {
            return self.carry(
                &Carrier {
                    place: Place::Header,
                    name: "Authorization".into(),
                    form: Form::Basic,
                },
                credential,
            );
        }
        sign_in
            .carriers
            .iter()
            .for_each(|carrier| self.carry(carrier, credential));
    }

    fn carry(&mut self, carrier: &Carrier, credential: &Credential) {
        let (name, secret) = (&carrier.name, credential.for_carrier(carrier));
        let set = |pairs: &mut Vec<Pair>| {
            pairs.retain(|pair| pair.key != *name);
            pairs.push(Pair::new(name, &encode(&secret)));
        };
        match (carrier.place, &mut self.payload) {
            (Place::Path, _) => {
                self.path = self
                    .path
                    .replace(&format!("{{{name}}}"), &encode(&secret).replace("%3A", ":"))
            }
            (Place::Query, _) => set(&mut self.query),
            (Place::Header, _) => {
                self.headers
                    .retain(|(other, _)| !other.eq_ignore_ascii_case(name));
                self.headers.push((name.clone(), secret));
            }
            (Place::Cookie, _) => self
                .cookies
                .push(format!("{name}={}", secret.replace(';', "%3B"))),
            (Place::Body, Payload::Form(pairs)) => set(pairs),
            (Place::Body, Payload::Json { value, .. }) => {
                value.set(name.clone(), Json::string(secret))
            }
            (Place::Body, Payload::Multipart(parts)) => parts.push(FormPart {
                name: name.clone(),
                text: secret,
                is_json: false,
            }),
            (Place::Body, Payload::None | Payload::Text { .. }) => {}
        }
    }
}
