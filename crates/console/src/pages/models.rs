//! The models that draft, test and chat.

use footbridge_gateway::assist::{Model, Provider};
use footbridge_gateway::parse_address;
use footbridge_gateway::workspace::ModelSettings;
use maud::html;

use crate::reply::{Failure, Outcome, Reply};
use crate::visit::Visit;
use crate::widgets::{card, check, field, heading, model_field, table, text};

const PROVIDERS: [(&str, &str); 4] = [
    ("openai", "OpenAI, or compatible"),
    ("anthropic", "Anthropic"),
    ("gemini", "Gemini"),
    ("ollama", "Ollama"),
];

pub async fn page(visit: Visit) -> Outcome {
    let settings = visit.workspace.models().await?;
    let row = |model: &Model| {
        let remove = visit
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
    let allowance = visit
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
            (card("Add a model", visit.form("/models").guarded().of(html! {
                div.columns { (field("Name", "name", "").required(true)) (field("Provider", "provider", "").choices(PROVIDERS)) (field("Model id", "id", "").required(true)) }
                div.columns { (field("Address", "url", "").kind("url").hint("With none, the provider's own.")) (field("API key", "key", "").kind("password").hint("It is sealed, and never shown again.")) }
                button.primary { "Add the model" }
            })))
            div.split {
                @if !settings.models.is_empty() { (card("Which to use", visit.form("/models").guarded().of(html! {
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

pub async fn change(visit: Visit) -> Outcome {
    match visit.field("do") {
        "remove" => visit.workspace.remove_model(visit.field("name")).await?,
        "choose" => {
            let choose = |settings: &mut ModelSettings| {
                (settings.usual, settings.test_models) =
                    (visit.filled("model"), visit.all("tester"));
                Ok(())
            };
            visit
                .workspace
                .change_models("chose the usual models", choose)
                .await?
        }
        _ => {
            let url = visit
                .filled("url")
                .map(|url| parse_address(&url))
                .transpose()
                .map_err(Failure::invalid)?
                .map(String::from);
            let provider = visit.choice("provider")?.unwrap_or(Provider::OpenAi);
            // A form never names a variable, or it could send any of the server's to an address of its choice.
            let mut model = Model {
                name: visit.field("name").trim().into(),
                provider,
                id: visit.field("id").trim().into(),
                url,
                key_env: None,
                grants: Vec::new(),
            };
            model.grants = visit.grants_for(&model.endpoint().ok()).origins().to_vec();
            visit
                .workspace
                .add_model(model, visit.filled("key").as_deref())
                .await?
        }
    }
    Reply::done("/models", "Saved.")
}
