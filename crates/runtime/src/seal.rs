//! Small values that go to a client and come back: unreadable, unforgeable, and good in one
//! context only.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use chacha20poly1305::aead::{Aead, KeyInit, Payload};
use chacha20poly1305::{ChaCha20Poly1305, Nonce};
use footbridge_domain::{NoRandomness, random};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

const NONCE_BYTES: usize = 12;

pub struct Sealer(ChaCha20Poly1305);

/// What a sealed value is for. It opens only where every part is the same.
pub type Context<'c> = &'c [&'c [u8]];

impl Sealer {
    pub fn random() -> Result<Self, NoRandomness> {
        Ok(Self::keyed(&random::<32>()?))
    }

    pub fn keyed(secret: &[u8]) -> Self {
        Self(ChaCha20Poly1305::new(&Sha256::digest(secret)))
    }

    pub fn seal(&self, value: &impl Serialize, context: Context<'_>) -> Option<String> {
        let nonce = random::<NONCE_BYTES>().ok()?;
        let plain = postcard::to_stdvec(value).ok()?;
        let payload = Payload {
            msg: &plain,
            aad: &digest(context),
        };
        let sealed = self.0.encrypt(&Nonce::from(nonce), payload).ok()?;
        Some(URL_SAFE_NO_PAD.encode([&nonce, sealed.as_slice()].concat()))
    }

    pub fn open<T: DeserializeOwned>(&self, text: &str, context: Context<'_>) -> Option<T> {
        let bytes = URL_SAFE_NO_PAD.decode(text).ok()?;
        let (nonce, sealed) = bytes.split_first_chunk::<NONCE_BYTES>()?;
        let payload = Payload {
            msg: sealed,
            aad: &digest(context),
        };
        let plain = self.0.decrypt(&Nonce::from(*nonce), payload).ok()?;
        postcard::from_bytes(&plain).ok()
    }
}

/// Each part's length goes in too, so that no two contexts run together into the same bytes.
pub(crate) fn digest(context: Context<'_>) -> [u8; 32] {
    let mut hash = Sha256::new();
    for part in context {
        hash.update((part.len() as u64).to_le_bytes());
        hash.update(part);
    }
    hash.finalize().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_opens_only_with_its_key_and_in_its_context() {
        let sealer = Sealer::keyed(b"one");
        let sealed = sealer.seal(&7_u8, &[b"ann", b"notes"]).unwrap();
        assert_eq!(sealer.open(&sealed, &[b"ann", b"notes"]), Some(7_u8));
        assert_eq!(sealer.open::<u8>(&sealed, &[b"an", b"nnotes"]), None);
        assert_eq!(
            Sealer::keyed(b"two").open::<u8>(&sealed, &[b"ann", b"notes"]),
            None
        );
    }
}
