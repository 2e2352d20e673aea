//! The keys that seal secrets. They are kept outside the database, and read anew for each use, so
//! that a running server follows a rotation.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use chacha20poly1305::aead::{Aead, KeyInit, Payload};
use chacha20poly1305::{XChaCha20Poly1305, XNonce};
use footbridge_domain::{hex, random};
use secrecy::{ExposeSecret, SecretString};
use sha2::{Digest, Sha256};

use crate::private_files::make_private_folder;
use crate::{KeyError, Result, StoreError};

/// Where messages say that given keys come from.
const KEY_VARIABLE: &str = "FOOTBRIDGE_KEY";
/// A key is not stretched as a password is, so it must be too long to guess.
const SHORTEST_KEY: usize = 32;
const NEW_KEY_BYTES: usize = 32;
/// Enough to tell a store's keys apart.
const ID_CHARS: usize = 16;
/// XChaCha20's nonce, which is long enough to be chosen at random.
const NONCE_BYTES: usize = 24;
/// Some editors put this at the start of a file.
const BYTE_ORDER_MARK: char = '\u{feff}';

/// Either holds keys with commas or line breaks between. The database says which one seals.
pub(crate) enum KeySource {
    File(PathBuf),
    Given(SecretString),
}

#[derive(Clone)]
pub(crate) struct Key(SecretString);

pub(crate) fn find_key<'k>(keys: &'k [Key], id: &str) -> Option<&'k Key> {
    keys.iter().find(|key| key.id() == id)
}

pub(crate) fn has_key(keys: &[Key], id: &str) -> bool {
    find_key(keys, id).is_some()
}

impl KeySource {
    fn place(&self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::Given(_) => KEY_VARIABLE.to_owned(),
        }
    }

    /// Gives no keys where the file does not exist yet.
    pub fn read(&self) -> Result<Vec<Key>> {
        let text = match self {
            Self::Given(text) => text.clone(),
            Self::File(path) => match std::fs::read_to_string(path) {
                Ok(text) => text.into(),
                Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
                Err(cause) => return Err(StoreError::file(path, cause)),
            },
        };
        let text = text.expose_secret().trim_start_matches(BYTE_ORDER_MARK);
        let mut keys = Vec::new();
        for key in text.split([',', '\n']).map(str::trim) {
            if key.is_empty() {
                continue;
            }
            if key.len() < SHORTEST_KEY {
                let place = self.place();
                let needed = SHORTEST_KEY;
                return Err(KeyError::TooShort { place, needed }.into());
            }
            keys.push(Key(key.into()));
        }
        Ok(keys)
    }

    /// Makes the key file.
    pub fn make_first(&self) -> Result<Key> {
        if let Self::Given(_) = self {
            let place = self.place();
            return Err(KeyError::NoneGiven { place }.into());
        }
        let key = Key::random()?;
        self.write(std::slice::from_ref(&key))?;
        Ok(key)
    }

    pub fn open(&self, name: &str, key_id: &str, sealed: &str) -> Result<SecretString> {
        let keys = self.read()?;
        let key = find_key(&keys, key_id).ok_or_else(|| self.cannot_open(&keys))?;
        key.open(name, sealed)
            .ok_or_else(|| StoreError::Damaged("a sealed value was altered".into()))
    }

    /// A row with no key is one that an earlier format stored, and that is not sealed yet.
    pub fn open_row(&self, name: &str, key_id: Option<&str>, stored: &str) -> Result<String> {
        match key_id {
            Some(key_id) => Ok(self.open(name, key_id, stored)?.expose_secret().to_owned()),
            None => Ok(stored.to_owned()),
        }
    }

    /// The error where something is sealed with a key that is not among `keys`.
    pub fn cannot_open(&self, keys: &[Key]) -> StoreError {
        StoreError::Key(KeyError::CannotOpen {
            place: self.place(),
            is_missing: keys.is_empty(),
        })
    }

    /// The error where nothing is out of reach yet, but the store's key is not among `keys`.
    pub fn is_not_the_stores(&self, keys: &[Key]) -> StoreError {
        StoreError::Key(KeyError::NotTheStores {
            place: self.place(),
            is_missing: keys.is_empty(),
        })
    }

    /// Replaces the file in one step. Keys that were given are their giver's to change.
    pub fn write(&self, keys: &[Key]) -> Result<()> {
        let Self::File(path) = self else {
            return Ok(());
        };
        let folder = path.parent().unwrap_or(Path::new("."));
        make_private_folder(folder)?;
        replace_file(folder, path, keys).map_err(|cause| StoreError::file(path, cause))
    }
}

fn replace_file(folder: &Path, path: &Path, keys: &[Key]) -> std::io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    for key in keys {
        writeln!(file, "{}", key.0.expose_secret())?;
    }
    file.as_file().sync_all()?;
    file.persist(path)?;
    if cfg!(unix) {
        // The new name survives a crash only once its folder is written too.
        std::fs::File::open(folder)?.sync_all()?;
    }
    Ok(())
}

impl Key {
    pub fn random() -> Result<Self> {
        Ok(Self(hex(&random::<NEW_KEY_BYTES>()?).into()))
    }

    fn derive(&self, purpose: &str) -> [u8; 32] {
        Sha256::new()
            .chain_update(purpose)
            .chain_update(self.0.expose_secret())
            .finalize()
            .into()
    }

    pub fn id(&self) -> String {
        format!("{:.ID_CHARS$}", hex(&self.derive("id:")))
    }

    fn cipher(&self) -> XChaCha20Poly1305 {
        XChaCha20Poly1305::new(&self.derive("seal:").into())
    }

    pub fn seal(&self, name: &str, secret: &SecretString) -> Result<String> {
        self.seal_text(name, secret.expose_secret())
    }

    /// The result opens only under the same `name`, so that it cannot be moved to another row.
    pub fn seal_text(&self, name: &str, text: &str) -> Result<String> {
        let nonce = random::<NONCE_BYTES>()?;
        let payload = Payload {
            msg: text.as_bytes(),
            aad: name.as_bytes(),
        };
        let sealed = self
            .cipher()
            .encrypt(&XNonce::from(nonce), payload)
            .map_err(|_| KeyError::SecretTooLong)?;
        Ok(STANDARD.encode([&nonce, sealed.as_slice()].concat()))
    }

    pub fn open(&self, name: &str, sealed: &str) -> Option<SecretString> {
        let bytes = STANDARD.decode(sealed).ok()?;
        let (nonce, sealed) = bytes.split_first_chunk::<NONCE_BYTES>()?;
        let payload = Payload {
            msg: sealed,
            aad: name.as_bytes(),
        };
        let opened = self.cipher().decrypt(&XNonce::from(*nonce), payload).ok()?;
        Some(String::from_utf8(opened).ok()?.into())
    }
}
