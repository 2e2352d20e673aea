//! The visitor's own password, tokens and clients.

use maud::html;

use super::sign_in::{new_password, start_session};
use crate::reply::{Outcome, Reply};
use crate::visit::Visit;
use crate::widgets::{card, field, heading, table, text, time};

pub async fn page(visit: Visit) -> Outcome {
    let user = visit.user()?;
    let (tokens, clients) = (
        visit.workspace.tokens(Some(user)).await?,
        visit.workspace.connections(user).await?,
    );
    let end = |kind, id: &str| {
        visit
            .form("/account/end")
            .asking("The client that uses it will stop working. Go on?")
            .button("Revoke", &[(kind, id)])
    };
    let tokens = tokens.iter().map(|one| {
        [
            html! { code { (one.id) } },
            text(one.app.as_deref().unwrap_or("All apps")),
            time(&one.created_at),
            one.expires_at.as_deref().map_or(text("Never"), time),
            end("token", &one.id),
        ]
    });
    let clients = clients.iter().map(|one| {
        [
            text(&one.value.client_name),
            text(&one.value.resource),
            end("client", &one.key),
        ]
    });
    Reply::page(
        "Your account",
        html! {
            (heading("Your account", &format!("Signed in as {}, {}.", user.name, user.role.as_str()), html! {}))
            (card("Clients that you have allowed", table(["Client", "Address", ""], clients, "No client has signed in as you.")))
            (card("Tokens", table(["Id", "For", "Made", "Expires", ""], tokens, "You have no tokens. Each app's setup page makes one.")))
            (card("Password", visit.form("/account/password").of(html! {
                div.columns { (field("Current password", "old", "").kind("password").autocomplete("current-password").required(true)) (new_password()) }
                button { "Change the password" }
            })))
        },
    )
}

pub async fn change_password(visit: Visit) -> Outcome {
    visit
        .workspace
        .change_password(visit.user()?, visit.field("old"), visit.field("password"))
        .await?;
    start_session(&visit, visit.user()?, "/").await
}

/// A token, a client or an "always allow" of the visitor's own.
pub async fn end(visit: Visit) -> Outcome {
    let (user, workspace) = (visit.user()?, &visit.workspace);
    if workspace
        .tokens(Some(user))
        .await?
        .iter()
        .any(|token| token.id == visit.field("token"))
    {
        workspace.revoke_token(visit.field("token")).await?;
    }
    if workspace
        .connections(user)
        .await?
        .iter()
        .any(|client| client.key == visit.field("client"))
    {
        workspace.disconnect(visit.field("client")).await?;
    }
    workspace.end_habit(user, visit.field("habit")).await?;
    Reply::done(visit.then("/account"), "Done.")
}
