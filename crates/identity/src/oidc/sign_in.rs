//! A person's way to the provider and back, and the user whom they turn out to be.

use std::time::Duration;

use footbridge_domain::{Role, User, hashed, new_token};
use footbridge_egress::Grants;
use footbridge_egress::oauth::{Consent, Grant, Granted, GuardedHttp, OAuthClient};
use footbridge_error::Result;
use footbridge_store::{Expires, Ticket, TicketKind};
use secrecy::ExposeSecret;
use serde::{Deserialize, Serialize};
use url::Url;

use super::claims::{Account, Expected, Profile, check_id_token};
use super::discovery::{Metadata, discover};
use super::error::OidcError;
use super::provider::{Oidc, Provider, STORED_NAME};
use crate::people::add_user;
use crate::sessions::Sessions;

/// Long enough to sign in at the provider, with a second factor.
const SIGN_IN_TIME: Duration = Duration::from_secs(10 * 60);
/// These give the email address that finds a user, and the name for a new one.
const SCOPES: [&str; 3] = ["openid", "profile", "email"];
/// Who the audit log says added a user whom no admin asked for.
const ADMITTED_BY: &str = "the sign-in provider";

/// The start of a sign-in.
pub struct Departure {
    /// Where to send the person.
    pub url: Url,
    /// For their browser to keep until they are back. It is the PKCE verifier, its hash is the
    /// `state`, and the hash of that is the `nonce`, so only that browser can finish.
    pub browser_secret: String,
}

/// What the person came back with.
pub struct Return<'a> {
    pub redirect_uri: &'a str,
    pub browser_secret: &'a str,
    pub state: &'a str,
    pub code: &'a str,
}

pub struct SignedIn {
    /// The secret of their new session.
    pub session: String,
    /// Where they were going.
    pub then: String,
}

/// Kept under the `state` while the person is away.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
struct Started {
    then: String,
}

impl Expires for Started {
    const KIND: TicketKind = TicketKind::ProviderSignIn;
}

/// The provider as it is set up, and as it describes itself.
struct Discovered {
    provider: Provider,
    grants: Grants,
    metadata: Metadata,
}

impl Oidc {
    /// The person comes back to `redirect_uri`, and goes on to `then`.
    pub async fn begin_sign_in(&self, redirect_uri: &str, then: &str) -> Result<Departure> {
        let discovered = self.discovered().await?;
        let browser_secret = new_token()?;
        let state = hashed(&browser_secret);
        let consent = Consent {
            authorization_url: &discovered.metadata.authorization_endpoint,
            client_id: &discovered.provider.client_id,
            redirect_uri,
            scopes: &SCOPES.map(String::from),
            state: &state,
            verifier: &browser_secret,
            parameters: &[("nonce", &hashed(&state))],
        };
        let url = consent.url()?;

        let started = Started {
            then: then.to_owned(),
        };
        let ticket = Ticket::new(state, SIGN_IN_TIME, started);
        self.store.expiring().add(&ticket).await?;
        Ok(Departure {
            url,
            browser_secret,
        })
    }

    pub async fn finish_sign_in(&self, back: Return<'_>) -> Result<SignedIn> {
        let Started { then } = self.take_started(&back).await?;
        let user = self.identify(&back).await?;
        let session = Sessions::new(self.store.clone()).start(&user).await?;
        Ok(SignedIn { session, then })
    }

    /// The user whom the provider vouches for. The first time, their account there is linked.
    async fn identify(&self, back: &Return<'_>) -> Result<User> {
        let discovered = self.discovered().await?;
        let granted = self.redeem_code(&discovered, back).await?;
        let expected = Expected {
            issuer: &discovered.metadata.issuer,
            client_id: &discovered.provider.client_id,
            nonce: &hashed(back.state),
        };
        let id_token = granted.id_token.as_deref().unwrap_or_default();
        let account = check_id_token(id_token, &expected).ok_or(OidcError::InvalidIdToken)?;

        let identity = format!("{} {}", expected.issuer, account.subject.as_str());
        if let Some(user) = self.store.user_by_identity(&identity).await? {
            return Ok(user);
        }
        let profile = whole_profile(&discovered, account, &granted.access_token).await?;
        let user = self.user_to_link(&discovered.provider, &profile).await?;
        if !self.store.set_identity(&user.id, &identity).await? {
            return Err(OidcError::LinkedToAnother.into());
        }
        Ok(user)
    }

    async fn take_started(&self, back: &Return<'_>) -> Result<Started> {
        let own_state = hashed(back.browser_secret);
        match self.store.expiring().take(&own_state).await? {
            Some(ticket) if own_state == back.state => Ok(ticket.value),
            _ => Err(OidcError::NotStarted.into()),
        }
    }

    async fn discovered(&self) -> Result<Discovered> {
        let provider = self.provider().await?.ok_or(OidcError::NoProvider)?;
        let grants = Grants::from(provider.grants.clone());
        let metadata = discover(&provider.issuer, GuardedHttp::new(&grants)).await?;
        Ok(Discovered {
            provider,
            grants,
            metadata,
        })
    }

    async fn redeem_code(&self, discovered: &Discovered, back: &Return<'_>) -> Result<Granted> {
        let secret = self.store.secret(STORED_NAME).await?;
        let client = OAuthClient {
            id: &discovered.provider.client_id,
            secret: secret.as_ref().map(ExposeSecret::expose_secret),
            token_url: &discovered.metadata.token_endpoint,
            grants: &discovered.grants,
        };
        let grant = Grant::Code {
            code: back.code,
            redirect_uri: back.redirect_uri,
            verifier: back.browser_secret,
        };
        Ok(client.token(grant).await?)
    }

    /// The user for someone who signs in for the first time. People choose their own names at a
    /// provider, so only a verified address may match a user who exists.
    async fn user_to_link(&self, provider: &Provider, profile: &Profile) -> Result<User> {
        let email = profile.verified_email();
        if let Some(email) = &email
            && let Some(user) = self.store.user(email).await?
        {
            return Ok(user);
        }
        if !provider.admits_anyone {
            return Err(OidcError::NoAccount.into());
        }
        let name = email.unwrap_or_else(|| profile.username());
        add_user(&self.store, ADMITTED_BY, &name, Role::Member).await
    }
}

/// Some providers give the email address only at their userinfo endpoint.
async fn whole_profile(
    discovered: &Discovered,
    account: Account,
    access_token: &str,
) -> Result<Profile, OidcError> {
    let url = match &discovered.metadata.userinfo_endpoint {
        Some(url) if !account.profile.has_email() => url,
        _ => return Ok(account.profile),
    };
    let http = GuardedHttp::new(&discovered.grants);
    let fetched = http.get_json_with_token(url, access_token).await;
    let claims = fetched.map_err(|cause| OidcError::Unreadable {
        url: url.clone(),
        cause,
    })?;
    Ok(Profile::from_userinfo(claims, &account.subject).unwrap_or_default())
}
