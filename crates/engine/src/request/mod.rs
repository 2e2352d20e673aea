//! An HTTP request, complete but for the credential.

mod http;
mod pair;
mod payload;

pub use http::{Request, escape_invisible};
pub(crate) use pair::{Pair, UNRESERVED, encode};
pub use payload::{FormPart, Payload, WrittenBody};
