//! "Your apps", and connecting one's own account to an app's API.

use std::sync::Arc;

use footbridge_gateway::actions::CredentialMode;
use footbridge_gateway::store::{AppRecord, Summary};
use footbridge_gateway::workspace::Standing;
use footbridge_gateway::{Access, Caller, Served};
use maud::{Markup, html};

use crate::reply::{Failure, Outcome, Reply};
use crate::visit::Visit;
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

pub fn callback_url(visit: &Visit) -> String {
    visit.console.site.url() + "/oauth/callback"
}

pub async fn your_apps(visit: Visit) -> Outcome {
    let user = visit.user()?;
    let apps = visit.workspace.usable_apps(user).await?;
    Reply::page(
        "Your apps",
        html! {
            (heading("Your apps", "What your agents can use, and whether you are connected.", html! {}))
            @if apps.is_empty() { (empty("No app is published for you yet.")) }
            div.cards {
                @for (record, live) in &apps {
                    @let standing = visit.workspace.standing(record, live, Some(user)).await?;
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
    visit: &Visit,
    record: &AppRecord,
    version: &Summary,
    address: &str,
) -> Result<Markup, Failure> {
    let user = Some(visit.user()?);
    let (standing, is_saved) = (
        visit.workspace.standing(record, version, user).await?,
        visit
            .workspace
            .has_credential(record, version, user)
            .await?,
    );
    let is_personal = version.credentials == CredentialMode::Personal;
    let (may_change, then) = (is_personal || visit.is_admin(), visit.then(""));
    Ok(html! {
        p.badges { (standing_badge(standing)) span.muted { @if is_personal { "Your own, for " } @else { "Shared by everyone, for " } (version.base_url.as_deref().unwrap_or("no address yet")) } }
        @if may_change { (visit.form(address).of(html! {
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
            (visit.form(format!("{address}/test")).shown_in("tested").button("Test the connection", &[]))
            @if may_change && is_saved { (visit.form(address).asking("Remove the credential? Calls will fail until there is a new one.").button("Disconnect", &[("do", "remove")])) }
        }
        div #tested aria-live="polite" {}
    })
}

pub async fn page(visit: Visit) -> Outcome {
    let (record, live) = visit
        .workspace
        .usable_app(visit.part("app"), visit.user()?)
        .await?;
    let title = format!("Connect {}", live.title);
    Reply::page(
        &title,
        html! {
            (heading(&title, "Your agents act as you. They never see the credential.", html! { a.button href={"/use/" (record.name)} { "Set up a client" } }))
            section.card { (panel(&visit, &record, &live, &format!("/connect/{}", record.name)).await?) }
        },
    )
}

pub async fn change_credential(
    visit: &Visit,
    record: &AppRecord,
    version: &Summary,
    is_for_draft: bool,
    back: &str,
) -> Outcome {
    let (user, workspace, then) = (visit.user()?, &visit.workspace, visit.then(back));
    let holder = Some(user).filter(|_| version.credentials == CredentialMode::Personal);
    if holder.is_none() && !visit.is_admin() {
        return Err(Failure::new(
            axum::http::StatusCode::FORBIDDEN,
            "only an admin may change a shared credential",
        ));
    }
    match visit.field("do") {
        "sign_in" => Ok(Reply::go(
            workspace
                .begin_connecting(
                    &record.name,
                    user,
                    is_for_draft,
                    &callback_url(visit),
                    &then,
                )
                .await?,
        )),
        "remove" => workspace
            .remove_credential(record, holder)
            .await
            .map(|_| Reply::done(then, "The credential is removed."))?,
        _ => workspace
            .set_credential(record, version, holder, visit.field("secret").trim())
            .await
            .map(|()| Reply::done(then, "The credential is saved."))?,
    }
}

pub async fn change(visit: Visit) -> Outcome {
    let (record, live) = visit
        .workspace
        .usable_app(visit.part("app"), visit.user()?)
        .await?;
    change_credential(
        &visit,
        &record,
        &live,
        false,
        &format!("/connect/{}", record.name),
    )
    .await
}

pub async fn probe(visit: &Visit, app: Arc<Served>) -> Outcome {
    let (action, answer) = visit
        .console
        .gateway
        .probe(&Access::new(Caller::of(visit.user()?), app))
        .await?;
    Reply::page(
        "Connection",
        html! { p { "Footbridge ran " code { (action) } "." } (result(&answer)) },
    )
}

pub async fn test(visit: Visit) -> Outcome {
    let (record, _) = visit
        .workspace
        .usable_app(visit.part("app"), visit.user()?)
        .await?;
    probe(
        &visit,
        visit
            .console
            .hub
            .app(&record.name)
            .await?
            .ok_or_else(|| Failure::invalid("the app is gone"))?,
    )
    .await
}

pub async fn callback(visit: Visit) -> Outcome {
    let then = visit
        .workspace
        .finish_connecting(
            visit.user()?,
            &callback_url(&visit),
            visit.field("state"),
            super::sign_in::code(&visit)?,
        )
        .await?;
    visit.console.hub.refresh().await?;
    Ok(Reply::go(then))
}
