//! "Your apps", and connecting one's own account to an app's API.

use std::sync::Arc;

use footbridge_manage::actions::CredentialMode;
use footbridge_manage::store::{AppRecord, Summary};
use footbridge_manage::workspace::Standing;
use footbridge_manage::{Access, Caller, Served};
use maud::{Markup, html};

use crate::context::RequestContext;
use crate::reply::{Failure, Outcome, Reply};
use crate::widgets::{badge, empty, field, heading, hidden, result};

pub fn standing_badge(standing: Standing) -> Markup {
    match standing {
        Standing::Connected => badge("good", "Connected"),
        Standing::MustConnect => badge("warn", "Not connected"),
        Standing::Shared => badge("good", "Shared credential"),
        Standing::SharedMissing => badge("warn", "Needs a shared credential"),
        Standing::NoneNeeded => badge("", "No sign-in needed"),
    }
}

pub fn callback_url(context: &RequestContext) -> String {
    context.console.site.url() + "/oauth/callback"
}

pub async fn your_apps(context: RequestContext) -> Outcome {
    let user = context.user()?;
    let apps = context.workspace.usable_apps(user).await?;
    Reply::page(
        "Your apps",
        html! {
            (heading("Your apps", "What your agents can use, and whether you are connected.", html! {}))
            @if apps.is_empty() { (empty("No app is published for you yet.")) }
            div.cards {
                @for (record, live) in &apps {
                    @let standing = context.workspace.standing(record, live, Some(user)).await?;
                    article.card {
                        h2 { a href={"/use/" (record.name)} { (live.title) } }
                        p.muted.clamp { (live.description) }
                        p.badges { code { (record.name) } (standing_badge(standing)) }
                        p.foot { a href={"/use/" (record.name)} { "Set up a client" } a href={"/connect/" (record.name)} { @if standing == Standing::MustConnect { "Connect" } @else { "Connection" } } }
                    }
                }
            }
        },
    )
}

/// The forms that change and test the credential for `version`. They post to `address`.
pub async fn panel(
    context: &RequestContext,
    record: &AppRecord,
    version: &Summary,
    address: &str,
) -> Result<Markup, Failure> {
    let user = Some(context.user()?);
    let (standing, is_saved) = (
        context.workspace.standing(record, version, user).await?,
        context
            .workspace
            .has_credential(record, version, user)
            .await?,
    );
    let is_personal = version.credentials == CredentialMode::Personal;
    let (may_change, then) = (is_personal || context.is_admin(), context.then(""));
    Ok(html! {
        p.badges { (standing_badge(standing)) span.muted { @if is_personal { "Your own, for " } @else { "Shared by everyone, for " } (version.base_url.as_deref().unwrap_or("no address yet")) } }
        @if may_change { (context.form(address).of(html! {
            (hidden("then", &then))
            @match version.oauth_with_person() {
                Some(true) => button.primary[!is_saved] name="do" value="sign_in" { "Sign in to " (version.title) },
                Some(false) => p.muted { "Footbridge gets its own token by OAuth." },
                None => {
                    (field(if is_saved { "New key or token" } else { "Key or token" }, "secret", "").kind("password").required(true).hint("It is sealed, and never shown again. For a name and a password, write name:password. For two keys, write {\"first-key's name\": \"…\", \"second-key's name\": \"…\"}."))
                    button.primary[!is_saved] { "Save the credential" }
                }
            }
        })) }
        div.row {
            (context.form(format!("{address}/test")).shown_in("tested").button("Test the connection", &[]))
            @if may_change && is_saved { (context.form(address).asking("Remove the credential? Calls will fail until there is a new one.").button("Disconnect", &[("do", "remove")])) }
        }
        div #tested aria-live="polite" {}
    })
}

pub async fn page(context: RequestContext) -> Outcome {
    let (record, live) = context
        .workspace
        .usable_app(context.part("app"), context.user()?)
        .await?;
    let title = format!("Connect {}", live.title);
    Reply::page(
        &title,
        html! {
            (heading(&title, "Your agents act as you. They never see the credential.", html! { a.button href={"/use/" (record.name)} { "Set up a client" } }))
            section.card { (panel(&context, &record, &live, &format!("/connect/{}", record.name)).await?) }
        },
    )
}

pub async fn change_credential(
    context: &RequestContext,
    record: &AppRecord,
    version: &Summary,
    is_for_draft: bool,
    back: &str,
) -> Outcome {
    let (user, workspace, then) = (context.user()?, &context.workspace, context.then(back));
    let holder = Some(user).filter(|_| version.credentials == CredentialMode::Personal);
    if holder.is_none() && !context.is_admin() {
        return Err(Failure::new(
            axum::http::StatusCode::FORBIDDEN,
            "only an admin may change a shared credential",
        ));
    }
    match context.field("do") {
        "sign_in" => Ok(Reply::go(
            workspace
                .begin_connecting(
                    &record.name,
                    user,
                    is_for_draft,
                    &callback_url(context),
                    &then,
                )
                .await?,
        )),
        "remove" => workspace
            .remove_credential(record, holder)
            .await
            .map(|_| Reply::done(then, "The credential is removed."))?,
        _ => workspace
            .set_credential(record, version, holder, context.field("secret").trim())
            .await
            .map(|()| Reply::done(then, "The credential is saved."))?,
    }
}

pub async fn change(context: RequestContext) -> Outcome {
    let (record, live) = context
        .workspace
        .usable_app(context.part("app"), context.user()?)
        .await?;
    change_credential(
        &context,
        &record,
        &live,
        false,
        &format!("/connect/{}", record.name),
    )
    .await
}

pub async fn probe(context: &RequestContext, app: Arc<Served>) -> Outcome {
    let (action, answer) = context
        .console
        .gateway
        .probe(&Access::new(Caller::of(context.user()?), app))
        .await?;
    Reply::page(
        "Connection",
        html! { p { "Footbridge ran " code { (action) } "." } (result(&answer)) },
    )
}

pub async fn test(context: RequestContext) -> Outcome {
    let (record, _) = context
        .workspace
        .usable_app(context.part("app"), context.user()?)
        .await?;
    probe(
        &context,
        context
            .console
            .registry
            .app(&record.name)
            .await?
            .ok_or_else(|| Failure::invalid("the app is gone"))?,
    )
    .await
}

pub async fn callback(context: RequestContext) -> Outcome {
    let then = context
        .workspace
        .finish_connecting(
            context.user()?,
            &callback_url(&context),
            context.field("state"),
            super::sign_in::code(&context)?,
        )
        .await?;
    context.console.registry.refresh().await?;
    Ok(Reply::go(then))
}
