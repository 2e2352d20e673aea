//! One request, as a page's handler sees it.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{
    DefaultBodyLimit, FromRequest, FromRequestParts, Multipart, RawPathParams, Request,
};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, Uri, header};
use axum_extra::extract::Form;
use footbridge_domain::Actor;
use footbridge_manage::store::{Role, User, hex};
use footbridge_manage::{Grants, Workspace};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;
use url::Url;

use crate::Console;
use crate::reply::Failure;

pub const SESSION_COOKIE: &str = "footbridge_session";

pub struct RequestContext {
    pub console: Arc<Console>,
    /// Acting as the user.
    pub workspace: Workspace,
    /// The site's address, as the visitor wrote it.
    pub origin: String,
    /// The path and the query.
    pub address: String,
    user: Option<User>,
    cookies: Vec<String>,
    path: Vec<(String, String)>,
    /// Of the query for a GET, and of the form for a POST.
    fields: Vec<(String, String)>,
    files: Vec<(String, String, Bytes)>,
}

/// Makes any text one piece of a path or a query.
pub fn encoded(text: &str) -> String {
    const KEPT: &percent_encoding::AsciiSet =
        &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    utf8_percent_encode(text, KEPT).to_string()
}

/// A form holds this of what it was made from, so that it cannot undo someone else's change unseen.
pub fn fingerprint(value: &impl serde::Serialize) -> String {
    hex(&Sha256::digest(
        serde_json::to_vec(value).unwrap_or_default(),
    ))
}

/// Browsers send every line break as two characters, and PostgreSQL stores no NUL.
fn clean(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\0', "")
}

fn pairs(text: &[u8]) -> Vec<(String, String)> {
    url::form_urlencoded::parse(text)
        .map(|(name, value)| (name.into_owned(), clean(&value)))
        .collect()
}

fn unreadable(status: StatusCode, cause: String) -> Failure {
    Failure::new(
        status,
        if status == StatusCode::PAYLOAD_TOO_LARGE {
            "that is too large. A source may take 64 MB".into()
        } else {
            cause
        },
    )
}

impl RequestContext {
    /// The body is not read until the visitor is known to be welcome.
    pub fn begin(
        console: Arc<Console>,
        uri: &Uri,
        headers: &HeaderMap,
    ) -> impl Future<Output = Result<Self, Failure>> + use<> {
        let cookies = headers
            .get_all(header::COOKIE)
            .into_iter()
            .filter_map(|line| line.to_str().ok())
            .flat_map(|line| line.split(';'));
        let mut context = Self {
            workspace: console.registry.workspace.clone(),
            origin: console.site.url_for(headers),
            address: uri
                .path_and_query()
                .map(ToString::to_string)
                .unwrap_or_default(),
            cookies: cookies.map(|cookie| cookie.trim().to_owned()).collect(),
            fields: pairs(uri.query().unwrap_or_default().as_bytes()),
            console,
            user: None,
            path: Vec::new(),
            files: Vec::new(),
        };
        async move {
            if let Some(secret) = context.cookie(SESSION_COOKIE) {
                context.user = context.workspace.session_user(secret).await?;
            }
            if let Some(user) = &context.user {
                context.workspace = context.workspace.acting_as(&user.name);
            }
            Ok(context)
        }
    }

    pub async fn read(&mut self, request: Request) -> Result<(), Failure> {
        let (mut parts, body) = request.into_parts();
        let path = RawPathParams::from_request_parts(&mut parts, &())
            .await
            .map_err(|error| unreadable(error.status(), error.body_text()))?;
        self.path = path
            .iter()
            .map(|(name, value)| (name.to_owned(), clean(value)))
            .collect();
        if parts.method != Method::POST {
            return Ok(());
        }
        let is_multipart = parts
            .headers
            .get(header::CONTENT_TYPE)
            .is_some_and(|kind| kind.as_bytes().starts_with(b"multipart/"));
        let request = Request::from_parts(parts, body);
        if !is_multipart {
            self.fields = pairs(
                &Bytes::from_request(request, &())
                    .await
                    .map_err(|error| unreadable(error.status(), error.body_text()))?,
            );
            return Ok(());
        }
        self.fields.clear();
        let mut form = Multipart::from_request(request, &())
            .await
            .map_err(|error| unreadable(error.status(), error.body_text()))?;
        let broken = |error: axum::extract::multipart::MultipartError| {
            unreadable(error.status(), error.body_text())
        };
        while let Some(part) = form.next_field().await.map_err(broken)? {
            match (
                part.name().unwrap_or_default().to_owned(),
                part.file_name().map(str::to_owned),
            ) {
                (name, Some(file)) => {
                    self.files
                        .push((name, file, part.bytes().await.map_err(broken)?))
                }
                (name, None) => self
                    .fields
                    .push((name, clean(&part.text().await.map_err(broken)?))),
            }
        }
        Ok(())
    }

    pub fn user(&self) -> Result<&User, Failure> {
        self.user
            .as_ref()
            .ok_or_else(|| Failure::new(StatusCode::UNAUTHORIZED, "you are signed out"))
    }

    /// The signed-in user, as the services know them.
    pub fn actor(&self) -> Result<Actor, Failure> {
        Ok(Actor::User(self.user()?.clone()))
    }

