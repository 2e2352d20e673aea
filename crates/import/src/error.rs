use footbridge_api::Combined;
use footbridge_api::json::MAX_DEPTH;
use footbridge_error::{Cause, Remedy};

use crate::{MAX_FILES, MAX_OPERATIONS, MAX_SOURCE_BYTES};

const NO_API: &str = "the source describes no HTTP API that can be read";

/// Why nothing could be imported.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ImportError {
    #[error("the source is empty")]
    Empty,
    #[error(
        "the source is not UTF-8 or UTF-16 text (line {line} has other bytes); save it as UTF-8"
    )]
    Encoding { line: usize },
    #[error("the source is not valid {syntax}: {problem}")]
    Syntax {
        syntax: &'static str,
        problem: String,
    },
    #[error("{NO_API}: {0}")]
    NotADescription(String),
    #[error("{NO_API}: it is an exported app")]
    ExportedApp,
    #[error("{NO_API}: it is a Postman environment")]
    EnvironmentAsSource,
    #[error(
        "the source is {0}; the versions that can be read are Swagger 2.0 and OpenAPI 3.0 to 3.2"
    )]
    Version(String),
    #[error(
        "the source is a Postman collection of version 1. Import it into Postman, and export it \
         again as Collection v2.1"
    )]
    PostmanVersion1,
    #[error("the Postman environment cannot be read: {0}")]
    Environment(String),
    #[error("the recording holds no API traffic {0}")]
    NoTraffic(String),
    #[error("the source is larger than the limit of {} MB", MAX_SOURCE_BYTES >> 20)]
    TooLarge,
    #[error("the source is nested more than {MAX_DEPTH} levels deep, which is the limit")]
    TooDeep,
    #[error("the source has more than 20,000 operations, which is the limit")]
    TooManyOperations,
    #[error("the source refers to more than {MAX_FILES} files, which is the limit")]
    TooManyFiles,
    #[error("the source's {0} expand past the size limit of {mb} MB", mb = MAX_SOURCE_BYTES >> 20)]
    Explodes(&'static str),
    #[error(
        "the schema at {at} combines more than {} others through allOf, which is the limit",
        Combined::MAX_MEMBERS
    )]
    TooManyCombined { at: String },
}

const _: () = assert!(
    MAX_OPERATIONS == 20_000,
    "the message above spells the limit out"
);

impl Cause for ImportError {
    fn remedy(&self) -> Option<Remedy> {
        match self {
            Self::ExportedApp => Some(Remedy::RestoreInstead),
            Self::EnvironmentAsSource => Some(Remedy::GiveAsEnvironment),
            _ => None,
        }
    }
}
