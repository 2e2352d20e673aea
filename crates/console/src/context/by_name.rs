//! Reads one of a form's fields by its name.

use std::str::FromStr;

use super::request::RequestContext;
use crate::reply::Failure;

impl RequestContext {
    /// `None` where the field is empty.
    pub fn number<T: FromStr>(&self, name: &str) -> Result<Option<T>, Failure> {
        let text = self.given(name).unwrap_or_default().trim();
        if text.is_empty() {
            return Ok(None);
        }
        match text.parse() {
            Ok(number) => Ok(Some(number)),
            Err(_) => Err(Failure::invalid(format!(
                "{text:.40} is not a number that {name} can have"
            ))),
        }
    }
}
