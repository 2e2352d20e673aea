//! Reads a form's fields one at a time, by their names.

use serde::de::DeserializeOwned;

use super::request::RequestContext;
use crate::reply::Failure;

impl RequestContext {
    #[allow(dead_code)]
    pub fn field(&self, name: &str) -> &str {
        self.given(name).unwrap_or_default()
    }

    /// Trimmed, and `None` where that leaves nothing.
    #[allow(dead_code)]
    pub fn filled(&self, name: &str) -> Option<String> {
        Some(self.field(name).trim().to_owned()).filter(|text| !text.is_empty())
    }

    #[allow(dead_code)]
    pub fn all(&self, name: &str) -> Vec<String> {
        self.submission.values(name).map(str::to_owned).collect()
    }

    #[allow(dead_code)]
    pub fn lines(&self, name: &str) -> Vec<String> {
        self.field(name)
            .lines()
            .map(|line| line.trim().to_owned())
            .filter(|line| !line.is_empty())
            .collect()
    }

    /// Read as the stored formats read it.
    #[allow(dead_code)]
    pub fn choice<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, Failure> {
        let read = |word: String| {
            serde_json::from_value(word.into())
                .map_err(|error| Failure::invalid(format!("{name}: {error}")))
        };
        self.filled(name).map(read).transpose()
    }

    #[allow(dead_code)]
    pub fn number<T: std::str::FromStr>(&self, name: &str) -> Result<Option<T>, Failure> {
        self.filled(name)
            .map(|text| {
                text.parse().map_err(|_| {
                    Failure::invalid(format!("{text:.40} is not a number that {name} can have"))
                })
            })
            .transpose()
    }
}
