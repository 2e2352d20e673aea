//! Getting a credential by signing in at the API's own OAuth server.

use std::time::Duration;

use footbridge_app::OAuth;
use footbridge_domain::{Actor, Summary, User, hashed, new_token};
use footbridge_egress::Grants;
use footbridge_egress::oauth::{Consent, Grant};
use footbridge_error::Result;
use footbridge_runtime::credentials::Sealed;
use footbridge_store::{Expires, Ticket, TicketKind};
use serde::{Deserialize, Serialize};
use url::Url;

use super::error::CredentialsError;
use super::place::{Holder, Place, Stage};
use super::service::Credentials;

/// Long enough to sign in at the API and to read what one agrees to.
const CONNECTING_TIME: Duration = Duration::from_secs(15 * 60);
/// The setting that holds the secret from which PKCE verifiers are made.
const VERIFIER_KEY: &str = "pkce_key";

pub struct BeginConnecting<'a> {
    pub app: &'a str,
    pub stage: Stage,
    /// Where the API's server sends the person back to.
    pub redirect_uri: &'a str,
    /// Where they go once they are connected.
    pub then: &'a str,
}

/// What the person came back with.
pub struct FinishConnecting<'a> {
    pub redirect_uri: &'a str,
    pub state: &'a str,
    pub code: &'a str,
}

/// Kept under the hash of `state` while the person is away.
#[derive(Serialize, Deserialize)]
struct Connecting {
    app: String,
    is_for_draft: bool,
    /// The version that it began with: a code is good only at the server that gave it.
    hash: String,
    then: String,
}

impl Expires for Connecting {
    const KIND: TicketKind = TicketKind::ApiConnection;
}

impl Connecting {
    fn place(&self) -> Place<'_> {
        let stage = if self.is_for_draft {
            Stage::Draft
        } else {
            Stage::Live
        };
        Place {
            app: &self.app,
            stage,
            holder: Holder::Actor,
        }
    }
}

impl Credentials {
    /// Gives where to send the person.
    pub async fn begin_connecting(&self, actor: &Actor, begin: BeginConnecting<'_>) -> Result<Url> {
        let place = Place {
            app: begin.app,
            stage: begin.stage,
            holder: Holder::Actor,
        };
        let changeable = self.changeable(actor, place).await?;
        let oauth = oauth_with_person(&changeable.version)?;
        let state = new_token()?;
        let connecting = Connecting {
            app: begin.app.to_owned(),
            is_for_draft: begin.stage == Stage::Draft,
            hash: changeable.version.hash.clone(),
            then: begin.then.to_owned(),
        };
        let ticket = Ticket::new(hashed(&state), CONNECTING_TIME, connecting)
            .of_user(&person(actor)?.id)
            .of_app(&changeable.app.id);
        self.store.expiring().add(&ticket).await?;

        let consent = Consent {
            authorization_url: oauth.authorization_url.as_deref().unwrap_or_default(),
            client_id: &oauth.client_id,
            redirect_uri: begin.redirect_uri,
            scopes: &oauth.scopes,
            state: &state,
            verifier: &self.verifier(&state).await?,
            parameters: &[],
        };
        Ok(consent.url()?)
    }

    /// Stores the person's token, and gives where they were going.
    pub async fn finish_connecting(
        &self,
        actor: &Actor,
        finish: FinishConnecting<'_>,
    ) -> Result<String> {
        let connecting = self.take_connecting(actor, finish.state).await?;
        let changeable = self.changeable(actor, connecting.place()).await?;
        let oauth = oauth_with_person(&changeable.version)?;
        if changeable.version.hash != connecting.hash {
            return Err(CredentialsError::NotStarted.into());
        }

        let grant = Grant::Code {
            code: finish.code,
            redirect_uri: finish.redirect_uri,
            verifier: &self.verifier(finish.state).await?,
        };
        let grants = Grants::from(changeable.app.grants.clone());
        let granted = self
            .vault
            .request_token(&changeable.app.id, oauth, &grants, grant)
            .await?;
        let sealed = Sealed::default().with_tokens(granted, oauth);
        self.keep(actor, &changeable, sealed).await?;
        Ok(connecting.then)
    }

    /// Only the user who began may finish, or anyone could have their account connected for
    /// someone else.
    async fn take_connecting(&self, actor: &Actor, state: &str) -> Result<Connecting> {
        let user = person(actor)?;
        match self.store.expiring().take(&hashed(state)).await? {
            Some(ticket) if ticket.user_id.as_ref() == Some(&user.id) => Ok(ticket.value),
            _ => Err(CredentialsError::NotStarted.into()),
        }
    }

    /// The verifier is made from `state`, so that every node knows it and none has to store it.
    async fn verifier(&self, state: &str) -> Result<String> {
        let key = self.store.shared_random(VERIFIER_KEY).await?;
        Ok(hashed(&(key + state)))
    }
}

/// The operator has no browser to come back with.
fn person(actor: &Actor) -> Result<&User, CredentialsError> {
    actor.user().ok_or(CredentialsError::NoSignIn)
}

/// The client, with every scope that the version's actions need.
fn oauth_with_person(version: &Summary) -> Result<&OAuth, CredentialsError> {
    match &version.oauth {
        Some(oauth) if oauth.authorization_url.is_some() => Ok(oauth),
        _ => Err(CredentialsError::NoSignIn),
    }
}
