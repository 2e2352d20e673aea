//! Admins and members, the sign-in provider, and the record of changes.

use footbridge_manage::store::{Role, User};
use footbridge_manage::workspace::{Provider, time as stored_time};
use maud::{Markup, html};

use crate::context::{RequestContext, encoded};
use crate::reply::{Failure, Outcome, Reply};
use crate::widgets::{badge, card, check, copyable, field, heading, table, text, time};

const LISTED_CHANGES: u32 = 500;

async fn everyone(context: &RequestContext) -> Result<Markup, Failure> {
    let me = context.user()?;
    let row = |user: User| {
        let form = || context.form(format!("/people/{}", encoded(&user.name)));
        let other_role = if user.role == Role::Admin {
            Role::Member
        } else {
            Role::Admin
        }
        .as_str();
        let tools = html! { @if user.id == me.id { span.muted { "You" } } @else { div.row {
            (form().button(&format!("Make {other_role}"), &[("role", other_role)]))
            (form().shown_in("link").asking(format!("End the password and sessions of {}, and make a link to choose a new one?", user.name)).button("Reset password", &[("do", "reset")]))
            (form().asking(format!("Remove {} with their sessions, tokens and credentials?", user.name)).button("Remove", &[("do", "remove")]))
        } } };
        [text(&user.name), badge("", user.role.as_str()), tools]
    };
    Ok(card(
        "Everyone",
        table(
            ["Name", "Role", ""],
            context.workspace.store.users().await?.into_iter().map(row),
            "",
        ),
    ))
}

pub async fn page(context: RequestContext) -> Outcome {
    let provider = context.workspace.provider().await?.unwrap_or_default();
    Reply::page(
        "People",
        html! {
            (heading("People", "Admins edit and publish apps. Members use them.", html! { a.button href="/audit" { "Record of changes" } }))
            (card("Invite someone", html! {
                (context.form("/people").shown_in("link").of(html! {
                    div.columns { (field("Name or email address", "name", "").required(true)) (field("Role", "role", "member").choices([("member", "Member"), ("admin", "Admin")])) }
                    button.primary { "Make an invitation link" }
                }))
            }))
            div #link aria-live="polite" { (everyone(&context).await?) }
            details.card open[!provider.issuer.is_empty()] {
                summary { "Sign in through an OpenID Connect provider" }
                p.muted { "Register Footbridge with the provider, under this redirect address:" }
                (copyable(&super::sign_in::callback_url(&context)))
                (context.form("/provider").guarded().of(html! {
                    div.columns {
                        (field("Issuer", "issuer", &provider.issuer).kind("url").hint("With none, the provider is off."))
                        (field("Client id", "client_id", &provider.client_id))
                        (field("Client secret", "secret", "").kind("password").hint("Enter it with every change."))
                    }
                    (check("Anyone with an account there becomes a member. Otherwise, add people under their email address first.", "admits_anyone", "yes", provider.admits_anyone))
                    button { "Save the provider" }
                }))
            }
        },
    )
}

async fn link(context: &RequestContext, user: &User) -> Outcome {
    let secret = context.workspace.invite(user).await?;
    Reply::page(
        "Invitation",
        html! {
            section.card {
                p.note { "Give this link to " strong { (user.name) } ". It works once, for 7 days, and is shown only now." }
                (copyable(&format!("{}/welcome/{secret}", context.console.site.url())))
            }
            (everyone(context).await?)
        },
    )
}

pub async fn invite(context: RequestContext) -> Outcome {
    link(
        &context,
        &context
            .workspace
            .add_user(
                context.field("name"),
                context.choice("role")?.unwrap_or(Role::Member),
            )
            .await?,
    )
    .await
}

pub async fn change(context: RequestContext) -> Outcome {
    let name = context.part("user");
    match (context.field("do"), context.choice("role")?) {
        ("reset", _) => return link(&context, &context.workspace.user(name).await?).await,
        ("remove", _) => context.workspace.remove_user(name).await?,
        (_, Some(role)) => context.workspace.set_role(name, role).await?,
        _ => {}
    }
    Reply::done("/people", "Done.")
}

pub async fn provider(context: RequestContext) -> Outcome {
    let provider = context.filled("issuer").map(|issuer| Provider {
        grants: context.grants_for(&issuer.parse().ok()).origins().to_vec(),
        client_id: context.field("client_id").trim().into(),
        admits_anyone: context.given("admits_anyone").is_some(),
        issuer,
    });
    context
        .workspace
        .set_provider(
            provider
                .as_ref()
                .map(|provider| (provider, context.field("secret"))),
        )
        .await?;
    Reply::done("/people", "Saved.")
}

pub async fn audit(context: RequestContext) -> Outcome {
    let rows = context
        .workspace
        .store
        .changes(LISTED_CHANGES)
        .await?
        .into_iter()
        .map(|one| [time(&stored_time(one.at)), text(one.who), text(one.what)]);
    Reply::page(
        "Record of changes",
        html! {
            (heading("Record of changes", &format!("The latest {LISTED_CHANGES}, from the console and the command line."), html! {}))
            section.card { (table(["When", "Who", "What"], rows, "Nothing has been changed yet.")) }
        },
    )
}
