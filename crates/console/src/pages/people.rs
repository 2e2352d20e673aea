//! Admins and members, the sign-in provider, and the record of changes.

use footbridge_domain::{Role, User};
use footbridge_identity::oidc::Provider;
use maud::{Markup, html};
use serde::Deserialize;

use super::sign_in::callback_url;
use crate::context::{RequestContext, encoded};
use crate::reply::{Failure, Outcome, Reply};
use crate::widgets::{badge, card, check, copyable, field, heading, table, text, time};

const LISTED_CHANGES: u32 = 500;

#[derive(Default, Deserialize)]
#[serde(default)]
struct InviteForm {
    name: String,
    role: Option<Role>,
}

/// Each button in a person's row sends one of these fields.
#[derive(Deserialize)]
struct ChangeForm {
    #[serde(rename = "do")]
    step: Option<Step>,
    role: Option<Role>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Step {
    Reset,
    Remove,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ProviderForm {
    issuer: String,
    client_id: String,
    secret: String,
    admits_anyone: Option<String>,
}

pub async fn page(context: RequestContext) -> Outcome {
    let everyone = everyone_card(&context).await?;
    let provider = context
        .services
        .oidc()
        .provider()
        .await?
        .unwrap_or_default();
    let audit_link = html! { a.button href="/audit" { "Record of changes" } };
    let body = html! {
        (heading("People", "Admins edit and publish apps. Members use them.", audit_link))
        (invite_card(&context))
        div #link aria-live="polite" { (everyone) }
        (provider_card(&context, &provider))
    };
    Reply::page("People", body)
}

fn invite_card(context: &RequestContext) -> Markup {
    let roles = [("member", "Member"), ("admin", "Admin")];
    let form = context.form("/people").shown_in("link").of(html! {
        div.columns {
            (field("Name or email address", "name", "").required(true))
            (field("Role", "role", "member").choices(roles))
        }
        button.primary { "Make an invitation link" }
    });
    card("Invite someone", form)
}

async fn everyone_card(context: &RequestContext) -> Result<Markup, Failure> {
    let visitor = context.user()?;
    let users = context.services.people().list(&context.actor()?).await?;
    let rows = users.iter().map(|user| {
        let tools = if user.id == visitor.id {
            html! { span.muted { "You" } }
        } else {
            buttons_for(context, user)
        };
        [text(&user.name), badge("", user.role.as_str()), tools]
    });
    Ok(card("Everyone", table(["Name", "Role", ""], rows, "")))
}

fn buttons_for(context: &RequestContext, user: &User) -> Markup {
    let name = &user.name;
    let form = || context.form(format!("/people/{}", encoded(name)));
    let other_role = match user.role {
        Role::Admin => Role::Member.as_str(),
        _ => Role::Admin.as_str(),
    };
    let reset = form().shown_in("link").asking(format!(
        "End the password and sessions of {name}, and make a link to choose a new one?"
    ));
    let remove = form().asking(format!(
        "Remove {name} with their sessions, tokens and credentials?"
    ));
    html! {
        div.row {
            (form().button(&format!("Make {other_role}"), &[("role", other_role)]))
            (reset.button("Reset password", &[("do", "reset")]))
            (remove.button("Remove", &[("do", "remove")]))
        }
    }
}

fn provider_card(context: &RequestContext, provider: &Provider) -> Markup {
    let issuer = field("Issuer", "issuer", &provider.issuer)
        .kind("url")
        .hint("With none, the provider is off.");
    let secret = field("Client secret", "secret", "")
        .kind("password")
        .hint("Enter it with every change.");
    let anyone = "Anyone with an account there becomes a member. \
                  Otherwise, add people under their email address first.";
    let form = context.form("/provider").guarded().of(html! {
        div.columns {
            (issuer)
            (field("Client id", "client_id", &provider.client_id))
            (secret)
        }
        (check(anyone, "admits_anyone", "yes", provider.admits_anyone))
        button { "Save the provider" }
    });
    html! {
        details.card open[!provider.issuer.is_empty()] {
            summary { "Sign in through an OpenID Connect provider" }
            p.muted { "Register Footbridge with the provider, under this redirect address:" }
            (copyable(&callback_url(context)))
            (form)
        }
    }
}

pub async fn invite(context: RequestContext) -> Outcome {
    let form: InviteForm = context.submitted().await?;
    let role = form.role.unwrap_or(Role::Member);
    let people = context.services.people();
    let user = people.add(&context.actor()?, &form.name, role).await?;
    new_link(&context, &user.name).await
}

pub async fn change(context: RequestContext) -> Outcome {
    let form: ChangeForm = context.submitted().await?;
    let actor = context.actor()?;
    let name = context.part("user");
    let people = context.services.people();
    match form.step {
        Some(Step::Reset) => return new_link(&context, name).await,
        Some(Step::Remove) => people.remove(&actor, name).await?,
        None => {
            if let Some(role) = form.role {
                people.set_role(&actor, name, role).await?;
            }
        }
    }
    Reply::done("/people", "Done.")
}

/// Makes and shows a link with which the user chooses a password.
async fn new_link(context: &RequestContext, name: &str) -> Outcome {
    let invitations = context.services.invitations();
    let invited = invitations.invite(&context.actor()?, name).await?;
    let link = format!("{}/welcome/{}", context.console.site.url(), invited.secret);
    let everyone = everyone_card(context).await?;
    let body = html! {
        section.card {
            p.note {
                "Give this link to "
                strong { (invited.user.name) }
                ". It works once, for 7 days, and is shown only now."
            }
            (copyable(&link))
        }
        (everyone)
    };
    Reply::page("Invitation", body)
}

pub async fn provider(context: RequestContext) -> Outcome {
    let form: ProviderForm = context.submitted().await?;
    let actor = context.actor()?;
    let oidc = context.services.oidc();
    let issuer = form.issuer.trim();
    if issuer.is_empty() {
        oidc.remove_provider(&actor).await?;
    } else {
        let provider = Provider {
            issuer: issuer.to_owned(),
            client_id: form.client_id.trim().to_owned(),
            admits_anyone: form.admits_anyone.is_some(),
            grants: context.grants_for(&issuer.parse().ok()).origins().to_vec(),
        };
        oidc.set_provider(&actor, &provider, &form.secret).await?;
    }
    Reply::done("/people", "Saved.")
}

pub async fn audit(context: RequestContext) -> Outcome {
    let activity = context.services.activity();
    let changes = activity
        .audit_log(&context.actor()?, LISTED_CHANGES)
        .await?;
    let rows = changes
        .iter()
        .map(|change| [time(&change.time), text(&change.who), text(&change.what)]);
    let lead = format!("The latest {LISTED_CHANGES}, from the console and the command line.");
    let body = html! {
        (heading("Record of changes", &lead, html! {}))
        section.card {
            (table(["When", "Who", "What"], rows, "Nothing has been changed yet."))
        }
    };
    Reply::page("Record of changes", body)
}
