//! How a request fails, in a form that every front end can show in its own way.
//!
//! Each library lists its failures in enums of its own, and says through [`Cause`] what each means
//! to whoever asked. `?` turns any of them into an [`Error`]. No message names a flag, a command or
//! a page: that is a [`Remedy`], which each front end words for itself.

mod operator;
mod remedy;
mod suggestion;

use std::fmt;

pub use operator::{Wording, for_operator, set_operator_wording};
pub use remedy::Remedy;
pub use suggestion::{did_you_mean, sentence_end};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorKind {
    /// The request is wrong, or cannot be done as things stand.
    Invalid,
    NotFound,
    /// The actor lacks the right.
    Forbidden,
    /// Someone else changed the same thing meanwhile.
    Conflict,
    /// The database or the system failed. The message is for the operator, and not for a visitor.
    Unavailable,
}

/// A library's own error, with what a front end needs to know of it.
pub trait Cause: std::error::Error + Send + Sync + 'static {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Invalid
    }

    /// The field of the request that is at fault.
    fn field(&self) -> Option<&'static str> {
        None
    }

    fn remedy(&self) -> Option<Remedy> {
        None
    }
}

/// Why a request could not be done. Its message starts in lower case and has no full stop, so that
/// it can follow `error:` or another clause.
#[derive(Debug)]
pub struct Error {
    cause: Box<dyn Cause>,
    app: Option<String>,
}

impl Error {
    pub fn kind(&self) -> ErrorKind {
        self.cause.kind()
    }

    pub fn field(&self) -> Option<&'static str> {
        self.cause.field()
    }

    pub fn remedy(&self) -> Option<Remedy> {
        self.cause.remedy()
    }

    /// The stored app whose settings the remedy would change. Without one, the remedy is part of
    /// the request that failed.
    pub fn app(&self) -> Option<&str> {
        self.app.as_deref()
    }

    /// Notes that the remedy lies in the settings of the stored app `name`.
    pub fn in_app(self, name: &str) -> Self {
        Self {
            app: Some(name.to_owned()),
            ..self
        }
    }

    /// The message and the remedy, for the log or for an agent to pass on.
    pub fn for_operator(&self) -> String {
        for_operator(&self.to_string(), self.remedy().as_ref(), self.app())
    }

    /// The library's own error, if it is a `C`.
    pub fn cause<C: Cause>(&self) -> Option<&C> {
        let cause: &dyn std::error::Error = &*self.cause;
        cause.downcast_ref()
    }
}

impl<C: Cause> From<C> for Error {
    fn from(cause: C) -> Self {
        Self {
            cause: Box::new(cause),
            app: None,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cause.fmt(formatter)
    }
}

impl std::error::Error for Error {}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq, thiserror::Error)]
    #[error("there is no user {0}")]
    struct NoSuchUser(&'static str);

    impl Cause for NoSuchUser {
        fn kind(&self) -> ErrorKind {
            ErrorKind::NotFound
        }

        fn remedy(&self) -> Option<Remedy> {
            Some(Remedy::AddUser)
        }
    }

    #[test]
    fn an_error_keeps_all_that_its_cause_says() {
        let error = Error::from(NoSuchUser("ann"));
        assert_eq!(error.to_string(), "there is no user ann");
        assert_eq!(error.kind(), ErrorKind::NotFound);
        assert_eq!(error.remedy(), Some(Remedy::AddUser));
        assert_eq!(error.cause(), Some(&NoSuchUser("ann")));
    }
}
