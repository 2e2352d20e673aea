//! Carries a call's arguments past the SDK as text.
//!
//! The SDK reads numbers as 64-bit floats and integers, which would turn `19.90` into `19.9` and
//! round a 20-digit id. So each message is rewritten before the SDK sees it.

use std::borrow::Cow;

use rmcp::model::JsonObject;
use serde::Deserialize;
use serde_json::value::RawValue;

const KEY: &str = "json";

#[derive(Deserialize)]
struct Message<'m> {
    #[serde(borrow)]
    method: Cow<'m, str>,
    #[serde(borrow)]
    params: Params<'m>,
}

#[derive(Deserialize)]
struct Params<'m> {
    #[serde(borrow)]
    arguments: &'m RawValue,
}

/// `None` for a message that is no call with arguments.
pub(crate) fn wrap(message: &[u8]) -> Option<Vec<u8>> {
    let Message { method, params } = serde_json::from_slice(message).ok()?;
    let arguments = Some(params.arguments.get()).filter(|_| method == "tools/call")?;
    let (before, rest) = message.split_at_checked(
        arguments
            .as_ptr()
            .addr()
            .checked_sub(message.as_ptr().addr())?,
    )?;
    let wrapped = serde_json::json!({KEY: arguments}).to_string();
    Some([before, wrapped.as_bytes(), rest.get(arguments.len()..)?].concat())
}

/// `None` where the message was too malformed to be wrapped.
pub(crate) fn unwrap(arguments: Option<&JsonObject>) -> Option<&str> {
    arguments.map_or(Some("{}"), |arguments| arguments.get(KEY)?.as_str())
}
