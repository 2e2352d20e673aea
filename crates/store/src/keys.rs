//! The keys that seal secrets. They are kept outside the database, and read anew for each use, so
//! that a running server follows a rotation.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use chacha20poly1305::aead::{Aead, KeyInit, Payload};
use chacha20poly1305::{XChaCha20Poly1305, XNonce};
use secrecy::{ExposeSecret, SecretString};
use sha2::{Digest, Sha256};

use crate::database::make_private_folder;
use crate::{Result, StoreError, hex, random};

const SHORTEST_KEY: usize = 32;

/// Either holds keys with commas or line breaks between. The database says which one seals.
pub(crate) enum KeySource {
    File(PathBuf),
    Given(SecretString),
}

#[derive(Clone)]
pub(crate) struct Key(SecretString);

impl KeySource {
    pub fn name(&self) -> String {
        if let Self::File(path) = self {
            path.display().to_string()
        } else {
            "FOOTBRIDGE_KEY".into()
        }
    }

    /// None where the file does not exist yet.
    pub fn read(&self) -> Result<Vec<Key>> {
        let text = match self {
            Self::Given(text) => text.clone(),
            Self::File(path) => match std::fs::read_to_string(path) {
                Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
                read => read.map_err(|cause| StoreError::file(path, cause))?.into(),
            },
        };
        let keys = text
            .expose_secret()
            .trim_start_matches('\u{feff}')
            .split([',', '\n'])
            .map(str::trim)
            .filter(|key| !key.is_empty());
        if keys.clone().any(|key| key.len() < SHORTEST_KEY) {
            let problem = format!(
                "a key in {} is too short: it needs {SHORTEST_KEY} random characters or more, as from openssl rand -hex 32",
                self.name()
            );
            return Err(StoreError::Invalid(problem));
        }
        Ok(keys.map(|key| Key(key.into())).collect())
    }

    /// Makes the key file.
    pub fn make_first(&self) -> Result<Key> {
        if let Self::Given(_) = self {
            return Err(StoreError::Invalid("FOOTBRIDGE_KEY holds no key".into()));
        }
        let key = Key::random()?;
        self.write(std::slice::from_ref(&key))?;
        Ok(key)
    }

    pub fn open(&self, name: &str, key_id: &str, sealed: &str) -> Result<SecretString> {
        let keys = self.read()?;
        let key = keys
            .iter()
            .find(|key| key.id() == key_id)
            .ok_or_else(|| self.cannot_open(&keys))?;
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
        let state = if keys.is_empty() {
            "is missing"
        } else {
            "is not the one that sealed them"
        };
        StoreError::WrongKey(format!(
            "the stored secrets cannot be opened: the key in {} {state}. Nothing was changed. \
             Restore the right key or, if it is lost, forget the stored secrets, conversations \
             and waiting approvals with footbridge key reset",
            self.name()
        ))
    }

    /// The error where nothing is out of reach yet, but the store's key is not among `keys`.
    pub fn is_not_the_stores(&self, keys: &[Key]) -> StoreError {
        let state = if keys.is_empty() {
            "is missing"
        } else {
            "is a different one"
        };
        StoreError::WrongKey(format!(
            "this database has a key, and the key in {} {state}. Nothing was changed. Give every \
             node and command the same key or, to change it, run footbridge key reset. That \
             loses nothing, since nothing is sealed with the database's key yet",
            self.name()
        ))
    }

    /// Replaces the file in one step. Keys that were given are their giver's to change.
    pub fn write(&self, keys: &[Key]) -> Result<()> {
        let Self::File(path) = self else {
            return Ok(());
        };
        let folder = path.parent().unwrap_or(Path::new("."));
        make_private_folder(folder)?;
        let write = || {
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            keys.iter()
                .try_for_each(|key| writeln!(file, "{}", key.0.expose_secret()))?;
            file.as_file().sync_all()?;
            file.persist(path)?;
            if cfg!(unix) {
                std::fs::File::open(folder)?.sync_all()
            } else {
                Ok(())
            }
        };
        write().map_err(|cause| StoreError::file(path, cause))
    }
}

impl Key {
    pub fn random() -> Result<Self> {
        Ok(Self(hex(&random::<32>()?).into()))
    }

    fn derive(&self, purpose: &str) -> [u8; 32] {
        Sha256::new()
            .chain_update(purpose)
            .chain_update(self.0.expose_secret())
            .finalize()
            .into()
    }

    pub fn id(&self) -> String {
        format!("{:.16}", hex(&self.derive("id:")))
    }

    pub fn seal(&self, name: &str, secret: &SecretString) -> Result<String> {
        self.seal_text(name, secret.expose_secret())
    }

    /// The result opens only under the same `name`, so that it cannot be moved to another row.
    pub fn seal_text(&self, name: &str, text: &str) -> Result<String> {
        let nonce = random::<24>()?;
        let payload = Payload {
            msg: text.as_bytes(),
            aad: name.as_bytes(),
        };
        let sealed = XChaCha20Poly1305::new(&self.derive("seal:").into())
            .encrypt(&XNonce::from(nonce), payload);
        let sealed = sealed.map_err(|_| StoreError::Invalid("the secret is too long".into()))?;
        Ok(STANDARD.encode([&nonce, sealed.as_slice()].concat()))
    }

    pub fn open(&self, name: &str, sealed: &str) -> Option<SecretString> {
        let bytes = STANDARD.decode(sealed).ok()?;
        let (nonce, sealed) = bytes.split_first_chunk::<24>()?;
        let cipher = XChaCha20Poly1305::new(&self.derive("seal:").into());
        let opened = cipher
            .decrypt(
                &XNonce::from(*nonce),
                Payload {
                    msg: sealed,
                    aad: name.as_bytes(),
                },
            )
            .ok()?;
        Some(String::from_utf8(opened).ok()?.into())
    }
}
