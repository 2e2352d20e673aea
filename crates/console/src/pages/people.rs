//! Admins and members, the sign-in provider, and the record of changes.

use footbridge_gateway::store::{Role, User};
use footbridge_gateway::workspace::{Provider, time as stored_time};
use maud::{Markup, html};

use crate::reply::{Failure, Outcome, Reply};
use crate::visit::{Visit, encoded};
use crate::widgets::{badge, card, check, copyable, field, heading, table, text, time};

const LISTED_CHANGES: u32 = 500;

async fn everyone(visit: &Visit) -> Result<Markup, Failure> {
    let me = visit.user()?;
    let row = |user: User| {
        let form = || visit.form(format!("/people/{}", encoded(&user.name)));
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
            visit.workspace.store.users().await?.into_iter().map(row),
            "",
        ),
    ))
}

pub async fn page(visit: Visit) -> Outcome {
    let provider = visit.workspace.provider().await?.unwrap_or_default();
    Reply::page(
        "People",
        html! {
            (heading("People", "Admins edit and publish apps. Members use them.", html! { a.button href="/audit" { "Record of changes" } }))
            (card("Invite someone", html! {
                (visit.form("/people").shown_in("link").of(html! {
                    div.columns { (field("Name or email address", "name", "").required(true)) (field("Role", "role", "member").choices([("member", "Member"), ("admin", "Admin")])) }
                    button.primary { "Make an invitation link" }
                }))
            }))
            div #link aria-live="polite" { (everyone(&visit).await?) }
            details.card open[!provider.issuer.is_empty()] {
                summary { "Sign in through an OpenID Connect provider" }
                p.muted { "Register Footbridge with the provider, under this redirect address:" }
                (copyable(&super::sign_in::callback_url(&visit)))
                (visit.form("/provider").guarded().of(html! {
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

async fn link(visit: &Visit, user: &User) -> Outcome {
    let secret = visit.workspace.invite(user).await?;
    Reply::page(
        "Invitation",
        html! {
            section.card {
                p.note { "Give this link to " strong { (user.name) } ". It works once, for 7 days, and is shown only now." }
                (copyable(&format!("{}/welcome/{secret}", visit.console.site.url())))
            }
            (everyone(visit).await?)
        },
    )
}

pub async fn invite(visit: Visit) -> Outcome {
    link(
        &visit,
        &visit
            .workspace
            .add_user(
                visit.field("name"),
                visit.choice("role")?.unwrap_or(Role::Member),
            )
            .await?,
    )
    .await
}

pub async fn change(visit: Visit) -> Outcome {
    let name = visit.part("user");
    match (visit.field("do"), visit.choice("role")?) {
        ("reset", _) => return link(&visit, &visit.workspace.user(name).await?).await,
        ("remove", _) => visit.workspace.remove_user(name).await?,
        (_, Some(role)) => visit.workspace.set_role(name, role).await?,
        _ => {}
    }
    Reply::done("/people", "Done.")
}

pub async fn provider(visit: Visit) -> Outcome {
    let provider = visit.filled("issuer").map(|issuer| Provider {
        grants: visit.grants_for(&issuer.parse().ok()).origins().to_vec(),
        client_id: visit.field("client_id").trim().into(),
        admits_anyone: visit.given("admits_anyone").is_some(),
        issuer,
    });
    visit
        .workspace
        .set_provider(
            provider
                .as_ref()
                .map(|provider| (provider, visit.field("secret"))),
        )
        .await?;
    Reply::done("/people", "Saved.")
}

pub async fn audit(visit: Visit) -> Outcome {
    let rows = visit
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
