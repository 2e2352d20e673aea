//! Signing in through a stand-in provider, on a real SQLite store.

use std::collections::HashMap;

use axum::routing::{get, post};
use axum::{Json, Router};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use footbridge_domain::{Actor, Role, User};
use footbridge_error::{ErrorKind, Result};
use footbridge_store::{Location, Store, now};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::*;
use crate::{People, Sessions};

const CALLBACK: &str = "https://footbridge.example.com/sign-in/callback";

struct Setup {
    store: Store,
    oidc: Oidc,
    provider: Provider,
    ann: User,
    _folder: TempDir,
}

/// Gives its issuer. No one signs in there, so it gives back each code as an ID token's claims.
async fn stand_in() -> String {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let issuer = format!("http://{}", listener.local_addr().unwrap());
    let metadata = json!({
        "issuer": issuer,
        "authorization_endpoint": format!("{issuer}/authorize"),
        "token_endpoint": format!("{issuer}/token"),
        "userinfo_endpoint": format!("{issuer}/userinfo"),
    });
    let token = async |form: String| {
        let form: HashMap<_, _> = url::form_urlencoded::parse(form.as_bytes()).collect();
        let payload = URL_SAFE_NO_PAD.encode(form["code"].as_bytes());
        Json(json!({"access_token": "access", "id_token": format!("e30.{payload}.")}))
    };
    let userinfo = json!({
        "sub": "person-1",
        "email": "ann@example.com",
        "email_verified": true,
        "locale": {"language": "en"},
    });
    let router = Router::new()
        .route("/.well-known/openid-configuration", get(Json(metadata)))
        .route("/token", post(token))
        .route("/userinfo", get(Json(userinfo)));
    tokio::spawn(async move { axum::serve(listener, router).await });
    issuer
}

impl Setup {
    async fn new(admits_anyone: bool) -> Self {
        let folder = TempDir::new().unwrap();
        let location = Location::in_folder(folder.path());
        let store = Store::open(location).await.unwrap();
        let people = People::new(store.clone());
        let ann = people.add(&Actor::Operator, "ann@example.com", Role::Member);
        let issuer = stand_in().await;
        let provider = Provider {
            issuer: format!("{issuer}/"),
            client_id: "us".into(),
            admits_anyone,
            grants: vec![issuer],
        };
        let oidc = Oidc::new(store.clone());
        let setting = oidc.set_provider(&Actor::Operator, &provider, "hush");
        setting.await.unwrap();
        Self {
            store,
            oidc,
            provider,
            ann: ann.await.unwrap(),
            _folder: folder,
        }
    }

    /// Signs in with a valid token for Ann, to which `changes` are made.
    async fn sign_in(&self, changes: Value) -> Result<User> {
        let departure = self.oidc.begin_sign_in(CALLBACK, "/use").await?;
        let asked: HashMap<_, _> = departure.url.query_pairs().collect();
        assert_eq!(asked["scope"], "openid profile email");
        let mut claims = json!({
            "iss": self.provider.issuer.trim_end_matches('/'),
            "aud": "us",
            "sub": "person-1",
            "exp": now() / 1_000_000 + 600,
            "nonce": asked["nonce"],
            "email": "Ann@example.com",
            "email_verified": true,
        });
        for (name, value) in changes.as_object().unwrap() {
            claims[name] = value.clone();
        }
        let back = Return {
            redirect_uri: CALLBACK,
            browser_secret: &departure.browser_secret,
            state: &asked["state"],
            code: &claims.to_string(),
        };
        let signed_in = self.oidc.finish_sign_in(back).await?;
        assert_eq!(signed_in.then, "/use");
        let sessions = Sessions::new(self.store.clone());
        Ok(sessions.user(&signed_in.session).await?.unwrap())
    }

    async fn refusal(&self, changes: Value) -> String {
        self.sign_in(changes).await.unwrap_err().to_string()
    }
}

#[tokio::test]
async fn a_verified_address_links_one_account_to_its_user() {
    let setup = Setup::new(false).await;
    let no_account = OidcError::NoAccount.to_string();
    assert_eq!(
        setup.refusal(json!({"email_verified": false})).await,
        no_account
    );
    assert_eq!(setup.sign_in(json!({})).await.unwrap(), setup.ann);

    let moved = json!({"email": "moved@example.com"});
    assert_eq!(setup.sign_in(moved).await.unwrap(), setup.ann);
    let linked = OidcError::LinkedToAnother.to_string();
    assert_eq!(setup.refusal(json!({"sub": "person-2"})).await, linked);
}

