//! How an app signs in to its API, and who may use it.

use footbridge_manage::Workspace;
use footbridge_manage::actions::OAuth;
use footbridge_manage::store::{Draft, Role};
use maud::html;

use super::connect;
use crate::context::{RequestContext, fingerprint};
use crate::layout::app_page;
use crate::reply::{Failure, Outcome, Reply};
use crate::widgets::{card, check, copyable, field, hidden};

pub async fn page(context: RequestContext) -> Outcome {
    let Draft { record, app } = context.workspace.draft(context.part("app")).await?;
    let oauth = app
        .settings
        .oauth
        .clone()
        .unwrap_or_else(|| Workspace::declared_oauth(&app));
    let members = context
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
                (connect::panel(&context, &record, &record.draft, &context.in_app("/credential")).await?)
                p.muted { "Choose between a shared credential and personal ones in " a href=(context.in_app("/settings")) { "Settings" } ". When it works, " a href=(context.in_app("/publish")) { "review and publish" } "." }
            }))
            details.card open[app.settings.oauth.is_some()] {
                summary { "Get credentials by OAuth" }
                p.muted { "Register Footbridge with the API, under this redirect address:" }
                (copyable(&connect::callback_url(&context)))
                (context.form(context.in_app("/oauth")).guarded().of(html! {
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
            (card("Who may use it", context.form(context.in_app("/members")).guarded().of(html! {
                (hidden("seen", fingerprint(&record.members)))
                (field("Members", "who", if record.members.is_some() { "ticked" } else { "all" }).choices([("all", "Every member"), ("ticked", "Only those ticked below")]).hint("Admins may use every app. This takes effect at once, with no publishing."))
                div.row { @for user in members { (check(&user.name, "member", &user.name, record.members.as_ref().is_some_and(|ids| ids.contains(&user.id)))) } }
                button { "Save members" }
            })))
        },
    )
}

pub async fn credential(context: RequestContext) -> Outcome {
    let record = context.workspace.app(context.part("app")).await?;
    connect::change_credential(
        &context,
        &record,
        &record.draft,
        true,
        &context.in_app("/access"),
    )
    .await
}

pub async fn test(context: RequestContext) -> Outcome {
    connect::probe(
        &context,
        context.console.registry.draft(context.part("app")).await?,
    )
    .await
}

pub async fn oauth(context: RequestContext) -> Outcome {
    context.has_seen(
        &context
            .workspace
            .draft(context.part("app"))
            .await?
            .app
            .settings
            .oauth,
    )?;
    let scopes = context
        .field("scopes")
        .split_whitespace()
        .map(str::to_owned)
        .collect();
    let oauth = context.filled("client_id").map(|client_id| OAuth {
        client_id,
        authorization_url: context.filled("authorization_url"),
        token_url: context.field("token_url").trim().into(),
        scopes,
    });
    let grants = context.grants_for(&context.field("token_url").trim().parse().ok());
    context
        .workspace
        .set_oauth(
            context.part("app"),
            oauth.as_ref(),
            context.filled("secret").as_deref(),
            &grants,
        )
        .await?;
    Reply::done(context.in_app("/access"), "Saved in the draft.")
}

pub async fn members(context: RequestContext) -> Outcome {
    let before = context.workspace.app(context.part("app")).await?.members;
    context.has_seen(&before)?;
    let names = (context.field("who") != "all").then(|| context.all("member"));
    if names.is_none() && before.is_none() && context.given("member").is_some() {
        return Err(Failure::invalid(
            "you ticked members, but the app would stay open to every member. Choose \"Only those ticked below\"",
        ));
    }
    context
        .workspace
        .set_members(context.part("app"), names.as_deref())
        .await?;
    Reply::done(context.in_app("/access"), "Saved.")
}
