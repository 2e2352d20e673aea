//! The secret of an app's OAuth client, on its way to the store.

use footbridge_app::OAuth;
use footbridge_store::{NewSecret, Owner};
use secrecy::SecretString;

use super::error::VaultError;
use super::names::client_secret_name;

/// It is bound to the client, and to the origin of its token endpoint.
pub struct ClientSecret<'a> {
    app_id: &'a str,
    name: String,
    value: SecretString,
}

impl<'a> ClientSecret<'a> {
    pub fn new(app_id: &'a str, oauth: &OAuth, secret: &str) -> Result<Self, VaultError> {
        Ok(Self {
            app_id,
            name: client_secret_name(app_id, oauth)?,
            value: secret.into(),
        })
    }

    pub fn to_store(&self) -> NewSecret<'_> {
        NewSecret {
            name: &self.name,
            owner: Owner {
                app_id: Some(self.app_id),
                user_id: None,
            },
            value: &self.value,
            replaces: &[],
        }
    }
}
