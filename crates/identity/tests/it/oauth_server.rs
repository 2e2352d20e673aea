use std::time::Duration;

use footbridge_domain::{Actor, User, hashed};
use footbridge_error::{Error, ErrorKind};
use footbridge_identity::{
    AuthorizationRequest, Client, ConsentError, Consents, Invitations, IssuedTokens, OAuthClients,
    OAuthError, OAuthGrants, TokenRequest,
};
use footbridge_store::{Expires, Ticket, TicketKind};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::support::{Team, error};

const ISSUER: &str = "http://127.0.0.1:8080";
const NOTES: &str = "http://127.0.0.1:8080/mcp/notes";
const BACK: &str = "http://127.0.0.1:9000/back";
/// The example in RFC 7636.
const VERIFIER: &str = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk";
const CHALLENGE: &str = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM";
const MINUTE: Duration = Duration::from_secs(60);

/// A registered client, in front of a team with apps.
struct Flow {
    team: Team,
    grants: OAuthGrants,
    client_id: String,
}

impl Flow {
    async fn new() -> Self {
        let team = Team::with_apps().await;
        let asked = Client {
            client_id: String::new(),
            client_name: "Desk".into(),
            redirect_uris: vec![BACK.into()],
        };
        let client = OAuthClients::new(team.store.clone()).register(asked).await;
        Self {
            grants: OAuthGrants::new(team.store.clone()),
            client_id: client.unwrap().client_id,
            team,
        }
    }

    fn request(&self) -> AuthorizationRequest {
        AuthorizationRequest {
            response_type: "code".into(),
            client_id: self.client_id.clone(),
            redirect_uri: BACK.into(),
            code_challenge: CHALLENGE.into(),
            code_challenge_method: "S256".into(),
            state: None,
            resource: NOTES.into(),
        }
    }

    /// Gives the code.
    async fn allow(&self, user: &User, request: AuthorizationRequest) -> Result<String, Error> {
        let consents = Consents::new(self.team.store.clone());
        let url = consents.allow(user, &request, ISSUER).await?;
        let (_, code) = url.query_pairs().find(|(name, _)| name == "code").unwrap();
        Ok(code.into_owned())
    }

    async fn redeem(&self, code: &str) -> Result<IssuedTokens, OAuthError> {
        let request = TokenRequest {
            grant_type: "authorization_code".into(),
            client_id: self.client_id.clone(),
            code: code.into(),
            code_verifier: VERIFIER.into(),
            ..TokenRequest::default()
        };
        self.grants.issue(&request).await
    }

    async fn refresh(&self, token: &str) -> Result<IssuedTokens, OAuthError> {
        let request = TokenRequest {
            grant_type: "refresh_token".into(),
            client_id: self.client_id.clone(),
            refresh_token: token.into(),
            ..TokenRequest::default()
        };
        self.grants.issue(&request).await
    }

    async fn anns_tokens(&self) -> IssuedTokens {
        let code = self.allow(&self.team.ann, self.request()).await.unwrap();
        self.redeem(&code).await.unwrap()
    }

    async fn is_good(&self, tokens: &IssuedTokens) -> bool {
        let hash = hashed(&tokens.access_token);
        self.team.store.token(&hash).await.unwrap().is_some()
    }
}

#[tokio::test]
async fn a_code_needs_pkce_and_an_app_of_this_server_that_the_user_may_use() {
    let flow = Flow::new().await;
    let bob = &flow.team.bob;

    let mut plain = flow.request();
    plain.code_challenge_method = "plain".into();
    let refusal = error(flow.allow(bob, plain).await);
    assert_eq!(refusal.cause(), Some(&ConsentError::UnsupportedFlow));

    let mut foreign = flow.request();
    foreign.resource = "https://other.test/mcp/notes".into();
    let refusal = error(flow.allow(bob, foreign).await);
    let prefix = format!("{ISSUER}/mcp/");
    assert_eq!(
        refusal.cause(),
        Some(&ConsentError::ForeignResource { prefix })
    );

    let mut closed = flow.request();
    closed.resource = format!("{ISSUER}/mcp/payroll");
    let refusal = error(flow.allow(bob, closed).await);
    assert_eq!(refusal.kind(), ErrorKind::NotFound);
}

