//! The models that draft, test and chat.

use footbridge_manage::assist::{Model, Provider};
use footbridge_manage::parse_address;
use footbridge_manage::workspace::ModelSettings;
use maud::html;

use crate::context::RequestContext;
use crate::reply::{Failure, Outcome, Reply};
use crate::widgets::{card, check, field, heading, model_field, table, text};

const PROVIDERS: [(&str, &str); 4] = [
    ("openai", "OpenAI, or compatible"),
    ("anthropic", "Anthropic"),
    ("gemini", "Gemini"),
    ("ollama", "Ollama"),
];

pub async fn page(context: RequestContext) -> Outcome {
    let settings = context.workspace.models().await?;
    let row = |model: &Model| {
        let remove = context
            .form("/models")
            .asking(format!("Remove {} and its key?", model.name))
            .button("Remove", &[("do", "remove"), ("name", &model.name)]);
        [
            text(&model.name),
            html! { code { (model.id) } },
            text(model.endpoint().map(String::from).unwrap_or_default()),
            remove,
        ]
    };
    let allowance = context
        .workspace
        .allowance()
        .await?
        .into_iter()
        .map(|(work, used, cap)| {
            [
                text(work.as_str()),
                text(used),
                cap.map_or(text("None"), text),
            ]
        });
    Reply::page(
        "Models",
        html! {
            (heading("Models", "Optional. They draft apps, test whether agents pick right, and chat. No model is ever part of an agent's call.", html! {}))
            section.card { (table(["Name", "Id", "Address", ""], settings.models.iter().map(row), "There are no models yet.")) }
            (card("Add a model", context.form("/models").guarded().of(html! {
                div.columns { (field("Name", "name", "").required(true)) (field("Provider", "provider", "").choices(PROVIDERS)) (field("Model id", "id", "").required(true)) }
                div.columns { (field("Address", "url", "").kind("url").hint("With none, the provider's own.")) (field("API key", "key", "").kind("password").hint("It is sealed, and never shown again.")) }
                button.primary { "Add the model" }
            })))
            div.split {
                @if !settings.models.is_empty() { (card("Which to use", context.form("/models").guarded().of(html! {
                    (model_field("For drafts, writing tests and chat", settings.usual.as_deref().unwrap_or_default(), "The first one", &settings))
                    p.muted { "For tests. With any ticked, a new app's AI draft is tested by itself. With none, tests go to two models from different makers." }
                    div.row { @for model in &settings.models { (check(&model.name, "tester", &model.name, settings.test_models.contains(&model.name))) } }
                    button name="do" value="choose" { "Save" }
                }))) }
                (card("This month", html! { (table(["Work", "Used", "Cap"], allowance, "")) p.muted { "The operator sets caps with " code { "footbridge model allowance" } "." } }))
            }
        },
    )
}

pub async fn change(context: RequestContext) -> Outcome {
    match context.field("do") {
        "remove" => {
            context
                .workspace
                .remove_model(context.field("name"))
                .await?
        }
        "choose" => {
            let choose = |settings: &mut ModelSettings| {
                (settings.usual, settings.test_models) =
                    (context.filled("model"), context.all("tester"));
                Ok(())
            };
            context
                .workspace
                .change_models("chose the usual models", choose)
                .await?
        }
        _ => {
            let url = context
                .filled("url")
                .map(|url| parse_address(&url))
                .transpose()
                .map_err(Failure::invalid)?
                .map(String::from);
            let provider = context.choice("provider")?.unwrap_or(Provider::OpenAi);
            // A form never names a variable, or it could send any of the server's to an address of its choice.
            let mut model = Model {
                name: context.field("name").trim().into(),
                provider,
                id: context.field("id").trim().into(),
                url,
                key_env: None,
                grants: Vec::new(),
            };
            model.grants = context
                .grants_for(&model.endpoint().ok())
                .origins()
                .to_vec();
            context
                .workspace
                .add_model(model, context.filled("key").as_deref())
                .await?
        }
    }
    Reply::done("/models", "Saved.")
}
