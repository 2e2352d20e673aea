//! The visitor's own password, tokens and clients.

use maud::html;

use super::sign_in::{new_password, start_session};
use crate::context::RequestContext;
use crate::reply::{Outcome, Reply};
use crate::widgets::{card, field, heading, table, text, time};

pub async fn page(context: RequestContext) -> Outcome {
    let user = context.user()?;
    let (tokens, clients) = (
        context.workspace.tokens(Some(user)).await?,
        context.workspace.connections(user).await?,
    );
    let end = |kind, id: &str| {
        context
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
            (card("Password", context.form("/account/password").of(html! {
                div.columns { (field("Current password", "old", "").kind("password").autocomplete("current-password").required(true)) (new_password()) }
                button { "Change the password" }
            })))
        },
    )
}

pub async fn change_password(context: RequestContext) -> Outcome {
    context
        .workspace
        .change_password(
            context.user()?,
            context.field("old"),
            context.field("password"),
        )
        .await?;
    start_session(&context, context.user()?, "/").await
}

/// A token, a client or an "always allow" of the visitor's own.
pub async fn end(context: RequestContext) -> Outcome {
    let (user, workspace) = (context.user()?, &context.workspace);
    if workspace
        .tokens(Some(user))
        .await?
        .iter()
        .any(|token| token.id == context.field("token"))
    {
        workspace.revoke_token(context.field("token")).await?;
    }
    if workspace
        .connections(user)
        .await?
        .iter()
        .any(|client| client.key == context.field("client"))
    {
        workspace.disconnect(context.field("client")).await?;
    }
    workspace.end_habit(user, context.field("habit")).await?;
    Reply::done(context.then("/account"), "Done.")
}
