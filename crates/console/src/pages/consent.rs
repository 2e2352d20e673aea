//! The page on which a user lets an MCP client act as them in one app or agent.

use footbridge_manage::workspace::{Authorization, Standing};
use maud::html;
use url::Url;

use crate::context::{RequestContext, encoded};
use crate::reply::{Failure, Outcome, Reply};
use crate::widgets::{field, hidden};

const PASSED_ON: [&str; 6] = [
    "response_type",
    "client_id",
    "redirect_uri",
    "code_challenge",
    "code_challenge_method",
    "state",
];

/// Nothing goes to the redirect address until the client is known to have registered it.
async fn request(context: &RequestContext) -> Result<Authorization, Failure> {
    let client = context
        .workspace
        .client(context.field("client_id"), context.field("redirect_uri"))
        .await?;
    if context.field("response_type") != "code"
        || context.field("code_challenge_method") != "S256"
        || context.field("code_challenge").len() != 43
    {
        return Err(Failure::invalid(
            "the client must ask for a code, with PKCE by S256",
        ));
    }
    let resource = context.field("resource").trim_end_matches('/').to_owned();
    Ok(Authorization {
        client,
        redirect_uri: context.field("redirect_uri").into(),
        challenge: context.field("code_challenge").into(),
        resource,
    })
}

fn prefix(context: &RequestContext) -> String {
    format!("{}/mcp/", context.origin)
}

fn path<'r>(context: &RequestContext, resource: &'r str) -> Result<&'r str, Failure> {
    resource.strip_prefix(&prefix(context)).ok_or_else(|| {
        Failure::invalid(format!(
            "the client asks for an address that does not start with {}",
            prefix(context)
        ))
    })
}

pub async fn page(context: RequestContext) -> Outcome {
    let (
        Authorization {
            client,
            redirect_uri,
            resource,
            ..
        },
        user,
    ) = (request(&context).await?, context.user()?);
    let apps = match resource.is_empty() {
        true => context.workspace.usable_apps(user).await?,
        false => {
            context
                .workspace
                .reached(path(&context, &resource)?, user)
                .await?
        }
    };
    let name = Some(&*client.client_name)
        .filter(|name| !name.trim().is_empty())
        .unwrap_or("A client with no name");
    Reply::page(
        "Allow a client",
        html! {
            section.card.narrow {
                h1 { "Allow " (name) "?" }
                p { "It will act as " strong { (user.name) } ". Calls that ask will still wait for you." }
                p.note { "You will be sent to " strong.address { (redirect_uri) } br; "The client chose its own name. Go on only if you have just added it, and expect that address." }
                @if client.client_id.starts_with("https://") { p.muted { "It is described at " (client.client_id) } }
                (context.form("/oauth/authorize").of(html! {
                    @for name in PASSED_ON { @if let Some(value) = context.given(name) { (hidden(name, value)) } }
                    // An older client does not say which app it wants.
                    @if resource.is_empty() {
                        (field("App", "resource", "").choices(apps.iter().map(|(record, live)| (prefix(&context) + &record.name, &live.title))))
                    } @else {
                        (hidden("resource", &resource))
                        @for (record, live) in &apps {
                            p.badges { "It may use " strong { (live.title) } }
                            @if context.workspace.standing(record, live, Some(user)).await? == Standing::MustConnect {
                                p.note.warn { "You are not connected to it yet. " a href={"/connect/" (record.name) "?then=" (encoded(&context.address))} { "Connect your account" } }
                            }
                        }
                    }
                    (super::approvals::buttons(false))
                }))
            }
        },
    )
}

pub async fn answer(context: RequestContext) -> Outcome {
    let (request, user) = (request(&context).await?, context.user()?);
    let answer = if context.field("answer") == "allow" {
        (
            "code",
            context
                .workspace
                .authorize(&request, user, path(&context, &request.resource)?)
                .await?,
        )
    } else {
        ("error", "access_denied".into())
    };
    let mut url =
        Url::parse(&request.redirect_uri).map_err(|error| Failure::invalid(error.to_string()))?;
    url.query_pairs_mut()
        .append_pair(answer.0, &answer.1)
        .append_pair("iss", &context.origin)
        .extend_pairs(context.given("state").map(|state| ("state", state)));
    Ok(Reply::go(url))
}