    /// The query of a GET, or the form of a POST. A name that is given several times fills a `Vec`,
    /// and an empty value leaves an `Option` as `None`.
    pub async fn submitted<T: DeserializeOwned>(&self) -> Result<T, Failure> {
        let body = url::form_urlencoded::Serializer::new(String::new())
            .extend_pairs(&self.fields)
            .finish();
        let mut request = Request::new(body.into());
        *request.method_mut() = Method::POST;
        let form_type = HeaderValue::from_static("application/x-www-form-urlencoded");
        request
            .headers_mut()
            .insert(header::CONTENT_TYPE, form_type);
        // The route's own limit held when the fields were read.
        DefaultBodyLimit::disable().apply(&mut request);
        match Form::from_request(request, &()).await {
            Ok(Form(form)) => Ok(form),
            Err(rejection) => Err(Failure::invalid(format!("{:.200}", rejection.body_text()))),
        }
    }

    pub fn is_admin(&self) -> bool {
        self.user
            .as_ref()
            .is_some_and(|user| user.role == Role::Admin)
    }

    fn is_secure(&self) -> bool {
        self.console.site.url().starts_with("https:")
    }

    /// Under HTTPS the prefix keeps a sibling host from setting it.
    fn cookie_start(&self, name: &str) -> String {
        format!("{}{name}=", if self.is_secure() { "__Host-" } else { "" })
    }

    pub fn cookie(&self, name: &str) -> Option<&str> {
        self.cookies
            .iter()
            .find_map(|cookie| cookie.strip_prefix(&self.cookie_start(name)))
    }

    pub fn new_cookie(&self, name: &str, value: &str, seconds: u32) -> String {
        let secure = if self.is_secure() { "; Secure" } else { "" };
        format!(
            "{}{value}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Lax{secure}",
            self.cookie_start(name)
        )
    }

    pub fn csrf_token(&self) -> String {
        fingerprint(&("csrf", self.cookie(SESSION_COOKIE)))
    }

    pub fn has_csrf_token(&self) -> bool {
        self.field("csrf")
            .as_bytes()
            .ct_eq(self.csrf_token().as_bytes())
            .into()
    }

    /// Refuses a form whose [`fingerprint`], in the field `seen`, is not that of `now`.
    pub fn has_seen(&self, now: &impl serde::Serialize) -> Result<(), Failure> {
        match self.given("seen") {
            Some(seen) if seen != fingerprint(now) => {
                Err(footbridge_manage::store::StoreError::Conflict.into())
            }
            _ => Ok(()),
        }
    }

    /// The part of the path that the route has this name for.
    pub fn part(&self, name: &str) -> &str {
        self.path
            .iter()
            .find(|(own, _)| own == name)
            .map_or("", |(_, value)| value)
    }

    /// Such as `/apps/notes/publish`, for the app in the path.
    pub fn in_app(&self, rest: &str) -> String {
        format!("/apps/{}{rest}", encoded(self.part("app")))
    }

    pub fn given(&self, name: &str) -> Option<&str> {
        self.fields
            .iter()
            .find(|(own, _)| own == name)
            .map(|(_, value)| value.as_str())
    }

    pub fn field(&self, name: &str) -> &str {
        self.given(name).unwrap_or_default()
    }

    /// Trimmed, and `None` where that leaves nothing.
    pub fn filled(&self, name: &str) -> Option<String> {
        Some(self.field(name).trim().to_owned()).filter(|text| !text.is_empty())
    }

    pub fn all(&self, name: &str) -> Vec<String> {
        self.fields
            .iter()
            .filter(|(own, _)| own == name)
            .map(|(_, value)| value.clone())
            .collect()
    }

    pub fn lines(&self, name: &str) -> Vec<String> {
        self.field(name)
            .lines()
            .map(|line| line.trim().to_owned())
            .filter(|line| !line.is_empty())
            .collect()
    }

    /// Read as the stored formats read it.
    pub fn choice<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, Failure> {
        let read = |word: String| {
            serde_json::from_value(word.into())
                .map_err(|error| Failure::invalid(format!("{name}: {error}")))
        };
        self.filled(name).map(read).transpose()
    }

    pub fn number<T: std::str::FromStr>(&self, name: &str) -> Result<Option<T>, Failure> {
        self.filled(name)
            .map(|text| {
                text.parse().map_err(|_| {
                    Failure::invalid(format!("{text:.40} is not a number that {name} can have"))
                })
            })
            .transpose()
    }

    /// Its name and its bytes, where one was chosen.
    pub fn file(&self, name: &str) -> Option<(String, Bytes)> {
        self.files
            .iter()
            .find(|(own, file, _)| own == name && !file.is_empty())
            .map(|(_, file, bytes)| (file.clone(), bytes.clone()))
    }

    /// Where to go next, which is only ever a page of the console.
    pub fn then(&self, usual: &str) -> String {
        let is_own = |path: &&str| {
            path.starts_with('/')
                && !path.starts_with("//")
                && path
                    .bytes()
                    .all(|byte| byte.is_ascii_graphic() && byte != b'\\')
        };
        self.given("then")
            .filter(is_own)
            .unwrap_or(usual)
            .to_owned()
    }

    /// Of these addresses' origins, those that the operator lets admins enter.
    pub fn grants_for<'u>(&self, urls: impl IntoIterator<Item = &'u Url>) -> Grants {
        let mut grants = Grants::default();
        urls.into_iter()
            .filter(|url| self.console.grants.has(url))
            .for_each(|url| grants.add(url));
        grants
    }
}
