//! An app's settings as a whole, its export, and deleting it.

use axum::http::header;
use axum::response::IntoResponse;
use footbridge_manage::actions::{App, Auth};
use footbridge_manage::store::{Draft, StoreError};
use footbridge_manage::{Error, Options, parse_address};
use maud::{Markup, html};

use crate::context::{RequestContext, fingerprint};
use crate::layout::app_page;
use crate::reply::{Failure, Outcome, Reply};
use crate::widgets::{Field, card, check, field, hidden, save_bar, word};

const METHODS: [(&str, &str); 7] = [
    ("auto", "As the source declares"),
    ("none", "No sign-in"),
    ("bearer", "Bearer token"),
    ("basic", "Name and password"),
    ("header:", "Key in a header"),
    ("query:", "Key in the query"),
    ("cookie:", "Key in a cookie"),
];

pub fn address_field(value: &str) -> Field {
    field("The API's address", "base_url", value)
        .kind("url")
        .required(true)
        .hint("Check it: calls and the credential go here, and nowhere else.")
}

/// What both the review of an import and the settings ask.
pub fn basics(app: &App) -> Markup {
    let settings = &app.settings;
    let (method, key_name) = match &settings.auth {
        Auth::Key(place, name) => (format!("{}:", place.as_str()), name.as_str()),
        other => (other.to_string(), ""),
    };
    let declared = app
        .schemes
        .iter()
        .map(|scheme| (scheme.name.clone(), format!("The source's {}", scheme.name)));
    html! {
        div.columns { (field("Name", "name", &settings.name).required(true)) (address_field(settings.base_url.as_deref().unwrap_or_default())) }
        (field("Description", "description", &settings.description).rows(2))
        div.columns {
            (field("Sign-in method", "auth", method).choices(METHODS.map(|(value, label)| (value.to_owned(), label.to_owned())).into_iter().chain(declared)))
            (field("The key's name", "key_name", key_name).hint("Such as X-API-Key"))
            (field("Timeout in seconds", "timeout", settings.timeout_seconds).kind("number").required(true).hint("From 1 to 120."))
        }
        @if settings.needs_review { (check("The actions were read from written docs. I have checked that they are right.", "reviewed", "yes", false)) }
    }
}

pub fn basic_options(context: &RequestContext) -> Result<Options, Failure> {
    let auth = context.filled("auth").map(|method| {
        if method.ends_with(':') {
            method + context.field("key_name").trim()
        } else {
            method
        }
    });
    Ok(Options {
        name: context.given("name").map(str::to_owned),
        description: context.given("description").map(str::to_owned),
        base_url: Some(parse_address(context.field("base_url")).map_err(Failure::invalid)?),
        auth: auth
            .map(|auth| auth.parse())
            .transpose()
            .map_err(Failure::invalid)?,
        timeout_seconds: context.number("timeout")?,
        is_reviewed: context.given("reviewed").is_some(),
        ..Options::default()
    })
}

pub async fn page(context: RequestContext) -> Outcome {
    let Draft { record, app } = context.workspace.draft(context.part("app")).await?;
    let (settings, guarded) = (&app.settings, [("ask", "Ask the user"), ("block", "Block")]);
    app_page(
        &record,
        "Settings",
        html! {
            (context.form(context.in_app("/settings")).guarded().of(html! {
                (hidden("seen", fingerprint(settings)))
                (card("The API", html! {
                    (basics(&app))
                    div.columns {
                        (field("Credentials", "credentials", word(settings.credentials)).choices([("shared", "One, shared by everyone"), ("personal", "Each person's own")]))
                        (field("Other origins", "hosts", settings.hosts.join("\n")).rows(1).hint("Those that the source names and that you trust with the credential, one on each line."))
                    }
                }))
                (card("What agents may do", html! {
                    div.columns {
                        (field("Write", "write", settings.policy.write).choices([("allow", "Allow")].into_iter().chain(guarded)).hint("Ordinary changes."))
                        (field("Ask first", "confirm", word(settings.policy.confirm)).choices(guarded).hint("Money, cancelling, and an account's protection."))
                        (field("Delete", "delete", word(settings.policy.delete)).choices(guarded).hint("A blocked action is not even listed."))
                    }
                    (check("Always ask on a page of this console, even where the client could ask", "approve_on_page", "yes", settings.approve_on_page))
                    (field("Hide fields in every action", "hide", settings.hidden.join("\n")).rows(1).hint("With commas or lines between. An action can hide more of its own."))
                }))
                (card("What agents and people are told", html! {
                    (field("Notes for agents", "notes", &settings.notes).rows(3).hint("Sent to every client as instructions."))
                    (field("Example requests", "examples", settings.examples.join("\n")).rows(3).hint("One on each line, for the app's setup page."))
                    (field("Tool list", "tools", word(settings.tools)).choices([("auto", "List up to 40 actions, and search above that"), ("list", "Always list"), ("search", "Always search")]))
                }))
                (save_bar("Save"))
            }))
            (card("Source and export", html! { div.row { a.button href={"/import?replace=" (record.name)} { "Replace the source" } a.button href=(context.in_app("/export")) download { "Export as YAML" } } }))
            div #delete { (card("Delete the app", context.form(context.in_app("/delete")).of(html! {
                (field(format!("Type {} to confirm", record.name), "name", "").required(true).hint("Its releases, tokens, credentials and log go with it. This cannot be undone."))
                button.danger { "Delete" }
            }))) }
        },
    )
}

pub async fn save(context: RequestContext) -> Outcome {
    let options = Options {
        hosts: context
            .lines("hosts")
            .iter()
            .map(|host| parse_address(host))
            .collect::<Result<_, _>>()
            .map_err(Failure::invalid)?,
        notes: context.given("notes").map(str::to_owned),
        examples: Some(context.lines("examples")),
        approve_on_page: Some(context.given("approve_on_page").is_some()),
        credentials: context.choice("credentials")?,
        write: context.choice("write")?,
        confirm: context.choice("confirm")?,
        delete: context.choice("delete")?,
        tools: context.choice("tools")?,
        ..basic_options(&context)?
    };
    let edit = |app: &mut App| {
        if fingerprint(&app.settings) != context.field("seen") {
            return Err(StoreError::Conflict.into());
        }
        app.settings.hosts.clear();
        let mut added = Vec::new();
        if context.given("hide").is_some() {
            added = app
                .hide_only(&context.lines("hide"))
                .map_err(Error::Invalid)?;
        }
        options.apply(app)?;
        Ok(app.undocumented_fields(None, &added))
    };
    let (undocumented, _) = context
        .workspace
        .edit(
            context.part("app"),
            None,
            &context.grants_for(options.base_url.iter().chain(&options.hosts)),
            edit,
        )
        .await?;
    Reply::done(
        context.in_app("/settings"),
        super::action_edits::saved(&undocumented),
    )
}

pub async fn export(context: RequestContext) -> Outcome {
    let record = context.workspace.app(context.part("app")).await?;
    let headers = [
        (header::CONTENT_TYPE, "application/yaml".into()),
        (
            header::CONTENT_DISPOSITION,
            format!("attachment; filename={}.yaml", record.name),
        ),
    ];
    Ok(Reply::Raw(
        (headers, context.workspace.export(&record.name).await?).into_response(),
    ))
}

pub async fn delete(context: RequestContext) -> Outcome {
    if context.field("name").trim() != context.part("app") {
        return Err(Failure::invalid(
            "that is not the app's short name, so nothing was deleted",
        ));
    }
    context.workspace.remove(context.part("app")).await?;
    Reply::done("/", "The app is deleted.")
}