#[tokio::test]
async fn a_token_for_another_sign_in_is_refused() {
    let setup = Setup::new(true).await;
    for changes in [
        json!({"iss": "https://other.example.com"}),
        json!({"aud": "them"}),
        json!({"aud": null, "azp": "us"}),
        json!({"aud": ["us", "them"]}),
        json!({"exp": 1}),
        json!({"exp": null}),
        json!({"nonce": "another"}),
        json!({"nonce": null}),
        json!({"sub": ""}),
    ] {
        let refusal = setup.refusal(changes.clone()).await;
        assert_eq!(refusal, OidcError::InvalidIdToken.to_string(), "{changes}");
    }
}

#[tokio::test]
async fn claims_that_bend_the_standard_do_not_stop_a_sign_in() {
    let setup = Setup::new(false).await;
    for changes in [
        json!({"updated_at": "2031-01-02T03:04:05Z", "address": "Main Street", "amr": "pwd"}),
        json!({"aud": ["us", "our-project"], "azp": "us"}),
        json!({"email_verified": "true"}),
    ] {
        assert_eq!(setup.sign_in(changes).await.unwrap(), setup.ann);
    }
}

#[tokio::test]
async fn userinfo_gives_a_missing_address_but_only_of_the_same_person() {
    let setup = Setup::new(false).await;
    let other = json!({"email": null, "sub": "person-2"});
    assert_eq!(setup.refusal(other).await, OidcError::NoAccount.to_string());
    assert_eq!(
        setup.sign_in(json!({"email": null})).await.unwrap(),
        setup.ann
    );
}

#[tokio::test]
async fn a_stranger_who_is_admitted_cannot_take_an_address_as_their_name() {
    let setup = Setup::new(true).await;
    let stranger = json!({"email_verified": false, "preferred_username": "ann@example.com"});
    let user = setup.sign_in(stranger).await.unwrap();
    assert_eq!(user.name, "annexample.com");
    assert_eq!(user.role, Role::Member);
    let audited = setup.store.changes(1).await.unwrap();
    assert_eq!(audited[0].who, "the sign-in provider");
}

#[tokio::test]
async fn a_sign_in_is_finished_only_in_the_browser_that_began_it() {
    let setup = Setup::new(true).await;
    let hers = setup.oidc.begin_sign_in(CALLBACK, "/").await.unwrap();
    let his = setup.oidc.begin_sign_in(CALLBACK, "/").await.unwrap();
    let asked: HashMap<_, _> = his.url.query_pairs().collect();
    let back = Return {
        redirect_uri: CALLBACK,
        browser_secret: &hers.browser_secret,
        state: &asked["state"],
        code: "{}",
    };
    let refusal = setup.oidc.finish_sign_in(back).await.err().unwrap();
    assert!(matches!(refusal.cause(), Some(OidcError::NotStarted)));
}

#[tokio::test]
async fn a_change_of_provider_that_fails_leaves_no_trace() {
    let setup = Setup::new(false).await;
    let audited = setup.store.changes(100).await.unwrap().len();
    let member = Actor::User(setup.ann.clone());
    let oidc = &setup.oidc;

    let set = oidc.set_provider(&member, &setup.provider, "other").await;
    assert_eq!(set.unwrap_err().kind(), ErrorKind::Forbidden);
    let removed = oidc.remove_provider(&member).await;
    assert_eq!(removed.unwrap_err().kind(), ErrorKind::Forbidden);
    let not_granted = Provider {
        grants: Vec::new(),
        ..setup.provider.clone()
    };
    let set = oidc
        .set_provider(&Actor::Operator, &not_granted, "other")
        .await;
    assert!(matches!(
        set.unwrap_err().cause(),
        Some(OidcError::IssuerRefused(_))
    ));

    assert_eq!(
        oidc.provider().await.unwrap().as_ref(),
        Some(&setup.provider)
    );
    assert_eq!(setup.store.changes(100).await.unwrap().len(), audited);
    oidc.remove_provider(&Actor::Operator).await.unwrap();
    assert_eq!(oidc.provider().await.unwrap(), None);
}

#[tokio::test]
async fn a_bad_issuer_is_named_once() {
    let setup = Setup::new(false).await;
    let not_granted = stand_in().await;
    for issuer in ["no address", &not_granted] {
        let provider = Provider {
            issuer: issuer.to_owned(),
            ..Provider::default()
        };
        let saving = setup.oidc.set_provider(&Actor::Operator, &provider, "hush");
        let message = saving.await.unwrap_err().to_string();
        assert_eq!(message.matches(issuer).count(), 1, "{message}");
    }
}
