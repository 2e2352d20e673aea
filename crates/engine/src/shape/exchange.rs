//! The call that an answer belongs to, and what can come of the answer.

use super::result::ToolResult;
use crate::arguments::CheckedArguments;
use crate::paging::Bookmark;
use crate::request::Request;
use crate::sign_in::Credential;

/// The call that an answer belongs to.
pub struct Exchange<'a> {
    pub arguments: &'a CheckedArguments<'a>,
    pub bookmark: &'a Bookmark,
    pub request: &'a Request,
    pub credential: Option<&'a Credential>,
    /// The required inputs of the app's actions, without case or separators.
    pub needed: &'a [String],
    pub seal: &'a dyn Fn(&Bookmark) -> String,
}

pub enum Shaped {
    Done(ToolResult),
    /// The answer held nothing new, and the page to give is this one.
    Again(Bookmark),
    /// The answer was cut off, and what arrived is of no use without the rest.
    Incomplete,
}

/// The content of a success, or else what the call comes to instead.
pub(super) type Success<T> = Result<T, Shaped>;
