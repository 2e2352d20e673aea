//! The ways into the console, and out.

use footbridge_manage::store::User;
use footbridge_manage::workspace::Welcome;
use maud::html;

use crate::context::{RequestContext, SESSION_COOKIE, encoded};
use crate::reply::{Failure, Outcome, Reply};
use crate::widgets::{Field, field, hidden};

const PROVIDER_COOKIE: &str = "footbridge_provider";

pub async fn start_session(context: &RequestContext, user: &User, then: &str) -> Outcome {
    let secret = context.workspace.start_session(user).await?;
    Reply::go_with_cookie(
        then,
        context.new_cookie(SESSION_COOKIE, &secret, 7 * 24 * 3_600),
    )
}

pub fn new_password() -> Field {
    field("New password", "password", "")
        .kind("password")
        .autocomplete("new-password")
        .required(true)
        .hint("At least 10 characters.")
}

pub async fn page(context: RequestContext) -> Outcome {
    let then = context.then("/");
    Reply::page(
        "Sign in",
        html! {
            section.card.narrow {
                h1 { "Sign in" }
                @if !context.workspace.store.has_console_admin().await? { p.note { "There is no admin yet. Open the link that " code { "footbridge serve" } " printed when it started." } }
                (context.form("/sign-in").of(html! {
                    (hidden("then", &then))
                    (field("Name", "name", "").autocomplete("username").required(true))
                    (field("Password", "password", "").kind("password").autocomplete("current-password").required(true).hint("If you have lost it, an admin can give you a link to choose a new one."))
                    button.primary { "Sign in" }
                }))
                @if let Some(provider) = context.workspace.provider().await? {
                    a.button href={"/sign-in/provider?then=" (encoded(&then))} { "Continue with " (provider.issuer.split('/').nth(2).unwrap_or_default()) }
                }
            }
        },
    )
}

pub async fn with_password(context: RequestContext) -> Outcome {
    let user = context
        .workspace
        .check_password(context.field("name"), context.field("password"))
        .await?;
    start_session(&context, &user, &context.then("/")).await
}

pub async fn sign_out(context: RequestContext) -> Outcome {
    context
        .workspace
        .end_session(context.cookie(SESSION_COOKIE).unwrap_or_default())
        .await?;
    Reply::go_with_cookie("/sign-in", context.new_cookie(SESSION_COOKIE, "", 0))
}

pub fn callback_url(context: &RequestContext) -> String {
    context.console.site.url() + "/sign-in/callback"
}

pub async fn to_provider(context: RequestContext) -> Outcome {
    let (url, secret) = context
        .workspace
        .begin_provider_sign_in(&callback_url(&context), &context.then("/"))
        .await?;
    Reply::go_with_cookie(url, context.new_cookie(PROVIDER_COOKIE, &secret, 600))
}

/// The code that an OAuth server sent the visitor back with.
pub fn code(context: &RequestContext) -> Result<&str, Failure> {
    context.given("code").ok_or_else(|| {
        Failure::invalid(format!(
            "the sign-in was cancelled or refused ({:.40}), so nothing has changed",
            context.given("error").unwrap_or("no reason given")
        ))
    })
}

pub async fn from_provider(context: RequestContext) -> Outcome {
    let secret = context.cookie(PROVIDER_COOKIE).unwrap_or_default();
    let (user, then) = context
        .workspace
        .finish_provider_sign_in(
            &callback_url(&context),
            secret,
            context.field("state"),
            code(&context)?,
        )
        .await?;
    start_session(&context, &user, &then).await
}

pub async fn welcome(context: RequestContext) -> Outcome {
    let welcome = context.workspace.welcome(context.part("secret")).await?;
    Reply::page(
        "Welcome",
        html! {
            section.card.narrow {
                h1 { "Welcome to Footbridge" }
                (context.form(&context.address).of(html! {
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

pub async fn accept_welcome(context: RequestContext) -> Outcome {
    let user = context
        .workspace
        .accept_welcome(
            context.part("secret"),
            context.field("name"),
            context.field("password"),
        )
        .await?;
    start_session(&context, &user, "/").await
}

pub async fn enter(context: RequestContext) -> Outcome {
    start_session(
        &context,
        &context.workspace.enter(context.part("secret")).await?,
        "/",
    )
    .await
}
