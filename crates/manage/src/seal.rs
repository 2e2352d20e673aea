//! Small values that go to a client and come back: unreadable, unforgeable, and good in one context only.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use chacha20poly1305::aead::{Aead, KeyInit, Payload};
use chacha20poly1305::{ChaCha20Poly1305, Nonce};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use crate::Error;

pub(crate) struct Sealer(ChaCha20Poly1305);

/// What a sealed value is for. It opens only where every part is the same.
pub(crate) type Context<'c> = &'c [&'c [u8]];

impl Sealer {
    pub fn random() -> Result<Self, Error> {
        Ok(Self::keyed(&footbridge_store::random::<32>()?))
    }

    pub fn keyed(secret: &[u8]) -> Self {
        Self(ChaCha20Poly1305::new(&Sha256::digest(secret)))
    }

    pub fn seal(&self, value: &impl Serialize, context: Context<'_>) -> Option<String> {
        let mut nonce = [0; 12];
        getrandom::fill(&mut nonce).ok()?;
        let payload = Payload {
            msg: &postcard::to_stdvec(value).ok()?,
            aad: &digest(context),
        };
        let sealed = self.0.encrypt(&Nonce::from(nonce), payload).ok()?;
        Some(URL_SAFE_NO_PAD.encode([&nonce, sealed.as_slice()].concat()))
    }

    pub fn open<T: DeserializeOwned>(&self, text: &str, context: Context<'_>) -> Option<T> {
        let bytes = URL_SAFE_NO_PAD.decode(text).ok()?;
        let (nonce, sealed) = bytes.split_first_chunk::<12>()?;
        let opened = self
            .0
            .decrypt(
                &Nonce::from(*nonce),
                Payload {
                    msg: sealed,
                    aad: &digest(context),
                },
            )
            .ok()?;
        postcard::from_bytes(&opened).ok()
    }
}

fn digest(context: Context<'_>) -> [u8; 32] {
    context
        .iter()
        .fold(Sha256::new(), |hash, part| {
            hash.chain_update((part.len() as u64).to_le_bytes())
                .chain_update(part)
        })
        .finalize()
        .into()
}
