//! Opening a store: connecting, bringing its format up to date, and settling which key is its own.

use std::sync::Arc;

use crate::address::{Address, Location};
use crate::connections::Connections;
use crate::keys::KeySource;
use crate::sealing::KEY_SETTING;
use crate::{Result, Store, upgrade};

const KEY_FILE: &str = "key";

#[derive(Clone, Copy)]
enum KeyCheck {
    MustBeTheStores,
    Any,
}

impl Store {
    /// Refuses a key that is not the store's. With no key at all, whatever is not sealed can be
    /// used.
    pub async fn open(location: Location) -> Result<Self> {
        let store = Self::connect(location, KeyCheck::MustBeTheStores).await?;
        let settled = if store.keys.read()?.is_empty() {
            store.finish_upgrade().await
        } else {
            store.claim_key().await
        };
        if let Err(error) = settled {
            store.close().await;
            return Err(error);
        }
        Ok(store)
    }

    /// For `reset_key`, which is the way on from a key that is lost.
    pub async fn open_with_any_key(location: Location) -> Result<Self> {
        Self::connect(location, KeyCheck::Any).await
    }

    /// Makes this process's key the store's, if that has none. The key file is made if need be.
    pub async fn claim_key(&self) -> Result<()> {
        self.check_key().await?;
        if self.setting(KEY_SETTING).await?.is_none() {
            let mut change = self.quiet_change().await?;
            self.sealing_key(&mut change).await?;
            change.commit().await?;
        }
        self.finish_upgrade().await
    }

    async fn connect(location: Location, check: KeyCheck) -> Result<Self> {
        sqlx::any::install_default_drivers();
        let keys = match location.keys {
            Some(given) => KeySource::Given(given),
            None => KeySource::File(location.folder.join(KEY_FILE)),
        };
        let keys_to_check = match check {
            KeyCheck::MustBeTheStores => Some(&keys),
            KeyCheck::Any => None,
        };
        let address = Address::new(&location.folder, location.url)?;
        // A pool would try a refused connection again and again, and then name no cause.
        let mut first = address.connect().await?;
        upgrade::migrate(&mut first, address.is_sqlite, keys_to_check).await?;
        let connections = Connections::new(address, first).await?;
        Ok(Self {
            connections: Arc::new(connections),
            keys: Arc::new(keys),
        })
    }
}
