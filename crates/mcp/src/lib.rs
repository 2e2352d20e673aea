//! MCP over stdio and streamable HTTP. This is the only crate that names the SDK.

mod direct;
mod exact;
mod handler;
mod http;
mod lane;
mod oauth;
mod share;
mod stdio;

pub use http::router;
pub use oauth::{OAUTH_ROUTES, oauth_router};
pub use stdio::serve_stdio;

/// A message holds arguments of up to 1 MB, perhaps as a string with every character escaped.
const MAX_MESSAGE_BYTES: usize = 8 << 20;
