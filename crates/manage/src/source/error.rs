//! Why a source could not be read.

use footbridge_egress::{Refused, SendError};
use footbridge_error::{Cause, Remedy};
use footbridge_import::ImportError;
use http::StatusCode;

#[derive(Debug, thiserror::Error)]
pub enum SourceError {
    #[error("it is not a valid link: {0}")]
    InvalidLink(url::ParseError),
    #[error("cannot read {source_name}: {cause}")]
    Unreadable {
        source_name: String,
        cause: std::io::Error,
    },
    #[error("cannot read {source_name}: {cause}")]
    Unfetchable {
        source_name: String,
        cause: FetchError,
    },
    #[error("cannot import {source_name}: {cause}")]
    Import {
        source_name: String,
        cause: ImportError,
    },
}

impl Cause for SourceError {
    fn remedy(&self) -> Option<Remedy> {
        match self {
            Self::Unfetchable { cause, .. } => cause.remedy(),
            Self::Import { cause, .. } => cause.remedy(),
            Self::InvalidLink(_) | Self::Unreadable { .. } => None,
        }
    }
}

/// Why a link gave no description. Each message can follow "cannot read LINK:".
#[derive(Debug, thiserror::Error)]
pub enum FetchError {
    #[error(transparent)]
    Refused(#[from] Refused),
    #[error(transparent)]
    Send(#[from] SendError),
    #[error("the source's files took more than {seconds} s to fetch")]
    OutOfTime { seconds: u64 },
    #[error("the server answered {0}; give the link that it redirects to")]
    Redirected(StatusCode),
    #[error(
        "the server answered {0}. Sign in with a browser, save the description, and give that file"
    )]
    NeedsSignIn(StatusCode),
    #[error("the server answered {0}")]
    Status(StatusCode),
    #[error(
        "it redirects to {to}, which is not a public HTTPS address. If you trust that, give it as \
         the link"
    )]
    UnsafeRedirect { to: String },
    #[error("it redirects to {to}, and {cause}")]
    AfterRedirect { to: String, cause: Box<FetchError> },
    #[error("its description is at {at}, and {cause}")]
    OfDescription { at: String, cause: Box<FetchError> },
    #[error("it names {count} descriptions. Give the link of one:\n  {}", .first.join("\n  "))]
    SeveralDescriptions { count: usize, first: Vec<String> },
    #[error("it is not on the source's own origin")]
    OtherOrigin,
    #[error("nothing was fetched")]
    Nothing,
}

impl Cause for FetchError {
    fn remedy(&self) -> Option<Remedy> {
        match self {
            Self::Refused(refused) => refused.remedy(),
            Self::Send(error) => error.remedy(),
            Self::AfterRedirect { cause, .. } | Self::OfDescription { cause, .. } => cause.remedy(),
            _ => None,
        }
    }
}
