//! Random ids and tokens, and the hashes under which tokens are kept.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use footbridge_error::{Cause, ErrorKind};
use sha2::{Digest, Sha256};

#[derive(Debug, thiserror::Error)]
#[error("the system gives no random numbers: {0}")]
pub struct NoRandomness(#[from] getrandom::Error);

impl Cause for NoRandomness {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Unavailable
    }
}

pub fn random<const N: usize>() -> Result<[u8; N], NoRandomness> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes)?;
    Ok(bytes)
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The prefix lets secret scanners, and people, tell what it is.
pub fn new_token() -> Result<String, NoRandomness> {
    Ok(format!("fb_{}", URL_SAFE_NO_PAD.encode(random::<32>()?)))
}

pub fn hash_token(token: &str) -> [u8; 32] {
    Sha256::digest(token).into()
}

/// What is stored of a secret that is only ever compared.
pub fn hashed(secret: &str) -> String {
    hex(&hash_token(secret))
}
