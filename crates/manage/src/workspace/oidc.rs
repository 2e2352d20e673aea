//! The way to the service for signing in through an OpenID Connect provider.

use footbridge_domain::User;
pub use footbridge_identity::oidc::Provider;
use footbridge_identity::oidc::{Oidc, Return};
use url::Url;

use super::Workspace;
use crate::Error;

impl Workspace {
    pub fn oidc(&self) -> Oidc {
        Oidc::new(self.store.clone())
    }
}

/// For callers that have no `Actor`, and have checked the right themselves.
impl Workspace {
    pub async fn provider(&self) -> Result<Option<Provider>, Error> {
        Ok(self.oidc().provider().await?)
    }

    pub async fn set_provider(&self, provider: Option<(&Provider, &str)>) -> Result<(), Error> {
        let actor = self.admitted_actor();
        match provider {
            Some((provider, secret)) => self.oidc().set_provider(&actor, provider, secret).await?,
            None => self.oidc().remove_provider(&actor).await?,
        }
        Ok(())
    }

    pub async fn begin_provider_sign_in(
        &self,
        redirect_uri: &str,
        then: &str,
    ) -> Result<(Url, String), Error> {
        let departure = self.oidc().begin_sign_in(redirect_uri, then).await?;
        Ok((departure.url, departure.browser_secret))
    }

    pub async fn finish_provider_sign_in(
        &self,
        redirect_uri: &str,
        browser_secret: &str,
        state: &str,
        code: &str,
    ) -> Result<(User, String), Error> {
        let back = Return {
            redirect_uri,
            browser_secret,
            state,
            code,
        };
        let signed_in = self.oidc().finish_sign_in(back).await?;
        Ok((signed_in.user, signed_in.then))
    }
}
