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
    if method != "tools/call" {
        return None;
    }
    // The arguments are borrowed from the message, so their address gives their place in it.
    let arguments = params.arguments.get();
    let start = arguments
        .as_ptr()
        .addr()
        .checked_sub(message.as_ptr().addr())?;
    let before = message.get(..start)?;
    let after = message.get(start + arguments.len()..)?;
    let wrapped = serde_json::json!({KEY: arguments}).to_string();
    Some([before, wrapped.as_bytes(), after].concat())
}

/// `None` where the message was too malformed to be wrapped.
pub(crate) fn unwrap(arguments: Option<&JsonObject>) -> Option<&str> {
    match arguments {
        Some(arguments) => arguments.get(KEY)?.as_str(),
        None => Some("{}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_pass_the_sdk_as_they_were_written() {
        let arguments = r#"{"price": 19.90, "id": 12345678901234567890123}"#;
        let message =
            format!(r#"{{"method": "tools/call", "params": {{"arguments": {arguments}}}}}"#);
        let wrapped = wrap(message.as_bytes()).unwrap();
        let read: serde_json::Value = serde_json::from_slice(&wrapped).unwrap();
        assert_eq!(
            unwrap(read["params"]["arguments"].as_object()),
            Some(arguments)
        );
    }
}
