//! The ways into the console, and out.

use footbridge_gateway::store::User;
use footbridge_gateway::workspace::Welcome;
use maud::html;

use crate::reply::{Failure, Outcome, Reply};
use crate::visit::{SESSION_COOKIE, Visit, encoded};
use crate::widgets::{Field, field, hidden};

const PROVIDER_COOKIE: &str = "footbridge_provider";

pub async fn start_session(visit: &Visit, user: &User, then: &str) -> Outcome {
    let secret = visit.workspace.start_session(user).await?;
    Reply::go_with_cookie(
        then,
        visit.new_cookie(SESSION_COOKIE, &secret, 7 * 24 * 3_600),
    )
}

pub fn new_password() -> Field {
    field("New password", "password", "")
        .kind("password")
        .autocomplete("new-password")
        .required(true)
        .hint("At least 10 characters.")
}

pub async fn page(visit: Visit) -> Outcome {
    let then = visit.then("/");
    Reply::page(
        "Sign in",
        html! {
            section.card.narrow {
                h1 { "Sign in" }
                @if !visit.workspace.store.has_console_admin().await? { p.note { "There is no admin yet. Open the link that " code { "footbridge serve" } " printed when it started." } }
                (visit.form("/sign-in").of(html! {
                    (hidden("then", &then))
                    (field("Name", "name", "").autocomplete("username").required(true))
                    (field("Password", "password", "").kind("password").autocomplete("current-password").required(true).hint("If you have lost it, an admin can give you a link to choose a new one."))
                    button.primary { "Sign in" }
                }))
                @if let Some(provider) = visit.workspace.provider().await? {
                    a.button href={"/sign-in/provider?then=" (encoded(&then))} { "Continue with " (provider.issuer.split('/').nth(2).unwrap_or_default()) }
                }
            }
        },
    )
}

pub async fn with_password(visit: Visit) -> Outcome {
    let user = visit
        .workspace
        .check_password(visit.field("name"), visit.field("password"))
        .await?;
    start_session(&visit, &user, &visit.then("/")).await
}

pub async fn sign_out(visit: Visit) -> Outcome {
    visit
        .workspace
        .end_session(visit.cookie(SESSION_COOKIE).unwrap_or_default())
        .await?;
    Reply::go_with_cookie("/sign-in", visit.new_cookie(SESSION_COOKIE, "", 0))
}

pub fn callback_url(visit: &Visit) -> String {
    visit.console.site.url() + "/sign-in/callback"
}

pub async fn to_provider(visit: Visit) -> Outcome {
    let (url, secret) = visit
        .workspace
        .begin_provider_sign_in(&callback_url(&visit), &visit.then("/"))
        .await?;
    Reply::go_with_cookie(url, visit.new_cookie(PROVIDER_COOKIE, &secret, 600))
}

/// The code that an OAuth server sent the visitor back with.
pub fn code(visit: &Visit) -> Result<&str, Failure> {
    visit.given("code").ok_or_else(|| {
        Failure::invalid(format!(
            "the sign-in was cancelled or refused ({:.40}), so nothing has changed",
            visit.given("error").unwrap_or("no reason given")
        ))
    })
}

pub async fn from_provider(visit: Visit) -> Outcome {
    let secret = visit.cookie(PROVIDER_COOKIE).unwrap_or_default();
    let (user, then) = visit
        .workspace
        .finish_provider_sign_in(
            &callback_url(&visit),
            secret,
            visit.field("state"),
            code(&visit)?,
        )
        .await?;
    start_session(&visit, &user, &then).await
}

pub async fn welcome(visit: Visit) -> Outcome {
    let welcome = visit.workspace.welcome(visit.part("secret")).await?;
    Reply::page(
        "Welcome",
        html! {
            section.card.narrow {
                h1 { "Welcome to Footbridge" }
                (visit.form(&visit.address).of(html! {
                    @match welcome {
                        Welcome::FirstAdmin => { p { "Make the first admin. This link works once." } (field("Name", "name", "").autocomplete("username").required(true)) }
                        Welcome::Password(user) => p { "Choose a password for " strong { (user.name) } "." },
                    }
                    (new_password())
                    button.primary { "Continue" }
                }))
            }
        },
    )
}

pub async fn accept_welcome(visit: Visit) -> Outcome {
    let user = visit
        .workspace
        .accept_welcome(
            visit.part("secret"),
            visit.field("name"),
            visit.field("password"),
        )
        .await?;
    start_session(&visit, &user, "/").await
}

pub async fn enter(visit: Visit) -> Outcome {
    start_session(
        &visit,
        &visit.workspace.enter(visit.part("secret")).await?,
        "/",
    )
    .await
}
