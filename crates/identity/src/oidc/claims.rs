//! What a provider says of a person, in an ID token or at its userinfo endpoint.
//!
//! The library refuses a whole answer if any standard claim has the wrong type, and providers send
//! `updated_at` as a date, `email_verified` as text and `locale` as an object. So [`tidy`] first
//! takes out, by hand, all but the claims that Footbridge reads.

use std::convert::Infallible;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use openidconnect::core::{
    CoreIdToken, CoreIdTokenVerifier, CoreJsonWebKeySet, CoreUserInfoClaims,
};
use openidconnect::{ClientId, EndUserEmail, EndUserUsername, IssuerUrl, Nonce, SubjectIdentifier};
use serde_json::{Map, Value};

pub(super) type Claims = Map<String, Value>;
type HasType = fn(&Value) -> bool;

/// The claims that Footbridge reads. One of another type than this counts as missing.
const USED_CLAIMS: [(&str, HasType); 9] = [
    ("iss", Value::is_string),
    ("sub", Value::is_string),
    ("aud", |value| value.is_string() || value.is_array()),
    ("azp", Value::is_string),
    ("exp", Value::is_number),
    ("nonce", Value::is_string),
    ("email", Value::is_string),
    ("email_verified", Value::is_boolean),
    ("preferred_username", Value::is_string),
];

/// What an ID token must say to be for this sign-in.
pub(super) struct Expected<'a> {
    pub issuer: &'a str,
    pub client_id: &'a str,
    pub nonce: &'a str,
}

/// The person whom a valid ID token names.
pub(super) struct Account {
    /// Their lasting id at the provider.
    pub subject: SubjectIdentifier,
    pub profile: Profile,
}

#[derive(Default)]
pub(super) struct Profile {
    email: Option<EndUserEmail>,
    is_email_verified: bool,
    username: Option<EndUserUsername>,
}

impl Profile {
    /// Gives `None` if the claims are about someone else.
    pub fn from_userinfo(claims: Claims, subject: &SubjectIdentifier) -> Option<Self> {
        let json = Value::Object(tidy(claims)).to_string();
        let claims =
            CoreUserInfoClaims::from_json::<Infallible>(json.as_bytes(), Some(subject)).ok()?;
        Some(Self {
            email: claims.email().cloned(),
            is_email_verified: claims.email_verified() == Some(true),
            username: claims.preferred_username().cloned(),
        })
    }

    pub fn has_email(&self) -> bool {
        self.email.is_some()
    }

    /// In lower case, as users' names are.
    pub fn verified_email(&self) -> Option<String> {
        let email = self.email.as_ref()?;
        if !self.is_email_verified || !email.contains('@') {
            return None;
        }
        Some(email.to_lowercase())
    }

    /// The name that the person chose. It loses any `@`, so that it cannot pass for an address.
    pub fn username(&self) -> String {
        match &self.username {
            Some(name) => name.replace('@', ""),
            None => String::new(),
        }
    }
}

/// Gives `None` unless the token is from the issuer, for this client and this sign-in, and current.
///
/// The token must have come straight from the provider's token endpoint. OpenID Connect accepts
/// that in place of its signature (Core 1.0, section 3.1.3.7).
pub(super) fn check_id_token(token: &str, expected: &Expected<'_>) -> Option<Account> {
    let payload = URL_SAFE_NO_PAD.decode(token.split('.').nth(1)?).ok()?;
    let mut claims = tidy(serde_json::from_slice(&payload).ok()?);
    let is_issued_to_us = claims.get("azp").and_then(Value::as_str) == Some(expected.client_id);
    // The library requires the time of issue, but does not check it.
    claims.insert("iat".to_owned(), 0.into());

    let verifier = CoreIdTokenVerifier::new_public_client(
        ClientId::new(expected.client_id.to_owned()),
        IssuerUrl::new(expected.issuer.to_owned()).ok()?,
        CoreJsonWebKeySet::default(),
    )
    .insecure_disable_signature_check()
    .set_other_audience_verifier_fn(move |_| is_issued_to_us);
    let nonce = Nonce::new(expected.nonce.to_owned());
    let token = unsigned_token(claims)?;
    let claims = token.claims(&verifier, &nonce).ok()?;
    if claims.subject().is_empty() {
        return None;
    }
    Some(Account {
        subject: claims.subject().clone(),
        profile: Profile {
            email: claims.email().cloned(),
            is_email_verified: claims.email_verified() == Some(true),
            username: claims.preferred_username().cloned(),
        },
    })
}

fn tidy(mut claims: Claims) -> Claims {
    claims.retain(|name, value| {
        let mut used = USED_CLAIMS.iter();
        used.any(|(own, has_type)| own == name && has_type(value))
    });
    claims
}

/// The library checks claims only as part of a token.
fn unsigned_token(claims: Claims) -> Option<CoreIdToken> {
    let header = URL_SAFE_NO_PAD.encode(r#"{"alg":"none"}"#);
    let payload = URL_SAFE_NO_PAD.encode(Value::Object(claims).to_string());
    format!("{header}.{payload}.").parse().ok()
}
