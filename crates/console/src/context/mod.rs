//! One request, as a page's handler sees it.

mod cookies;
mod links;
mod request;
mod submission;

pub use cookies::SESSION_COOKIE;
pub use links::encoded;
pub use request::RequestContext;

pub use crate::fingerprint::fingerprint;
