//! A short stand-in for a value, which changes when the value does.

use footbridge_domain::hex;
use serde::Serialize;
use sha2::{Digest, Sha256};

/// A form holds this of what it was made from, so that it cannot undo someone else's change unseen.
pub fn fingerprint(value: &impl Serialize) -> String {
    let json = serde_json::to_vec(value).unwrap_or_default();
    hex(&Sha256::digest(json))
}
