//! The console's cookies, which no script reads and no other site sends with a form.

use std::time::Duration;

use axum::http::HeaderMap;
use axum_extra::extract::CookieJar;
use axum_extra::extract::cookie::{Cookie, SameSite};

pub const SESSION_COOKIE: &str = "footbridge_session";

/// Under HTTPS this prefix keeps a sibling host from setting the cookie.
const HOST_PREFIX: &str = "__Host-";

pub(super) struct Cookies {
    jar: CookieJar,
    is_secure: bool,
}

impl Cookies {
    pub fn new(headers: &HeaderMap, site_url: &str) -> Self {
        Self {
            jar: CookieJar::from_headers(headers),
            is_secure: site_url.starts_with("https:"),
        }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.jar.get(&self.full_name(name)).map(Cookie::value)
    }

    /// The value of the `Set-Cookie` header that sets a cookie.
    pub fn header(&self, name: &str, value: &str, lifetime: Duration) -> String {
        let cookie = Cookie::build((self.full_name(name), value))
            .path("/")
            .max_age(lifetime.try_into().unwrap_or_default())
            .http_only(true)
            .same_site(SameSite::Lax)
            .build();
        let secure = if self.is_secure { "; Secure" } else { "" };
        format!("{}{secure}", cookie.encoded())
    }

    fn full_name(&self, name: &str) -> String {
        let prefix = if self.is_secure { HOST_PREFIX } else { "" };
        format!("{prefix}{name}")
    }
}
