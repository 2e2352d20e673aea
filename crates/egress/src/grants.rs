//! The exceptions that an operator makes to the guard.

use url::Url;

/// Gives the scheme, host and port of `url`, such as `https://api.example.com:8443`.
pub fn origin_of(url: &Url) -> String {
    url.origin().ascii_serialization()
}

/// Exact origins that may be private or plain HTTP, because the operator typed them.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Grants(Vec<String>);

impl From<Vec<String>> for Grants {
    fn from(origins: Vec<String>) -> Self {
        Self(origins)
    }
}

impl Grants {
    pub fn extend(&mut self, more: &Self) {
        for origin in &more.0 {
            if !self.0.contains(origin) {
                self.0.push(origin.clone());
            }
        }
    }

    pub fn add(&mut self, url: &Url) {
        if !self.has(url) {
            self.0.push(origin_of(url));
        }
    }

    pub fn has(&self, url: &Url) -> bool {
        self.0.contains(&origin_of(url))
    }

    pub fn origins(&self) -> &[String] {
        &self.0
    }
}
