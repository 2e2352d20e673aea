//! Adding an app, or replacing its source: the first step, which reads the source.

use footbridge_manage::actions::draft;
use footbridge_manage::workspace::Staged;
use footbridge_manage::{
    Grants, Hints, Loaded, Options, Reading, Source, app_file, parse_address, yaml_as_json,
};
use maud::{Markup, html};

use crate::context::{RequestContext, encoded};
use crate::reply::{Failure, Outcome, Reply};
use crate::widgets::{check, field, folded, heading, hidden, model_field, progress};

pub fn file_field(label: &str) -> Markup {
    html! { div.drop { (field(label, "file", "").kind("file").hint("Drop it here, or choose it.")) } }
}

pub async fn page(context: RequestContext) -> Outcome {
    let (replaced, sample) = (context.filled("replace"), &context.console.sample);
    let models = context.workspace.models().await?;
    let text = match context.field("sample") {
        "yaml" => sample.clone(),
        "json" => yaml_as_json(sample)?,
        _ => String::new(),
    };
    let title = replaced.as_ref().map_or("Add an app".into(), |name| {
        format!("Replace the source of {name}")
    });
    let sample_link = |syntax: &str| {
        format!(
            "/import?sample={syntax}&replace={}",
            encoded(context.field("replace"))
        )
    };
    Reply::page(
        &title,
        html! {
            (heading(&title, "OpenAPI, Swagger, Postman, a HAR recording or written docs. Nothing is saved until you have reviewed it, and the API is not called.", html! {}))
            section.card {
                (context.form("/import").with_files().shown_in("progress").guarded().of(html! {
                    (hidden("replace", context.field("replace")))
                    (field("A link", "link", "").kind("url").hint("To the description, to its docs page, or to a site that links to its docs."))
                    (file_field("Or a file"))
                    (field("Or paste it", "text", &text).rows(if text.is_empty() { 4 } else { 14 }))
                    @if !models.models.is_empty() { (model_field("Draft with", models.usual.as_deref().unwrap_or_default(), "Rules alone", &models).hint("A model picks and words the actions. It is sent the API's docs.")) }
                details { summary { "For Postman and HAR" } div.columns {
                        (field("Postman environment", "environment", "").kind("file"))
                        (field("The recording's API host", "host", "").hint("By default, the one with the most calls."))
                    } }
                    div.row { button.primary { "Read it" } span.muted { "Or start from the sample in " a href=(sample_link("yaml")) { "YAML" } " or " a href=(sample_link("json")) { "JSON" } "." } }
                }))
            (progress())
            }
            @if replaced.is_none() {
                (folded("The API has no description", context.form("/import/blank").of(html! {
                    div.columns { (super::review::short_name("")) (super::settings::address_field("")) }
                    button { "Make an empty app" }
                })))
                (folded("Restore an exported app", context.form("/import/exported").with_files().of(html! {
                    (file_field("The exported file"))
                    (check("Replace the draft, if the app exists", "replace", "yes", false))
                    button { "Restore" }
                })))
            }
        },
    )
}

/// From the form's link, file or text. `grants` are the app's own, if there is one yet.
pub async fn load(context: &RequestContext, mut grants: Grants) -> Result<Loaded, Failure> {
    let link = context.filled("link").map(|link| {
        link.parse()
            .ok()
            .filter(|source| matches!(source, Source::Link(_)))
            .ok_or_else(|| Failure::invalid("a link starts with https://"))
    });
    let file = context
        .file("file")
        .map(|(name, bytes)| Source::Given(name, bytes));
    let text = context.filled("text").map(|_| {
        Source::Given(
            "the pasted text".into(),
            context.field("text").to_owned().into(),
        )
    });
    let given: Vec<_> = [link.transpose()?, file, text]
        .into_iter()
        .flatten()
        .collect();
    let [source] = given.as_slice() else {
        return Err(Failure::invalid(
            "give one source: a link, a file, or pasted text",
        ));
    };
    if let Source::Link(link) = source {
        grants.extend(&context.grants_for([link]));
    }
    let hints = Hints {
        host: context.filled("host"),
        environment: context.file("environment").map(|(_, bytes)| bytes.into()),
    };
    Ok(source
        .load(&Reading {
            grants,
            root: None,
            hints,
        })
        .await?)
}

pub async fn read(context: RequestContext) -> Outcome {
    let replaces = context.filled("replace");
    let grants = match &replaces {
        Some(name) => context.workspace.app(name).await?.grants,
        None => Vec::new(),
    };
    let Loaded { api, link } = load(&context, grants.into()).await?;
    let app = tokio::task::spawn_blocking(|| draft(api))
        .await
        .map_err(|error| Failure::invalid(error.to_string()))?;
    let mut staged = Staged {
        app,
        link: link.map(String::from),
        host: context.filled("host"),
        replaces,
        drafted: None,
    };
    let Some(model) = context.filled("model") else {
        return stage(&context, staged).await;
    };
    Reply::steps(async move |reporter| {
        let report = context
            .workspace
            .improve(&mut staged.app, Some(&model), true, &reporter.progress())
            .await;
        stage(
            &context,
            Staged {
                drafted: Some((model, report)),
                ..staged
            },
        )
        .await
    })
}

async fn stage(context: &RequestContext, staged: Staged) -> Outcome {
    Ok(Reply::go(format!(
        "/review/{}",
        context.workspace.stage(context.user()?, staged).await?
    )))
}

pub async fn blank(context: RequestContext) -> Outcome {
    let (name, url) = (
        context.field("app").trim(),
        parse_address(context.field("base_url")).map_err(Failure::invalid)?,
    );
    let grants = context.grants_for([&url]);
    context
        .workspace
        .create_blank(
            name,
            &Options {
                base_url: Some(url),
                ..Options::default()
            },
            &grants,
        )
        .await?;
    Reply::done(
        format!("/apps/{name}"),
        "The app is made. Add its actions by hand.",
    )
}

pub async fn exported(context: RequestContext) -> Outcome {
    let (file_name, bytes) = context
        .file("file")
        .ok_or_else(|| Failure::invalid("give an exported file"))?;
    let file = app_file::read(&file_name, &bytes)?;
    let (name, url) = (
        file.name.clone(),
        file.app
            .settings
            .base_url
            .as_deref()
            .and_then(|url| url.parse().ok()),
    );
    if context.given("replace").is_none() && context.workspace.store.app(&name).await?.is_some() {
        return Err(Failure::invalid(format!(
            "the app {name} exists already. Tick the box to replace its draft"
        )));
    }
    context
        .workspace
        .apply(file, &context.grants_for(&url))
        .await?;
    Reply::done(format!("/apps/{name}"), "The draft is restored.")
}