#[tokio::test]
async fn an_earlier_refresh_token_in_use_ends_its_family() {
    let flow = Flow::new().await;
    let first = flow.anns_tokens().await;
    let second = flow.refresh(&first.refresh_token).await.unwrap();
    assert!(flow.is_good(&second).await);

    let reuse = error(flow.refresh(&first.refresh_token).await);
    assert_eq!(reuse.code(), "invalid_grant");
    assert!(!flow.is_good(&second).await);
    assert!(flow.refresh(&second.refresh_token).await.is_err());
}

#[tokio::test]
async fn a_user_disconnects_only_their_own_clients() {
    let flow = Flow::new().await;
    let tokens = flow.anns_tokens().await;
    let connections = flow.grants.connections(&flow.team.ann).await.unwrap();
    let id = &connections[0].id;

    flow.grants.disconnect(&flow.team.bob, id).await.unwrap();
    assert!(flow.is_good(&tokens).await);
    flow.grants.disconnect(&flow.team.ann, id).await.unwrap();
    assert!(!flow.is_good(&tokens).await);
}

#[tokio::test]
async fn a_password_reset_ends_the_users_clients() {
    let flow = Flow::new().await;
    let tokens = flow.anns_tokens().await;

    let invitations = Invitations::new(flow.team.store.clone());
    invitations.invite(&Actor::Operator, "ann").await.unwrap();
    assert!(!flow.is_good(&tokens).await);
    assert!(flow.refresh(&tokens.refresh_token).await.is_err());
}

#[derive(Serialize, Deserialize)]
struct StoredGrant(Value);

impl Expires for StoredGrant {
    const KIND: TicketKind = TicketKind::Grant;
}

#[tokio::test]
async fn a_grant_that_was_stored_with_fewer_fields_refreshes() {
    let flow = Flow::new().await;
    let grant = StoredGrant(json!({
        "client_id": flow.client_id,
        "client_name": "Desk",
        "resource": NOTES,
        "refresh_hash": hashed("secret"),
    }));
    let ticket = Ticket::new("family", MINUTE, grant).of_user(&flow.team.ann.id);
    flow.team.store.expiring().add(&ticket).await.unwrap();

    let tokens = flow.refresh("family.secret").await.unwrap();
    assert!(flow.is_good(&tokens).await);
}

#[derive(Serialize, Deserialize)]
struct StoredCode(Value);

impl Expires for StoredCode {
    const KIND: TicketKind = TicketKind::AuthorizationCode;
}

#[tokio::test]
async fn a_code_that_was_stored_as_a_pair_is_redeemed() {
    let flow = Flow::new().await;
    let authorization = json!({
        "client": {"client_id": flow.client_id, "client_name": "Desk", "redirect_uris": [BACK]},
        "redirect_uri": BACK,
        "challenge": CHALLENGE,
        "resource": NOTES,
    });
    let pair = StoredCode(json!([authorization, null]));
    let ticket = Ticket::new(hashed("code"), MINUTE, pair).of_user(&flow.team.ann.id);
    flow.team.store.expiring().add(&ticket).await.unwrap();

    let tokens = flow.redeem("code").await.unwrap();
    assert!(flow.is_good(&tokens).await);
}

#[tokio::test]
async fn a_password_reset_ends_a_code_that_is_not_yet_redeemed() {
    let flow = Flow::new().await;
    let code = flow.allow(&flow.team.ann, flow.request()).await.unwrap();

    let invitations = Invitations::new(flow.team.store.clone());
    invitations.invite(&Actor::Operator, "ann").await.unwrap();
    assert_eq!(error(flow.redeem(&code).await).code(), "invalid_grant");
}
