//! How an app signs in to its API, and who may use it.

use footbridge_gateway::Workspace;
use footbridge_gateway::actions::OAuth;
use footbridge_gateway::store::{Draft, Role};
use maud::html;

use super::connect;
use crate::layout::app_page;
use crate::reply::{Failure, Outcome, Reply};
use crate::visit::{Visit, fingerprint};
use crate::widgets::{card, check, copyable, field, hidden};

pub async fn page(visit: Visit) -> Outcome {
    let Draft { record, app } = visit.workspace.draft(visit.part("app")).await?;
    let oauth = app
        .settings
        .oauth
        .clone()
        .unwrap_or_else(|| Workspace::declared_oauth(&app));
    let members = visit
        .workspace
        .store
        .users()
        .await?
        .into_iter()
        .filter(|user| user.role == Role::Member);
    app_page(
        &record,
        "Access",
        html! {
            (card("Credential for the API", html! {
                (connect::panel(&visit, &record, &record.draft, &visit.in_app("/credential")).await?)
                p.muted { "Choose between a shared credential and personal ones in " a href=(visit.in_app("/settings")) { "Settings" } ". When it works, " a href=(visit.in_app("/publish")) { "review and publish" } "." }
            }))
            details.card open[app.settings.oauth.is_some()] {
                summary { "Get credentials by OAuth" }
                p.muted { "Register Footbridge with the API, under this redirect address:" }
                (copyable(&connect::callback_url(&visit)))
                (visit.form(visit.in_app("/oauth")).guarded().of(html! {
                    div.columns {
                        (hidden("seen", fingerprint(&app.settings.oauth)))
                        (field("Client id", "client_id", &oauth.client_id).hint("With none, OAuth is off."))
                        (field("Client secret", "secret", "").kind("password").hint("Leave it empty to keep the saved one."))
                    }
                    div.columns {
                        (field("Authorization address", "authorization_url", oauth.authorization_url.as_deref().unwrap_or_default()).kind("url").hint("With none, the flow is client credentials, which is always shared."))
                        (field("Token address", "token_url", &oauth.token_url).kind("url").hint("Check it: the client secret goes here."))
                    }
                    (field("More scopes", "scopes", oauth.scopes.join(" ")).hint(match app.scopes().join(" ") { none if none.is_empty() => "The source names none for the actions that are on.".into(), scopes => format!("Now asked for: {scopes}") }))
                    button { "Save OAuth" }
                }))
            }
            (card("Who may use it", visit.form(visit.in_app("/members")).guarded().of(html! {
                (hidden("seen", fingerprint(&record.members)))
                (field("Members", "who", if record.members.is_some() { "ticked" } else { "all" }).choices([("all", "Every member"), ("ticked", "Only those ticked below")]).hint("Admins may use every app. This takes effect at once, with no publishing."))
                div.row { @for user in members { (check(&user.name, "member", &user.name, record.members.as_ref().is_some_and(|ids| ids.contains(&user.id)))) } }
                button { "Save members" }
            })))
        },
    )
}

pub async fn credential(visit: Visit) -> Outcome {
    let record = visit.workspace.app(visit.part("app")).await?;
    connect::change_credential(
        &visit,
        &record,
        &record.draft,
        true,
        &visit.in_app("/access"),
    )
    .await
}

pub async fn test(visit: Visit) -> Outcome {
    connect::probe(&visit, visit.console.hub.draft(visit.part("app")).await?).await
}

pub async fn oauth(visit: Visit) -> Outcome {
    visit.has_seen(
        &visit
            .workspace
            .draft(visit.part("app"))
            .await?
            .app
            .settings
            .oauth,
    )?;
    let scopes = visit
        .field("scopes")
        .split_whitespace()
        .map(str::to_owned)
        .collect();
    let oauth = visit.filled("client_id").map(|client_id| OAuth {
        client_id,
        authorization_url: visit.filled("authorization_url"),
        token_url: visit.field("token_url").trim().into(),
        scopes,
    });
    let grants = visit.grants_for(&visit.field("token_url").trim().parse().ok());
    visit
        .workspace
        .set_oauth(
            visit.part("app"),
            oauth.as_ref(),
            visit.filled("secret").as_deref(),
            &grants,
        )
        .await?;
    Reply::done(visit.in_app("/access"), "Saved in the draft.")
}

pub async fn members(visit: Visit) -> Outcome {
    let before = visit.workspace.app(visit.part("app")).await?.members;
    visit.has_seen(&before)?;
    let names = (visit.field("who") != "all").then(|| visit.all("member"));
    if names.is_none() && before.is_none() && visit.given("member").is_some() {
        return Err(Failure::invalid(
            "you ticked members, but the app would stay open to every member. Choose \"Only those ticked below\"",
        ));
    }
    visit
        .workspace
        .set_members(visit.part("app"), names.as_deref())
        .await?;
    Reply::done(visit.in_app("/access"), "Saved.")
}
