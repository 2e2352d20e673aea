//! The page on which a user lets an MCP client act as them in one app or agent.

use footbridge_identity::{AuthorizationRequest, Client, UsableApp};
use footbridge_manage::credentials::Standing;
use maud::{Markup, html};

use crate::context::{RequestContext, encoded};
use crate::reply::{Failure, Outcome, Reply};
use crate::widgets::{field, hidden};

/// A client may repeat a field, as RFC 8707 lets it do with `resource`. The first one counts, where
/// a form that serde fills would be refused.
fn request_of(context: &RequestContext) -> AuthorizationRequest {
    let first = |name| context.given(name).unwrap_or_default().to_owned();
    AuthorizationRequest {
        response_type: first("response_type"),
        client_id: first("client_id"),
        redirect_uri: first("redirect_uri"),
        code_challenge: first("code_challenge"),
        code_challenge_method: first("code_challenge_method"),
        state: context.given("state").map(str::to_owned),
        resource: first("resource"),
    }
}

pub async fn page(context: RequestContext) -> Outcome {
    let request = request_of(&context);
    let user = context.user()?;
    let consents = context.services.consents();
    let consent = consents.review(user, &request, &context.origin).await?;
    let form = context.form("/oauth/authorize").of(html! {
        (passed_on(&request))
        @if let Some(resource) = &consent.resource {
            (hidden("resource", resource))
            @for app in &consent.apps {
                (reached_app(&context, app).await?)
            }
        } @else {
            (app_choice(&context, &consent.apps))
        }
        (super::approvals::buttons(false))
    });
    let body = html! {
        section.card.narrow {
            h1 { "Allow " (shown_name(&consent.client)) "?" }
            p {
                "It will act as "
                strong { (user.name) }
                ". Calls that ask will still wait for you."
            }
            (redirect_warning(&request.redirect_uri))
            @if let Some(url) = consent.client.document_url() {
                p.muted { "It is described at " (url) }
            }
            (form)
        }
    };
    Reply::page("Allow a client", body)
}

fn shown_name(client: &Client) -> &str {
    if client.client_name.trim().is_empty() {
        "A client with no name"
    } else {
        &client.client_name
    }
}

fn redirect_warning(redirect_uri: &str) -> Markup {
    html! {
        p.note {
            "You will be sent to "
            strong.address { (redirect_uri) }
            br;
            "The client chose its own name. "
            "Go on only if you have just added it, and expect that address."
        }
    }
}

/// The request goes with the answer, and is checked again then.
fn passed_on(request: &AuthorizationRequest) -> Markup {
    html! {
        (hidden("response_type", &request.response_type))
        (hidden("client_id", &request.client_id))
        (hidden("redirect_uri", &request.redirect_uri))
        (hidden("code_challenge", &request.code_challenge))
        (hidden("code_challenge_method", &request.code_challenge_method))
        @if let Some(state) = &request.state {
            (hidden("state", state))
        }
    }
}

async fn reached_app(context: &RequestContext, app: &UsableApp) -> Result<Markup, Failure> {
    let standing = context
        .services
        .credentials()
        .standing(&context.actor()?, &app.record, &app.live)
        .await?;
    let back_here = encoded(&context.address);
    Ok(html! {
        p.badges { "It may use " strong { (app.live.title) } }
        @if standing == Standing::MustConnect {
            p.note.warn {
                "You are not connected to it yet. "
                a href={"/connect/" (app.record.name) "?then=" (back_here)} {
                    "Connect your account"
                }
            }
        }
    })
}

/// For an older client, which does not say which app it wants.
fn app_choice(context: &RequestContext, apps: &[UsableApp]) -> Markup {
    let choices = apps.iter().map(|app| {
        let address = format!("{}/mcp/{}", context.origin, app.record.name);
        (address, &app.live.title)
    });
    html! { (field("App", "resource", "").choices(choices)) }
}

pub async fn answer(context: RequestContext) -> Outcome {
    let request = request_of(&context);
    let user = context.user()?;
    let consents = context.services.consents();
    let way_back = if context.given("answer") == Some("allow") {
        consents.allow(user, &request, &context.origin).await?
    } else {
        consents.deny(&request, &context.origin).await?
    };
    Ok(Reply::go(way_back))
}
